from io import BytesIO

from PIL import Image

from catalog.models import Decision, Resource, Tombstone, Topic
from crawler.models import Link, Url
from crawler.pipeline.seeds import add_seeds
from tests.curator import upload
from tests.factories import make_resource, make_topic

SETTINGS = {"save": "", "name": "Timber", "colour": "#112233", "min_core": 2, "min_further": 1, "archive_megabytes": 0}


def test_settings_and_a_logo_are_saved_and_the_address_stays(curator, topic):
    Image.new("RGB", (1200, 100)).save(picture := BytesIO(), "JPEG")
    curator.send("settings", **SETTINGS, daily_pages=500, new_logo=upload("logo.jpg", picture.getvalue()))
    curator.send("settings", **SETTINGS, daily_pages=600)

    topic.refresh_from_db()
    assert (topic.slug, topic.name, topic.min_core, topic.daily_pages) == ("wood", "Timber", 2, 600)
    assert Image.open(BytesIO(topic.logo)).size == (600, 50)


def test_a_logo_that_is_no_picture_or_too_large_is_refused_and_nothing_is_saved(curator):
    assert "not a PNG" in curator.send("settings", **SETTINGS, new_logo=upload("logo.svg", "<svg/>"))
    assert "limit of 10 MB" in curator.send("settings", **SETTINGS, new_logo=upload("logo.png", bytes(10**7 + 1)))
    assert Topic.objects.get().name == "Wood"


def test_the_topic_file_is_downloaded_and_uploaded_again(curator, topic):
    text = curator.client.get(curator.url("topic-file")).text.replace('"kiln"', '"veneer"')
    assert "is loaded" in curator.send("settings", upload="", file=upload("wood.toml", text))
    assert topic.keywords.filter(text="veneer").exists()


def test_the_file_of_another_topic_is_refused(curator):
    other = upload("bees.toml", 'slug = "bees"\nname = "Bees"\nkeywords.core = ["bee"]')
    assert "describes the topic “bees”" in curator.send("settings", upload="", file=other)
    assert Topic.objects.count() == 1


def test_a_crawl_starts_only_when_it_can_find_something_and_can_be_paused(curator, topic):
    assert "needs a seed" in curator.send("switch", start="")
    add_seeds(topic, ["https://example.org/"])
    assert "Pause the crawl" in curator.send("switch", start="", next=curator.url("seeds"))
    assert "Start the crawl" in curator.send("switch", pause="", next="https://elsewhere.example/")
    assert curator.at == "/admin/"


def test_a_topic_is_deleted_only_when_its_slug_is_typed_and_the_others_are_untouched(curator, topic):
    for each in (topic, other := make_topic("other")):
        resource = make_resource(each, status="approved")
        Decision.objects.create(topic=each, resource=resource, action="approve")
        add_seeds(each, [f"https://example.org/{number}" for number in range(210)])
        Link.objects.create(source=each.urls.first(), target=each.urls.last())
    doomed = topic.resources.get().pk

    assert "Nothing was deleted" in curator.send("delete", slug="other")
    assert "has been deleted" in curator.send("delete", slug="wood")

    assert list(Topic.objects.all()) == [other]
    assert [model.objects.count() for model in (Resource, Decision, Link, Url)] == [1, 1, 1, 210]
    assert Tombstone.objects.get().resource_id == doomed
