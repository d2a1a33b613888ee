import csv
import threading
from datetime import timedelta

import pytest
import time_machine
from django.db import OperationalError, connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from catalog.models import VisitCount
from catalog.moderation.merge import merge
from catalog.visits import counter as counting
from catalog.visits import storing
from catalog.visits.counter import counter
from crawler.tasks import tidy
from tests.catalog.collecting import BROWSER
from tests.catalog.publishing import publish
from tests.factories import make_moderator, make_resource

SEARCH = "/topics/wood/search/"


@pytest.fixture
def visitor(topic, monkeypatch):
    monkeypatch.setattr(counting, "FLUSH_SECONDS", 3600)
    yield Client(headers={"User-Agent": BROWSER})
    counter.flush()


def search(visitor, *queries):
    for query in queries:
        assert visitor.get(SEARCH, {"q": query}).status_code == 200


def table(curator):
    rows = list(csv.reader(curator.open(curator.url("visitors") + "?csv=1").splitlines()))[1:]
    return {(table, name): int(times) for _, table, name, _, times in rows if times != "0"}


def test_searches_openings_and_follows_are_counted_without_a_write_or_a_cookie(visitor, curator, topic):
    kiln, copy = publish(topic, "Kiln"), publish(topic, "A copy")
    search(visitor, "kiln")
    with CaptureQueriesContext(connection) as made:
        search(visitor, " KILN ", "=yew", "=yew", "my secret")
        for resource in (kiln, copy):
            visitor.get(f"/topics/wood/resources/{resource.pk}/")
        assert visitor.post(f"/topics/wood/resources/{kiln.pk}/followed/").status_code == 204
    assert {query["sql"].split()[0] for query in made} == {"SELECT"}
    assert not visitor.cookies
    merge(copy, kiln, None)
    assert table(curator) == {
        ("Total", "Searches"): 5,
        ("Total", "Searches that found nothing"): 3,
        ("Total", "Records opened"): 2,
        ("Total", "Links followed"): 1,
        ("Searches", "kiln"): 2,
        ("Searches", "'=yew"): 2,
        ("Searches that found nothing", "'=yew"): 2,
        ("Records opened", "Kiln"): 2,
        ("Links followed", "Kiln"): 1,
    }
    assert "secret" not in curator.open("visitors") + str(list(VisitCount.objects.values()))


def test_bots_staff_paging_and_reloading_are_not_counted(visitor, curator, topic):
    record = f"/topics/wood/resources/{publish(topic, 'Kiln').pk}/"
    publish(topic, "Another kiln")
    staff = Client(headers={"User-Agent": BROWSER})
    staff.force_login(make_moderator())
    bots = [Client(headers={"User-Agent": agent}) for agent in ("", "Googlebot/2.1", "curl/8.5", "KnowledgebaseBot/1")]
    for client in (staff, *bots):
        search(client, "kiln")
        client.get(record)
        client.post(record + "followed/")
    visitor.get(SEARCH)
    visitor.head(record)
    visitor.get(SEARCH + "?q=kiln&page_size=1&page=2")
    visitor.get(SEARCH + "?q=kiln&sort=added", headers={"Referer": f"http://testserver{SEARCH}?q=kiln"})
    visitor.get(SEARCH + "?q=kiln", headers={"Cache-Control": "max-age=0"})
    visitor.get(record, headers={"Sec-Purpose": "prefetch"})
    visitor.get("/topics/wood/embed/search/?q=kiln", headers={"Referer": "https://library.example/"})
    visitor.post(record + "followed/", headers={"Sec-Fetch-Site": "cross-site"})
    assert visitor.post(f"/topics/wood/resources/{make_resource(topic).pk}/followed/").status_code == 404
    assert table(curator) == {}
    visitor.get("/topics/wood/embed/search/?q=ash", headers={"Referer": "http://testserver/topics/wood/embed/search/"})
    visitor.get(SEARCH + "?q=kiln&category=pests", headers={"Referer": f"http://testserver{SEARCH}?q=ash"})
    assert table(curator) == {("Total", "Searches"): 2, ("Total", "Searches that found nothing"): 1}


def test_a_single_query_is_forgotten_when_its_month_ends(visitor, curator):
    searches = VisitCount.objects.filter(action="searched").order_by("count").values_list("query", "count")
    with time_machine.travel(timezone.now() - timedelta(days=32)):
        month = f"{timezone.localdate():%Y-%m}"
        for queries in (["once", "twice"], ["twice"]):
            search(visitor, *queries)
            counter.flush()
        tidy()
    assert list(searches.all()) == [("", 1), ("twice", 2), ("", 3)]
    tidy()
    assert list(searches.all()) == [("twice", 2), ("", 3)]
    search(visitor, "twice")
    assert ">twice<" not in curator.open("visitors")
    assert ">twice<" in curator.open(f"{curator.url('visitors')}?month={month}")


def test_rows_are_bounded_and_a_flood_does_not_push_out_what_is_common(visitor, curator, topic, monkeypatch):
    monkeypatch.setattr(storing, "MAX_ROWS", 5)
    monkeypatch.setattr(counting, "MAX_WAITING_KEYS", 10)
    search(visitor, "ash", "ash", "x" * 201, "x" * 201)
    for number in range(100):
        counter.count_search(topic, f"flood {number}", found_nothing=False)
    counted = table(curator)
    assert (counted["Total", "Searches"], counted["Searches", "ash"], len(counted)) == (104, 2, 4)
    assert topic.visit_counts.filter(action="searched").count() == 6


def test_counts_are_stored_unasked_and_a_failure_is_only_logged(visitor, monkeypatch, caplog):
    tried = threading.Event()

    def refuse(*_):
        tried.set()
        raise OperationalError("database is locked")

    monkeypatch.setattr(counting, "FLUSH_SECONDS", 0)
    monkeypatch.setattr(counting, "add_counts", refuse)
    search(visitor, "ash")
    assert tried.wait(30)
    counter.flush()
    assert "database is locked" in caplog.text


def test_a_search_that_found_nothing_offers_its_feed_and_becomes_a_query_or_a_keyword(visitor, curator, topic):
    assert '<a href="/topics/wood/feed.atom?q=yew"' in visitor.get(SEARCH, {"q": "yew"}).text
    search(visitor, *['"black walnut" -oil', "pharmacy"] * 2)
    assert curator.open("visitors").count(">Add as a seed query<") == 2
    walnut, pharmacy = topic.visit_counts.filter(action="found nothing").exclude(query="").order_by("query")
    curator.send("use-search", walnut.pk, query="")
    assert "“black walnut” is now a keyword" in curator.send("use-search", walnut.pk, keyword="")
    assert "is an exclusion" in curator.send("use-search", pharmacy.pk, keyword="")
    assert topic.queries.get().text == '"black walnut" -oil'
    assert topic.keywords.get(text="black walnut").role == "subject"
    assert curator.open("visitors").count(">Add as a seed query<") == 1
