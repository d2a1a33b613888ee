"""What a client sees while people approve, merge and import."""

import pytest

from catalog.exchange.importing import import_records
from catalog.moderation import decisions
from catalog.moderation.merge import merge
from tests.catalog.publishing import body, publish
from tests.factories import make_resource

API = "/api/v1/topics/wood/"


@pytest.mark.parametrize("words", ["", "kiln", "solar kiln", "solar kiln boards crack while drying"])
def test_a_cursor_neither_repeats_nor_skips_while_moderators_work(client, topic, words):
    waiting = [make_resource(topic, "Solar kiln") for _ in range(12)]
    public = [publish(topic, "Kiln") for _ in range(9)]
    publish(topic, "Kiln", type="report")
    topic.resources.exclude(type="report").update(type="guide")
    seen, reply = [], client.get(API + "resources/", {"q": words, "type": "guide", "cursor": "start", "page_size": 2})
    while True:
        seen += [result["id"] for result in reply.json()["results"]]
        if not reply.json()["next"]:
            break
        decisions.reject(topic.resources.get(pk=seen[-1]), None)
        for resource in waiting[:6]:
            decisions.approve(resource, None)
        del waiting[:6]
        reply = client.get(reply.json()["next"])
    assert seen == [resource.pk for resource in public]


@pytest.mark.parametrize(
    "query", ["cursor=", "cursor=-1", "cursor=" + "9" * 30, "cursor=start&page=2", "cursor=1&sort=date"]
)
def test_a_cursor_that_makes_no_sense_is_refused(client, topic, query):
    assert list(client.get(f"{API}resources/?{query}").json()) == ["cursor"]


@pytest.mark.parametrize(
    "path", [API + "resources/{}/", API + "resources/{}/related/", "/topics/wood/resources/{}/citation.ris"]
)
def test_a_merged_resources_addresses_lead_to_the_keeper_while_that_is_public(client, topic, path):
    copy, keeper = publish(topic), publish(topic)
    merge(copy, keeper, None)
    reply = client.get(path.format(copy.pk))
    assert (reply.status_code, reply["Location"].endswith(path.format(keeper.pk))) == (302, True)
    decisions.reject(keeper, None)
    assert client.get(path.format(copy.pk)).status_code == 404


def test_an_unknown_key_in_a_place_is_refused_and_a_reply_can_be_sent_back(client_with, topic):
    client, path = client_with("change_resource"), f"{API}resources/{publish(topic, place_name='Oslo').pk}/"
    assert list(client.patch(path, {"place": {"nmae": "York"}}, format="json").json()["place"]) == ["nmae"]
    place = client.get(path).json()["place"]
    assert place["name"] == "Oslo"
    assert client.patch(path, {"place": place | {"name": "York"}}, format="json").json()["place"]["name"] == "York"


def test_uk_is_taken_for_gb_in_imports_edits_and_filters(client_with, topic):
    client = client_with("change_resource")
    import_records(topic, [{"url": "https://example.org/york", "place_country": "uk"}], "approved")
    client.patch(f"{API}resources/{publish(topic).pk}/", {"place": {"country": "UK"}}, format="json")
    assert [found["place"]["country"] for found in client.get(API + "resources/?country=uk").json()["results"]] == [
        "GB"
    ] * 2


@pytest.mark.parametrize("status", ["pending", "rejected"])
def test_a_category_that_an_import_made_is_private_until_it_holds_an_approved_resource(client, topic, status):
    def shown():
        paths = (
            "/api/v1/topics/",
            API,
            API + "resources/?category=zebra-wood",
            "/topics/wood/search/?category=zebra-wood",
        )
        return ["Zebra Wood" in body(client.get(path)) for path in paths]

    topic.categories.create(name="Bare")
    import_records(topic, [{"url": "https://example.org/z", "categories": ["Bare", "Zebra Wood"]}], status)
    assert shown() == [False] * 4
    assert "Bare" in body(client.get(API))
    decisions.approve(topic.resources.get(), None)
    assert shown() == [True] * 4


def test_a_part_is_attached_and_detached_and_doubts_are_for_moderators_only(client_with, client, topic):
    moderator = client_with("change_resource", "view_resource")
    resource = make_resource(topic, authors=["Forest Service"], doubtful=["published"])
    (queued,) = moderator.get(API + "queue/").json()["results"]
    assert (queued["doubtful"], queued["set_aside"], queued["part_of"]) == (["published"], None, None)
    decisions.approve(resource, None)
    path = f"{API}resources/{resource.pk}/"
    sent = {"part_of": {"title": "Kilns", "url": "https://press.example/"}, "corporate_authors": ["Forest Service"]}
    assert moderator.patch(path, sent, format="json").status_code == 200
    (found,) = client.get(API + "resources/?part_of=https://press.example/").json()["results"]
    assert found.items() >= sent.items()
    assert not {"doubtful", "set_aside"} & set(found)
    assert "doubtful" not in body(client.get("/topics/wood/download.csv"))
    for bad in ({"title": "Kilns"}, {"url": "javascript:x"}, sent["part_of"] | {"link": "x"}, "Kilns"):
        assert list(moderator.patch(path, {"part_of": bad}, format="json").json()) == ["part_of"]
    assert moderator.patch(path, {"part_of": None}, format="json").json()["part_of"] is None
