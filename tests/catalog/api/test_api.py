import io
import json

import pytest
from django.core.cache import cache
from django.core.management import CommandError, call_command
from rest_framework.test import APIClient

from catalog.record import as_record
from crawler.pipeline.seeds import seeds_of
from tests.catalog.publishing import described, publish
from tests.factories import make_resource

API = "/api/v1/topics/wood/"


def test_a_search_gives_records_facets_and_pages_to_any_origin(client, topic):
    resource = described(topic, other_urls=["https://mirror.example/1"])
    publish(topic, "Notes", text="kiln", categories=["Milling"])
    reply = client.get(API + "resources/?q=kiln&category=Milling&page_size=1", headers={"Origin": "https://a.example"})
    first = reply.json()
    assert reply["Access-Control-Allow-Origin"] == "*"
    assert first["results"][0].items() >= as_record(resource, topic.own_fields.all()).items()
    assert client.get(first["results"][0]["page_url"]).status_code == 200
    assert first["facets"]["category"] == [{"value": "Milling", "count": 2}, {"value": "Pests", "count": 1}]
    second = client.get(first["next"]).json()
    assert (second["count"], second["next"], second["results"][0]["title"]) == (2, None, "Notes")


def test_mistakes_are_named_in_json(client, topic):
    assert client.get(API + "resources/?sort=x").json() == {
        "sort": ["Use relevance, date, added, referrals or distance."]
    }
    assert client.get(API + "resources/?page=2").json() == {"detail": "The last page is 1."}
    assert client.get(API + "nothing/").json() == {"detail": "Not found."}


def test_too_many_requests_are_told_to_wait(client, topic, settings):
    settings.KB_API_RATE = 2
    cache.clear()
    replies = [client.get(API, headers={"X-Forwarded-For": f"192.0.2.{n}"}) for n in range(3)]
    assert [reply.status_code for reply in replies] == [200, 200, 429]
    assert int(replies[-1]["Retry-After"]) > 0


@pytest.mark.parametrize(
    ("method", "path", "sent", "permission"),
    [
        ("get", "queue/", None, "view_resource"),
        ("patch", "resources/{}/", {"title": "New"}, "change_resource"),
        ("post", "resources/{}/decisions/", {"action": "approve"}, "change_resource"),
        ("get", "seeds/", None, "view_url"),
        ("post", "seeds/", {"urls": ["example.org"]}, "add_url"),
        ("get", "crawl/", None, "view_topic"),
        ("put", "crawl/", {"running": False}, "change_topic"),
    ],
)
def test_all_but_reading_needs_a_token_with_the_permission(topic, client_with, method, path, sent, permission):
    path = API + path.format(make_resource(topic).pk)
    clients = [APIClient(), client_with("view_keyword"), client_with(permission)]
    assert [getattr(client, method)(path, sent, format="json").status_code for client in clients] == [401, 403, 200]


def test_a_client_reviews_the_queue_and_cannot_overwrite_a_later_decision(topic, client_with):
    client = client_with("view_resource", "change_resource")
    make_resource(topic, "Doubtful", score=0.2)
    make_resource(topic, "Likely", score=0.9)
    (item,) = client.get(API + "queue/?min_score=0.5").json()["results"]
    path = f"{API}resources/{item['id']}/"
    edited = client.patch(path, {"title": "Walnut", "categories": ["pests"]}, format="json").json()
    assert (edited["title"], edited["categories"]) == ("Walnut", ["Pests"])
    assert list(client.patch(path, {"published": "soon"}, format="json").json()) == ["published"]
    stale, fresh = ({"action": "approve", "version": seen["version"]} for seen in (item, edited))
    assert [client.post(path + "decisions/", sent, format="json").status_code for sent in (stale, fresh)] == [409, 200]
    assert client.get(API + "resources/?q=walnut").json()["count"] == 1


def test_an_edit_has_the_limits_of_an_import(topic, client_with):
    client, path = client_with("change_resource"), f"{API}resources/{make_resource(topic).pk}/"

    def send(surplus):
        line = "x" * (5000 + surplus)
        return client.patch(
            path, {"title": line, "authors": [line], "synopsis": "x" * (10**5 + surplus)}, format="json"
        )

    assert send(0).status_code == 200
    assert list(send(1).json()) == ["title", "authors", "synopsis"]


def test_a_client_adds_seeds_all_or_none_and_starts_the_crawl(topic, client_with):
    client = client_with("add_url", "change_topic")
    assert client.post(API + "seeds/", {"urls": ["example.org", "no good"]}, format="json").status_code == 400
    assert client.post(API + "seeds/", {"urls": ["example.net"]}, format="json").json() == {"added": 1}
    assert [seed.address for seed in seeds_of(topic)] == ["https://example.net/"]
    assert client.put(API + "crawl/", {"running": True}, format="json").json()["standing"] == "running"


def test_the_command_prints_the_reply_of_the_api_or_a_safe_list(client, topic):
    described(topic, "Kiln \x1b[2J")
    call_command("search", "wood", "--json", "kiln", stdout=(printed := io.StringIO()))
    reply = client.get(API + "resources/?q=kiln", headers={"Host": "localhost:8000"})
    assert json.loads(printed.getvalue()) == reply.json()
    call_command("search", "wood", "kiln", stdout=(listed := io.StringIO()), stderr=io.StringIO())
    assert listed.getvalue().startswith("Kiln [2J · Ann Arbor, United States\n  https://example.org/")
    with pytest.raises(CommandError, match="There is no topic"):
        call_command("search", "birds", "kiln")


def test_an_approval_with_a_snapshot_publishes_what_the_client_saw(topic, client_with):
    moderator, found = client_with("view_resource", "change_resource"), make_resource(topic, "As it was shown")
    [shown] = moderator.get(API + "queue/").json()["results"]
    other = make_resource(topic, "Another")
    topic.resources.filter(pk=found.pk).update(title="As the crawler has it now")

    def approve(resource, snapshot):
        sent = {"action": "approve", "snapshot": snapshot}
        return moderator.post(f"{API}resources/{resource.pk}/decisions/", sent, format="json").status_code

    assert [approve(other, shown["snapshot"]), approve(found, "made up")] == [400, 400]
    assert [approve(found, shown["snapshot"]), approve(found, shown["snapshot"])] == [200, 409]
    assert [resource.title for resource in topic.resources.public()] == ["As it was shown"]
