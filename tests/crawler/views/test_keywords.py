import pytest

from crawler.models import Job
from crawler.pipeline.seeds import add_seeds
from tests.curator import upload


def roles(topic):
    return dict(topic.keywords.values_list("text", "role"))


@pytest.mark.parametrize(
    "content",
    [
        "keyword,role\nstreet tree,core\nveneer,subject\n",
        "\ufeffOur keywords\r\n\r\nKEYWORD;Role\r\nstreet tree;Core\r\n;\r\nveneer;\r\n",
        "keyword\trole\nstreet tree\tcore\nveneer\tsubject".encode("utf-16"),
    ],
)
def test_a_list_loads_however_it_was_saved_and_loading_it_again_changes_nothing(curator, topic, content):
    before = roles(topic)
    assert "2 added" in curator.send("keywords", role="subject", file=upload("list.csv", content))
    revision = type(topic).objects.get().revision
    assert "0 added, 0 updated, 2 there" in curator.send("keywords", role="subject", file=upload("list.csv", content))
    assert roles(topic) == before | {"street tree": "core", "veneer": "subject"}
    assert type(topic).objects.get().revision == revision


def test_good_rows_load_and_bad_rows_are_listed_with_line_and_cause(curator, topic):
    page = curator.send("keywords", role="subject", text="veneer\n\n???\nPharmacies\nUrban Woods")
    assert "Line 3: A keyword needs a letter or a digit" in page
    assert "“Pharmacies” was left out, since “pharmacy” is an exclusion" in page
    assert (roles(topic)["veneer"], roles(topic)["urban wood"]) == ("subject", "core")


def test_a_file_that_is_no_list_is_named_and_costs_only_itself(curator, topic):
    page = curator.send("keywords", role="core", text="veneer", file=upload("paper.pdf", b"%PDF-1.4"))
    assert "paper.pdf: It is neither plain text nor a spreadsheet" in page
    assert roles(topic)["veneer"] == "core"


def test_a_list_with_nothing_under_its_header_is_refused(curator):
    assert "It holds no keyword" in curator.send("keywords", role="core", file=upload("list.csv", "keyword,role\n"))


def test_an_empty_form_starts_no_job(curator):
    assert "Paste a list, or choose a file" in curator.send("keywords", role="core", text=" \n")
    assert not Job.objects.exists()


def test_exclusions_in_a_list_are_previewed_before_they_are_saved(curator, topic):
    assert "1 exclusion, not saved yet" in curator.send("keywords", role="core", text="keyword,role\nfood,exclude")
    page = curator.send(f"{curator.url('preview-listed')}?job={Job.objects.get().pk}")
    assert "What would be excluded" in page
    assert "food" in page
    assert "food" not in roles(topic)


def test_ticked_keywords_change_role_or_are_removed(curator, topic):
    ids = dict(topic.keywords.values_list("text", "pk"))
    curator.send("change-keywords", ticked=[ids["kiln"]], role="core")
    curator.send("change-keywords", ticked=[ids["lumber"], "x"], remove="")
    assert roles(topic)["kiln"] == "core"
    assert ids.keys() - roles(topic).keys() == {"lumber"}


def test_a_keyword_takes_aliases_but_not_the_words_of_another(curator, topic):
    kiln = topic.keywords.get(text="kiln")
    assert "already has “sawmill”" in curator.send("keyword", kiln.pk, text="Sawmills", role="subject")
    curator.send("keyword", kiln.pk, text="kiln", role="subject", aliases="dry kiln\r\n\r\n oast ")
    assert topic.keywords.get(text="kiln").aliases == ["dry kiln", "oast"]


def test_a_change_of_keywords_offers_to_fetch_near_misses_again(curator, topic):
    assert "might pass now" not in curator.send("keywords", role="subject", text="veneer")
    add_seeds(topic, ["https://example.org/"])
    topic.urls.update(state="near miss")
    assert "might pass now" in curator.send("keywords", role="subject", text="burl")
    assert "might pass now" not in curator.send("keywords", role="subject", text="burl")
