import pytest
from django.core.exceptions import ValidationError

from catalog.moderation.categories import delete_category, merge_category, set_parent
from crawler.topic_file import TopicFileError, export_topic, import_topic_text
from tests.catalog.exchange.bringing import load
from tests.catalog.publishing import counts, publish, results, titles
from tests.factories import make_resource


def nest(topic, child, parent):
    set_parent(topic.categories.get(name=child), topic.categories.get(name=parent))


def outline(topic):
    return sorted(category.full_name for category in topic.categories.all())


def test_a_parent_finds_and_counts_its_children_once(topic, client):
    publish(topic, "Both", categories=["Pests", "Furniture"])
    publish(topic, "Own", categories=["Milling"])
    assert titles(topic, category="milling") == ["Own"]
    for child in ("Pests", "Furniture"):
        nest(topic, child, "Milling")
    assert sorted(titles(topic, category="milling")) == ["Both", "Own"]
    assert list(counts(results(topic), "category").items()) == [("milling", 2), ("furniture", 1), ("pests", 1)]
    assert "?category=pests" in client.get("/topics/wood/").text
    listed = client.get("/api/v1/topics/wood/").json()["categories"]
    assert [category["parent"] for category in listed] == [None, "milling", "milling"]


def test_there_is_only_one_level(topic):
    nest(topic, "Pests", "Milling")
    for child, parent in [("Furniture", "Pests"), ("Milling", "Furniture"), ("Furniture", "Furniture")]:
        with pytest.raises(ValidationError):
            nest(topic, child, parent)


def test_children_outlive_their_parent(topic):
    nest(topic, "Pests", "Milling")
    publish(topic, "Borer", categories=["Pests"])
    assert titles(topic, category="furniture") == []
    merge_category(topic.categories.get(name="Milling"), topic.categories.get(name="Furniture"))
    assert titles(topic, category="furniture") == ["Borer"]
    delete_category(topic.categories.get(name="Furniture"))
    assert counts(results(topic), "category") == {"pests": 1}


def test_a_curator_nests_a_category_and_moderators_see_it(topic, curator):
    curator.send("categories", name="Kilns", under=topic.categories.get(name="Milling").pk)
    resource = make_resource(topic, categories=["Kilns"])
    assert "Milling › Kilns" in curator.open(f"/admin/catalog/resource/{resource.pk}/change/")
    assert "Milling › Kilns" in curator.client.post("/admin/catalog/resource/review/wood/next/").json()["card"]


def test_an_import_makes_subcategories_that_stay_private_until_used(topic, client):
    sheet = "url,categories\na.org,Milling > Kilns\nb.org,Trade > Kilns\nc.org,Trade > Prices\nd.org,kilns\n"
    for _ in range(2):
        assert load(topic, sheet, "list.csv").problems() == []
    filed = [resource.primary_category.full_name for resource in topic.resources.order_by("pk")]
    assert filed == ["Milling › Kilns", "Trade › Trade > Kilns", "Trade › Prices", "Milling › Kilns"]
    assert "Trade" not in client.get("/api/v1/topics/wood/").text
    publish(topic, "Costs", categories=["Prices"])
    assert titles(topic, category="trade") == ["Costs"]


def test_the_topic_file_carries_them(topic):
    nest(topic, "Milling", "Furniture")
    text = export_topic(topic)
    assert outline(import_topic_text(text.replace('"wood"', '"copy"'))[0]) == outline(topic)
    turned = text.replace('parent = "Furniture"', "") + 'parent = "milling"\n'
    assert outline(import_topic_text(turned)[0]) == ["Milling", "Milling › Furniture", "Pests"]
    for parent, words in [("Pests", "is a subcategory"), ("Nowhere", "has no category")]:
        with pytest.raises(TopicFileError, match=words):
            import_topic_text(f'{text}parent = "{parent}"\n')
