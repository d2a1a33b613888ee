from django.db import connection
from django.test.utils import CaptureQueriesContext
from lxml import html

from catalog.editorial.collections import public_items
from catalog.models import Collection, CollectionItem, InfoPage
from catalog.moderation.merge import merge, separate
from crawler.services.delete_topic import delete_topic
from crawler.topic_file import import_topic_text
from tests.catalog.collecting import collect
from tests.catalog.publishing import publish
from tests.factories import make_topic


def order(collection):
    return "".join(item.resource.title for item in collection.items.all())


def fields_of(page):
    return dict(html.fromstring(page).find_class("filling")[0].form_values())


def test_a_page_is_linked_and_in_the_sitemap_and_keeps_its_address(curator, client, topic):
    curator.send("new-info-page", title="Contact", text="Write to **us**", is_published="on", position=0)
    home = html.fromstring(client.get("/topics/wood/").text)
    assert [link.getparent().get("aria-label") for link in home.xpath("//a[.='Contact']")] == ["More"]
    pk = topic.info_pages.get().pk
    curator.send("info-page", pk, title="Reach us", text="**Hi**", is_published="on", is_in_header="on", position=0)
    page = client.get("/topics/wood/pages/contact/").text
    assert (page.count(">Reach us</a>"), "<strong>Hi</strong>" in page) == (2, True)
    collect(topic, publish(topic))
    sitemap = client.get("/sitemap-topics.xml").text
    assert all(path in sitemap for path in ("/pages/contact/<", "/collections/<", "/collections/start-here/<"))
    curator.send("info-page", pk, delete="")
    assert client.get("/topics/wood/pages/contact/").status_code == 404


def test_the_introduction_is_markdown_and_summaries_have_only_its_words(client, topic):
    topic.description = "**Ash** at https://a.example/"
    topic.save()
    make_topic("other")
    for path in ("/topics/wood/", "/topics/wood/about/"):
        assert '<strong>Ash</strong> at <a href="https://a.example/">' in client.get(path).text
    assert 'content="Ash at https://a.example/"' in client.get("/topics/wood/").text
    assert "<p>Ash at https://a.example/</p>" in client.get("/").text


def test_limits_are_stated_and_what_was_typed_is_kept(curator, topic, monkeypatch):
    page = curator.send("new-info-page", title="Long", text="x" * 20_001, position=0)
    assert ("at most 20000 characters" in page, "x" * 20_001 in page) == (True, True)
    monkeypatch.setattr(InfoPage, "MAX_IN_TOPIC", 0)
    assert "A topic can have 0 pages" in curator.send("new-info-page", title="One", text="a", position=0)
    monkeypatch.setattr(Collection, "MAX_ITEMS", 1)
    collection = collect(topic, publish(topic, "A"))
    adding = f"{curator.url('collect')}?resource={publish(topic, 'B').pk}"
    assert "at most 1 resources" in curator.send(adding, collection=collection.pk)
    monkeypatch.setattr(Collection, "MAX_IN_TOPIC", 1)
    assert "A topic can have 1 collections" in curator.send(adding, title="Another")
    assert (order(collection), topic.collections.count(), topic.info_pages.count()) == ("A", 1, 0)


def test_resources_are_added_once_and_only_from_their_own_topic(curator, topic):
    resources = [publish(topic, "A"), publish(topic, "B"), publish(make_topic("other"), "X")]
    adding = curator.url("collect") + "?" + "&".join(f"resource={resource.pk}" for resource in resources[::-1])
    assert "Choose a collection" in curator.send(adding, title="")
    curator.send(adding, title="Start here")
    assert "Already in “Start here”" in curator.send(adding, title="start here")
    assert order(topic.collections.get()) == "BA"


def test_resources_ticked_in_the_list_can_be_collected(curator, topic):
    ticked = [publish(topic, title).pk for title in "AB"]
    curator.send("/admin/catalog/resource/", action="add_to_collection", _selected_action=ticked)
    curator.send(curator.at, title="Start here")
    assert sorted(order(topic.collections.get())) == ["A", "B"]


def test_items_are_moved_and_removed_without_losing_anyones_notes(curator, topic):
    collection = collect(topic, *(publish(topic, title) for title in "ABCD"))
    a, b, c, d = collection.items.values_list("pk", flat=True)

    def send(fields=None, **changes):
        curator.send("collection", collection.pk, **(fields or shown()) | changes)
        return order(collection)

    def shown():
        return fields_of(curator.open("collection", collection.pk))

    stale = shown()
    assert send(up=c, **{f"item{a}-note": "First"}) == "ACBD"
    assert send(down=a) == "CABD"
    assert send(**{f"item{d}-position": 1, f"item{c}-position": 99}) == "DABC"
    assert send(remove=b) == "DAC"
    assert send(remove=a, **{f"item{d}-note": "x" * 1001}) == "DAC"
    assert send(stale, **{f"item{d}-note": "Second"}) == "DAC"
    assert [item.note for item in collection.items.all()] == ["Second", "First", ""]


def test_merged_items_are_shown_once_as_their_keeper_until_they_are_separated(topic):
    a, b, c = (publish(topic, title) for title in "ABC")
    collect(topic, a, note="On A")
    collection = collect(topic, c, note="On C")
    merge(a, b, None)
    merge(b, c, None)
    assert public_items([collection])[collection.pk] == [(c.pk, "On A\n\nOn C")]
    separate(c.addresses.get(url=b.url), None)
    assert public_items([collection])[collection.pk] == [(b.pk, "On A"), (c.pk, "On C")]


def test_a_topic_file_leaves_them_alone_and_deleting_the_topic_does_not(curator, topic):
    collect(topic, publish(topic))
    topic.info_pages.create(title="Contact", text="Us")
    topic.embed_origins.create(origin="https://a.example")
    import_topic_text(curator.open("topic-file"))
    assert (CollectionItem.objects.count(), InfoPage.objects.count(), topic.embed_origins.count()) == (1, 1, 1)
    delete_topic(topic)
    assert (Collection.objects.count(), InfoPage.objects.count()) == (0, 0)


def test_a_longer_collection_takes_no_more_queries(curator, topic):
    def queries():
        collection = collect(topic, *(publish(topic, categories=["Milling"]) for _ in range(3)))
        with CaptureQueriesContext(connection) as made:
            curator.open("/topics/wood/collections/start-here/")
            curator.open("collection", collection.pk)
        return len(made)

    queries()  # the first request fills caches
    assert queries() == queries()
