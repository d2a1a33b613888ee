import pytest

from catalog.moderation import decisions
from tests.factories import make_resource, make_topic


@pytest.fixture
def ids(topic):
    return dict(topic.categories.values_list("name", "pk"))


def filed(resource):
    resource.refresh_from_db()
    return [category.name for category in resource.categories]


def found_under(client, slug):
    return [
        each["title"] for each in client.get("/api/v1/topics/wood/resources/", {"category": slug}).json()["results"]
    ]


def test_a_category_is_added_last_with_its_keywords_and_only_once(curator, topic):
    curator.send("categories", name="Fire", keywords="wildfire, fuel break;\nember")
    assert "already has a category" in curator.send("categories", name="FIRE")
    assert topic.categories.last().keywords == ["wildfire", "fuel break", "ember"]


def test_a_renamed_category_keeps_its_public_address(curator, topic, ids):
    make_resource(topic, "Kilns", categories=["Milling"], status="approved")
    curator.send("category", ids["Milling"], save="", name="Processing", position=0)
    assert topic.categories.get(slug="milling").name == "Processing"
    assert found_under(curator.client, "milling") == ["Kilns"]


def test_merging_moves_resources_and_examples_and_keeps_decisions_and_addresses(curator, topic, ids):
    both = make_resource(topic, "Both", categories=["Milling", "Furniture"])
    second = make_resource(topic, "Second", categories=["Pests", "Milling"], status="rejected")
    only = make_resource(topic, "Only", categories=["Milling"])
    topic.examples.create(text="A kiln", key=1, category_id=ids["Milling"])
    decisions.approve(only, None)
    assert found_under(curator.client, "furniture") == []

    assert "Resources moved: 3" in curator.send("category", ids["Milling"], merge="", into=ids["Furniture"])

    assert [filed(each) for each in (both, second, only)] == [["Furniture"], ["Pests", "Furniture"], ["Furniture"]]
    assert (only.status, only.decisions.count(), second.status) == ("approved", 1, "rejected")
    assert topic.examples.get().category.keywords == ["table", "slab", "sawmill", "kiln"]
    assert found_under(curator.client, "milling") == found_under(curator.client, "furniture") == ["Only"]


def test_deleting_a_category_leaves_its_resources_public_under_their_other_one(curator, topic, ids):
    resource = make_resource(topic, "Borers", categories=["Milling", "Pests"], status="approved")
    stamp = resource.stamp
    curator.send("category", ids["Milling"], delete="")
    assert filed(resource) == ["Pests"]
    assert resource.stamp > stamp
    assert found_under(curator.client, "pests") == ["Borers"]


def test_a_category_cannot_be_merged_into_itself_or_into_another_topic(curator, topic, ids):
    for into in (ids["Milling"], make_topic("other").categories.first().pk):
        assert "Choose the category" in curator.send("category", ids["Milling"], merge="", into=into)
    assert topic.categories.count() == 3
