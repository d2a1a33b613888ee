from datetime import timedelta

import time_machine
from django.core.cache import cache
from django.utils import timezone

from crawler.discovery import suggestions
from crawler.frontier.url_rules import add_rule
from crawler.models import Url, UrlRule
from crawler.pipeline import seeds
from tests.catalog.publishing import body, publish
from tests.factories import make_resource


def send(client, url, address="192.0.2.1", **fields):
    return client.post("/topics/wood/suggest/", {"url": url, **fields}, REMOTE_ADDR=address)


def test_a_suggestion_joins_the_queue_and_the_frontier_once(client, topic):
    for _ in range(2):
        assert send(client, " mill.example.org/kilns ", note="Our guide").url.endswith("?thanks")
    resource, url = topic.resources.queued().get(), topic.urls.get()
    assert (resource.url, resource.origin) == ("https://mill.example.org/kilns", "suggested")
    assert resource.visitor_notes == ["Our guide"]
    assert (url.state, url.resource, url.reason) == (Url.State.WAITING, resource, "A visitor suggested it.")


def test_a_page_that_the_crawler_passed_over_is_read_again(client, topic):
    seeds.offer(topic, ["https://example.org/missed"], "A link.")
    topic.urls.update(state=Url.State.OFF_TOPIC)
    send(client, "https://example.org/missed")
    assert topic.urls.get().state == Url.State.WAITING


def test_the_answer_tells_only_of_what_is_public(client, topic):
    add_rule(topic, UrlRule.Kind.SITE, "spam.example")
    hidden = [make_resource(topic, status=status).url for status in ("pending", "rejected")]
    assert {send(client, url).url for url in (*hidden, "https://spam.example/")} == {"/topics/wood/suggest/?thanks"}
    assert sorted(topic.resources.values_list("status", flat=True)) == ["pending", "rejected"]
    assert "Walnut</a>" in body(send(client, publish(topic, "Walnut").url))


def test_a_bad_address_is_explained_and_the_note_is_kept(client, topic):
    reply = send(client, "javascript:alert(1)", note="Worth a look")
    assert reply.status_code == 400
    assert "is not a web address" in body(reply)
    assert "Worth a look" in body(reply)


def test_the_limits_are_kept_in_the_database_for_each_network_and_each_topic(client, topic, monkeypatch):
    monkeypatch.setattr(suggestions, "MAX_HOURLY_FROM_CLIENT", 2)
    monkeypatch.setattr(suggestions, "MAX_DAILY_FOR_TOPIC", 4)

    def status(address):
        cache.clear()  # as if another web server took each
        return send(client, "https://example.org/", address).status_code

    assert [status(f"2001:db8::{n}") for n in (1, 2, 3)] + [status("192.0.2.7")] == [302, 302, 429, 302]
    with time_machine.travel(timezone.now() + timedelta(minutes=61)):
        assert [status("2001:db8::1"), status("192.0.2.8")] == [302, 429]
    with time_machine.travel(timezone.now() + timedelta(hours=25)):
        assert status("192.0.2.8") == 302
