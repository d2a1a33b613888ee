import pytest
from django.core.management import CommandError, call_command

from tests.factories import make_topic


@pytest.fixture
def run(capsys):
    def run(*words):
        call_command(*map(str, words))
        return capsys.readouterr().out

    return run


def test_listed_keywords_load_into_another_topic_without_loss(run, topic, tmp_path):
    topic.keywords.create(text="cross-laminated timber", aliases=["CLT", "crosslam"], capitals_only=True)
    (other := make_topic("other")).keywords.all().delete()
    (path := tmp_path / "keywords.csv").write_text(run("keywords", "list", "wood"))
    assert "9 added" in run("keywords", "add", "other", path)
    assert other.terms() == topic.terms()


def test_proposed_keywords_are_printed_as_a_list_that_loads(run, topic, tmp_path):
    (example := tmp_path / "roof.txt").write_text("A green roof is planted with sedum. The green roof stays cool.")
    (path := tmp_path / "proposed.csv").write_text(run("keywords", "propose", "wood", example))
    assert not topic.keywords.filter(text="green roof").exists()
    run("keywords", "add", "wood", path)
    assert topic.keywords.get(text="green roof").role == "core"


def test_a_bad_row_fails_the_command_and_the_good_rows_load(run, topic, tmp_path):
    (path := tmp_path / "seeds.txt").write_text("https://example.org/a\nftp://example.org/b\n")
    with pytest.raises(CommandError, match="Rows that did not load: 1"):
        run("seeds", "add", "wood", path)
    assert run("seeds", "list", "wood").endswith("\nhttps://example.org/a\n")


def test_with_no_service_finding_seeds_prints_the_queries(run, topic, capsys):
    topic.queries.create(text="oak slabs")
    with pytest.raises(CommandError, match="KB_SEARXNG_URL"):
        run("seeds", "find", "wood")
    assert capsys.readouterr().out == "oak slabs\n"
