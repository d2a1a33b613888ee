"""The site as a server runs it, while its index is built and while slow requests are in progress."""

import json
import os
import threading
from contextlib import ExitStack, closing

import pytest
from django.test import RequestFactory
from django.urls import get_resolver

from catalog.db import change_log
from catalog.models import Resource
from catalog.moderation import decisions
from catalog.search import folder, index
from catalog.search.indexer import Indexer
from catalog.search.patience import IndexNotReady
from knowledgebase.doctor.machine import examine_indexes
from knowledgebase.web import threads
from knowledgebase.web.application import site_application
from tests.catalog.publishing import publish, titles
from tests.databases import command
from tests.factories import make_resource, make_topic

API = "/api/v1/topics/wood/resources/"
DOWNLOAD = "/topics/wood/download.csv"


@pytest.fixture
def topic(empty, monkeypatch):
    """In a database that other threads see."""
    monkeypatch.setattr(threads.indexer, "start", lambda: None)
    with empty():
        yield make_topic()
        for builder in index._builders.values():
            builder.join(30)


@pytest.fixture
def get(topic, monkeypatch):
    monkeypatch.setattr("sys.setswitchinterval", lambda seconds: None)
    site = site_application()
    return lambda path, who="192.0.2.1": site(RequestFactory().get(path, REMOTE_ADDR=who).environ, lambda *_: None)


@pytest.fixture
def finish(topic, monkeypatch):
    """Builders in the background are held up until this is called, and no request waits for them."""
    may_write = threading.Event()

    def write(*arguments, **options):
        assert threading.current_thread() is threading.main_thread() or may_write.wait(30)
        return folder.write(*arguments, **options)

    monkeypatch.setattr(index, "write", write)
    monkeypatch.setattr(index, "FEW_CHANGES", 1)
    monkeypatch.setattr(threads, "PAGE_AWAITS", 0)
    monkeypatch.setattr(threads, "API_AWAITS", 0)
    yield lambda: (may_write.set(), index._builders[index.folder_of(topic)].join(30))
    may_write.set()


def found(get, query):
    reply = json.loads(get(f"{API}?q={query}").content)
    assert reply["count"] == len(reply["results"])
    return sorted(result["title"] for result in reply["results"])


def test_without_an_index_searches_say_so_at_once_and_a_resources_page_opens(topic, get, finish, caplog):
    resource = publish(topic, "Walnut")
    for path in ("/topics/wood/search/", "/topics/wood/feed.atom", API):
        reply = get(path)
        assert (reply.status_code, reply["Retry-After"]) == (503, "10")
        assert not caplog.records
        assert "Search is being prepared" in reply.text
    assert get(f"/topics/wood/resources/{resource.pk}/").status_code == 200
    finish()
    assert found(get, "walnut") == ["Walnut"]


def test_after_a_bulk_change_the_old_index_serves_and_single_decisions_show(topic, get, finish):
    withdrawn, _ = publish(topic, "Elm secret"), publish(topic, "Elm old")
    assert len(titles(topic)) == 2
    bulk = [make_resource(topic, f"Oak {number}").pk for number in range(5)]
    Resource.objects.filter(pk__in=bulk).update(status="approved")
    Resource.objects.filter(pk=withdrawn.pk).update(status="rejected")
    change_log.announce([*bulk, withdrawn.pk])
    assert found(get, "elm") == ["Elm old"]
    assert get(API)["Search-Backlog"] == "4"
    assert get(DOWNLOAD).status_code == get(API + "?cursor=start").status_code == 503  # these must be whole
    decisions.approve(make_resource(topic, "Elm new"), None)
    assert found(get, "elm") == ["Elm new", "Elm old"]
    finish()
    assert (found(get, "elm"), len(found(get, "oak"))) == (["Elm new", "Elm old"], 5)
    assert "Search-Backlog" not in get(API)


@pytest.mark.parametrize("has_room", [True, False])
def test_a_decision_during_a_merge_shows_unless_too_many_wait(topic, monkeypatch, request, has_room):
    monkeypatch.setattr(threads, "WAITING", int(has_room))
    get = request.getfixturevalue("get")
    withdrawn, _ = publish(topic, "Elm secret"), publish(topic, "Elm old")
    assert len(titles(topic)) == 2
    decisions.reject(withdrawn, None)
    publish(topic, "Elm new")
    merge, take = folder.lock_of(index.folder_of(topic)), index._take

    def take_as_the_merge_ends(lock, seconds):
        if seconds == index.MERGE_SECONDS:
            merge.release()
        return take(lock, 0)

    monkeypatch.setattr(index, "_take", take_as_the_merge_ends)
    with merge:
        assert found(get, "elm") == ["Elm new"] * has_room + ["Elm old"]


