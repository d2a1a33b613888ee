import pytest
from django.core.management import CommandError, call_command
from PIL import Image

from catalog.models import Topic
from catalog.moderation import decisions
from crawler.frontier.fence import Fence
from crawler.frontier.url_rules import add_rules
from crawler.pipeline.seeds import seeds_of
from crawler.topic_file import TopicFileError, export_topic, import_topic, import_topic_text
from tests.factories import make_resource

pytestmark = pytest.mark.django_db

LEAST = 'slug = "wood"\nname = "Wood"\n[keywords]\ncore = ["urban wood"]\n'
WHOLE = """
format = 1
slug = "wood"
name = "Stadtholz – “urban” wood"
description = "Two\\nlines."
colour = "#123456"
seeds = ["https://example.org/a?b=c", "example.net"]
queries = ["urban wood slabs"]

[settings]
min_further = 3
learned_aside = false
daily_pages = 500

[keywords]
core = ["urban wood"]
subject = ["kiln", { text = "cross-laminated timber", aliases = ["CLT"], capitals_only = true }]
exclude = ["pharmacy"]

[urls]
only_sites = ["www.example.org", "https://example.net/", "example.edu/trees/"]
linked_documents = true
exclude_sites = ["example.com"]
exclude_parts = ["shopping-cart"]
social_media = ["facebook.com"]

[[sources]]
url = "example.org/oai?set=wood"
every_days = 30
take_all = true

[[categories]]
name = "Reclaimed wood"
description = "Used again."
keywords = ["barn wood"]

[[categories]]
name = "Pests"
"""


def test_a_whole_topic_loads():
    topic, notes = import_topic_text(WHOLE)
    assert (topic.name, topic.min_further, topic.learned_aside, notes) == ("Stadtholz – “urban” wood", 3, False, [])
    assert [seed.address for seed in seeds_of(topic)] == ["https://example.org/a?b=c", "https://example.net/"]
    assert topic.keywords.get(capitals_only=True).aliases == ["CLT"]
    assert sorted(topic.rules.values_list("pattern", flat=True)) == ["example.com", "facebook.com", "shopping-cart"]
    assert [category.slug for category in topic.categories.all()] == ["reclaimed-wood", "pests"]


def test_an_export_loads_again_to_the_same_topic_with_its_logo(tmp_path):
    Image.new("RGB", (8, 8), "green").save(tmp_path / "logo.png")
    (tmp_path / "wood.toml").write_text('logo = "logo.png"' + WHOLE)
    topic, _ = import_topic(tmp_path / "wood.toml")
    exported, logo = export_topic(topic), bytes(topic.logo)
    topic.delete()
    again, _ = import_topic_text(exported)
    assert export_topic(again) == exported
    assert bytes(again.logo) == logo != b""


def test_importing_again_updates_the_topic():
    import_topic_text(WHOLE)
    topic, _ = import_topic_text(
        WHOLE.replace('"kiln"', '"slab"').replace(', "example.net"', "").replace("Pests", "Fire")
    )
    assert Topic.objects.count() == 1
    assert topic.keywords.filter(text__in=["kiln", "slab"]).get().text == "slab"
    assert seeds_of(topic).count() == 1
    assert [category.name for category in topic.categories.all()] == ["Reclaimed wood", "Fire"]


def test_importing_again_keeps_what_people_filed_and_excluded():
    topic, _ = import_topic_text(WHOLE)
    decisions.approve(resource := make_resource(topic, categories=["Pests"]), None)
    add_rules(topic, [("site", "spam.example")], "a moderator")
    _, notes = import_topic_text(LEAST)
    resource.refresh_from_db()
    assert resource.primary_category.name == "Pests"
    assert topic.rules.filter(pattern="spam.example").exists()
    assert sum("was kept" in note for note in notes) == 2


def test_chosen_sites_and_sources_are_replaced_except_those_that_a_person_added():
    topic, _ = import_topic_text(WHOLE)
    assert Fence.of(topic).patterns == ("example.org", "example.net", "example.edu/trees/")
    assert Fence.of(topic).takes_documents
    assert topic.sources.values_list("url", "every_days", "take_all").get() == (
        "https://example.org/oai?set=wood",
        30,
        True,
    )
    topic.chosen_sites.create(pattern="allowed.example", added_by="Ann")
    topic.sources.create(url="https://allowed.example/feed", added_by="Ann")
    _, notes = import_topic_text(LEAST)
    assert (Fence.of(topic).patterns, Fence.of(topic).takes_documents) == (("allowed.example",), False)
    assert topic.sources.get().added_by == "Ann"
    assert sum("Ann added it" in note for note in notes) == 2


def test_a_setting_that_the_file_lacks_goes_back_to_its_default():
    import_topic_text(LEAST + "\n[settings]\ndaily_pages = 500\nmin_further = 1\nlearned_aside = false\n")
    topic, notes = import_topic_text(LEAST)
    assert (topic.daily_pages, topic.min_further, topic.learned_aside) == (None, 2, True)
    assert "settings.daily_pages is not in the file, so it is now none. It was 500." in notes


def test_the_export_of_a_topic_with_no_core_keyword_loads():
    exported = export_topic(topic := Topic.objects.create(slug="new", name="New"))
    topic.delete()
    again, notes = import_topic_text(exported)
    assert export_topic(again) == exported
    assert "needs a core keyword" in notes[0]


def test_a_category_is_known_by_its_slug_though_a_new_one_takes_its_name():
    entry = '\n[[categories]]\nname = "{}"\nslug = "{}"\n'.format
    topic, _ = import_topic_text(LEAST + entry("Pests", "pests"))
    resource = make_resource(topic, categories=["Pests"], status="approved")
    import_topic_text(LEAST + entry("Pests", "all-pests") + entry("Beetles", "pests"))
    resource.refresh_from_db()
    assert (resource.primary_category.name, resource.primary_category.slug) == ("Beetles", "pests")


def test_a_find_whose_primary_category_is_dropped_moves_up_to_its_secondary():
    topic, _ = import_topic_text(WHOLE)
    resource = make_resource(topic, categories=["Pests", "Reclaimed wood"])
    import_topic_text(WHOLE.replace("Pests", "Fire"))
    resource.refresh_from_db()
    assert (str(resource.primary_category), resource.secondary_category) == ("Reclaimed wood", None)


@pytest.mark.parametrize("saved", [LEAST.encode("utf-8-sig"), LEAST.replace("\n", "\r\n").encode()])
def test_a_file_from_windows_loads(saved):
    assert import_topic_text(saved)[0].keywords.get().text == "urban wood"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (LEAST.replace('slug = "wood"\n', ""), "slug: this key is needed"),
        (LEAST.replace('"wood"', '"Urban wood!"'), "slug: "),
        (LEAST.replace("core", "cores"), "keywords.cores: there is no such key. Did you mean “core”?"),
        (LEAST.replace('["urban wood"]', "[]"), "keywords.core: a topic of documents needs"),
        (LEAST.replace('["urban wood"]', '"urban wood"'), "keywords.core: this must be a list"),
        (LEAST + 'subject = ["kiln", 3]', r"keywords.subject\[2\]: this must be text"),
        (LEAST + 'exclude = ["Urban-Woods"]', r"keywords.exclude\[1\]: .* cannot be excluded"),
        (LEAST + 'seeds = ["https://example.org"]', "keywords.seeds: .* must come before the first"),
        ('seeds = ["ftp://example.org"]\n' + LEAST, r"seeds\[1\]: "),
        ('kind = "videos"\n' + LEAST, "kind: this must be documents or webcams"),
        ("format = 2\n" + LEAST, "format: this version of knowledgebase reads format 1"),
        ('logo = "/etc/logo.png"\n' + LEAST, "logo: An uploaded topic cannot name other files"),
        (LEAST + "[settings]\nmin_core = -1", "settings.min_core: "),
        (LEAST + '[urls]\nexclude_sites = ["example.com/shop"]', r"urls.exclude_sites\[1\]: .* is a page"),
        (LEAST + '[[categories]]\nname = "A"\n[[categories]]\nname = "a"', r"categories\[2\].name: another"),
        (LEAST.replace('"Wood"', "“Wood”"), "straight quotes.*The line is “name ="),
        (LEAST.replace("\n", "\r"), 'not valid TOML.*The line is “slug = "wood" name ='),
        ('format = "1"\n' + LEAST, "format: this must be a whole number"),
        (LEAST + '[urls]\nonly_sites = ["a.org b.org"]', r"urls.only_sites\[1\]: "),
        (LEAST + '[[sources]]\nurl = "a.org"\nevery_days = 0', r"sources\[1\].every_days: "),
        (LEAST + '[[sources]]\nurl = "a.org"\n' * 2, r"sources\[2\].url: another"),
        pytest.param(
            LEAST + "".join(f'[[categories]]\nname = "{number}"\n' for number in range(501)),
            "categories: the file has 501, and a topic can have 500",
            id="too many categories",
        ),
        pytest.param(
            f"queries = {list(map(str, range(1001)))}\n{LEAST}",
            "queries: the file has 1,001, and a topic can have 1,000",
            id="too many queries",
        ),
        ("seeds = " + "[" * 5000, "not valid TOML"),
    ],
)
def test_a_mistake_names_its_key_and_changes_nothing(text, message):
    with pytest.raises(TopicFileError, match=message):
        import_topic_text(text)
    assert not Topic.objects.exists()


def test_the_command_names_a_missing_file_and_an_unknown_topic(topic, tmp_path):
    with pytest.raises(CommandError, match=r"nothing\.toml: No such file"):
        call_command("topic", "import", tmp_path / "nothing.toml")
    with pytest.raises(CommandError, match=r"There is no topic “oak”\. Topics: wood\."):
        call_command("topic", "export", "oak")