def test_a_program_that_imports_and_searches_at_once_gets_everything(topic, get, monkeypatch):
    monkeypatch.setattr(index, "FEW_CHANGES", 1)
    for number, count in enumerate([lambda: len(found(get, "oak"))] * 2 + [lambda: len(titles(topic))], 1):
        for each in range(3):
            publish(topic, f"Oak {number} {each}")
        assert count() == 3 * number


def test_the_indexer_builds_with_no_search(topic, monkeypatch):
    publish(topic, "Walnut")
    swapped, indexer = threading.Event(), Indexer()
    monkeypatch.setattr(index, "swap", lambda *folders: (folder.swap(*folders), swapped.set()))
    indexer.start()
    assert swapped.wait(30)
    indexer.stop()
    assert index.kept_up(topic).searcher.num_docs == 1


def test_unread_downloads_are_bounded_and_give_their_places_back(topic, get):
    publish(topic, "Walnut")
    with ExitStack() as unread:
        replies = [unread.enter_context(closing(get(DOWNLOAD, f"192.0.2.{n}"))) for n in (1, 1, 1, 2, 3)]
        assert [reply.status_code for reply in replies] == [200, 200, 503, 200, 503]
        assert get("/topics/wood/map/pins/").status_code == 200
    with closing(get(DOWNLOAD)) as reply:
        assert b"Walnut" in b"".join(reply)


def test_downloads_take_turns_to_compute_but_none_waits_for_anothers_reader(topic, get, monkeypatch):
    lock, was_held = threading.Lock(), []

    def records(ids):
        was_held.append(lock.locked())
        yield from [{"title": "Walnut"}] * 2

    publish(topic, "Walnut")
    titles(topic)
    monkeypatch.setattr(threads, "Lock", lambda: lock)
    monkeypatch.setattr("catalog.exchange.exporting.public_records", records)
    download = RequestFactory().get("/topics/wood/download.jsonl").environ
    with closing(site_application()(download, lambda *_: None)) as reply:
        assert b"Walnut" in next(iter(reply))
        assert (was_held, lock.locked()) == ([True], False)


def test_a_long_list_is_refused_when_it_gets_no_turn(topic, monkeypatch, request):
    monkeypatch.setattr(threads, "LISTS", 0)
    monkeypatch.setattr(threads, "WAIT_SECONDS", 0)
    get = request.getfixturevalue("get")
    titles(topic)
    lists = ("/topics/wood/oai/", "/topics/wood/map/pins/", "/sitemap-resources.xml", API[:-1] + ".geojson")
    assert {get(path).status_code for path in lists} == {503}
    assert get(API).status_code == 200
    for namespace, name in (route.split(":") for route in threads.LIST_ROUTES | threads.DOWNLOAD_ROUTES):
        assert name in get_resolver().namespace_dict[namespace][1].reverse_dict


def zero_a_file(topic):
    """As a failing disk would, with no change of size or time."""
    publish(topic, "Walnut")
    assert titles(topic, "walnut")
    path = next(index.folder_of(topic).glob("*.term"))
    before = path.stat()
    with path.open("r+b") as file:
        file.write(bytes(before.st_size // 2))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    index._snapshots.clear()


def test_an_error_from_a_damaged_file_has_the_index_built_again(topic):
    zero_a_file(topic)
    with pytest.raises(IndexNotReady):
        titles(topic, "walnut")
    assert titles(topic, "walnut") == ["Walnut"]


def test_the_search_command_gets_over_a_damaged_file(topic):
    zero_a_file(topic)
    assert "Walnut" in command("search", "wood", "walnut")


def test_doctor_notices_a_damaged_file(topic):
    zero_a_file(topic)
    assert "damaged" in str(list(examine_indexes()))
    assert titles(topic, "walnut") == ["Walnut"]


def test_statistics_read_no_resource_and_forget_what_was_withdrawn(topic, client, django_assert_max_num_queries):
    publish(topic, "Walnut", health="dead", url="https://one.example/")
    gone = publish(topic, "Elm", health="dead", url="https://two.example/")
    assert client.get("/topics/wood/statistics/").context["figures"].totals["sites"] == 2
    decisions.reject(gone, None)
    titles(topic)
    with django_assert_max_num_queries(20) as asked:
        totals = client.get("/topics/wood/statistics/").context["figures"].totals
    assert totals == {"resources": 1, "sites": 1, "recent": 1, "dead": 1}
    assert not [query for query in asked if 'FROM "catalog_resource"' in query["sql"]]
