"""Whatever is not approved makes no difference to any public route."""

import re

import pytest
from filelock import FileLock

from catalog.moderation import decisions
from catalog.moderation.merge import merge
from catalog.moderation.own_fields import hide_field
from catalog.search import index
from tests.catalog.collecting import collect
from tests.catalog.publishing import body, described, public_paths
from tests.factories import make_resource

SECRET = {
    "url": "https://zebrawood.example/kiln",
    "synopsis": "Zebrawood boards of white ash dry in a solar kiln.",
    "categories": ["Furniture"],
    "keywords": {"zebrawood": 1, "kiln": 1},
    "published": "1987",
    "authors": ["Zebrawood, Zoe"],
    "publisher": "Zebrawood Press",
}


COLLECTED = [f"/topics/wood/{path}" for path in ("collections/start-here/", "embed/collections/start-here/")]
EDITORIAL = [*COLLECTED, "/topics/wood/collections/", "/topics/wood/embed/search/"]


@pytest.fixture(autouse=True)
def collection(topic):
    return collect(topic)


def everything_public(client, topic, resource):
    replies = {}
    for path in public_paths(topic, resource) + EDITORIAL:
        searches = re.search(r"search/|completions/|resources/$", path)
        for query in ("", "kiln", "zebrawood", "zebrawod", "zeb") if searches else ("",):
            reply = client.get(path, {"q": query}, follow=True)
            assert reply.status_code == 200, path
            replies[path, query] = re.sub(r'(nonce|csrfmiddlewaretoken" value)="[^"]+"', "", body(reply))
    return replies


def assert_has_no_page(client, topic, hidden):
    own = [path for path in public_paths(topic, hidden) if f"resources/{hidden.pk}/" in path]
    assert {client.get(path).status_code for path in own} == {404}


def test_pending_and_rejected_resources_change_nothing(client, topic):
    shown = described(topic)
    before = everything_public(client, topic, shown)
    for status in ("pending", "rejected"):
        hidden = make_resource(topic, "Zebrawood kiln", status=status, **SECRET | {"url": SECRET["url"] + status})
        collect(topic, hidden, note="Zebrawood")
        assert_has_no_page(client, topic, hidden)
    decisions.edit(hidden, None, {"title": "Zebrawood solar kiln"})
    assert everything_public(client, topic, shown) == before


@pytest.mark.parametrize("lagging", [False, True])
def test_a_withdrawn_resource_leaves_no_trace_even_while_the_index_lags(client, topic, monkeypatch, lagging):
    monkeypatch.setattr(index, "PATIENCE_SECONDS", 0)
    shown = described(topic)
    before = everything_public(client, topic, shown)
    hidden = described(topic, "Zebrawood kiln", **SECRET)
    collect(topic, hidden, note="On zebrawood")
    for path in (f"/topics/wood/resources/{shown.pk}/", "/topics/wood/embed/search/", *COLLECTED):
        assert "Zebrawood" in body(client.get(path))
    assert client.get("/api/v1/topics/wood/resources/").json()["count"] == 2
    decisions.reject(hidden, None)
    another_process = FileLock(index.folder_of(topic).with_suffix(".lock"))
    if lagging:
        another_process.acquire()
    assert everything_public(client, topic, shown) == before
    assert_has_no_page(client, topic, hidden)
    assert bool(index.current_index(topic).withdrawn) == lagging
    another_process.release()


def test_a_collected_copy_leaves_no_trace_once_its_keeper_is_withdrawn(client, topic):
    shown = described(topic)
    before = everything_public(client, topic, shown)
    copy, keeper = described(topic, "Zebrawood copy"), described(topic, "Zebrawood kiln", **SECRET)
    collect(topic, copy, note="On zebrawood")
    merge(copy, keeper, None)
    for path in COLLECTED:
        assert "Zebrawood kiln" in client.get(path).text
        assert "Zebrawood copy" not in client.get(path).text
    keeper.refresh_from_db()
    decisions.reject(keeper, None)
    assert everything_public(client, topic, shown) == before


def test_drafts_change_nothing(client, topic):
    shown = described(topic)
    before = everything_public(client, topic, shown)
    collect(topic, shown, title="Zebrawood", is_published=False)
    topic.info_pages.create(title="Zebrawood", text="Soon", is_in_header=True)
    assert everything_public(client, topic, shown) == before
    for path in ("collections/zebrawood/", "embed/collections/zebrawood/", "pages/zebrawood/"):
        assert client.get(f"/topics/wood/{path}").status_code == 404


def test_a_referring_page_that_is_not_public_is_not_named(client, topic):
    make_resource(topic, "Zebrawood", url=SECRET["url"])
    shown = described(topic, referrers=[SECRET["url"], "https://hub.example/links"])
    page = body(client.get(f"/topics/wood/resources/{shown.pk}/"))
    assert "hub.example/links" in page
    assert "zebrawood" not in page.lower()


def test_no_route_gives_away_the_text_of_a_source(client, topic):
    shown = described(topic, text="The kiln. " + "Filler words. " * 40 + "Copyrighted ending.")
    assert not [key for key, text in everything_public(client, topic, shown).items() if "Copyrighted" in text]


def filtered_by(client, topic, resource, key):
    """What every search answers to a filter, less the filter's own name."""
    searches = re.compile(r"search/|feed|download|pins/|resources(/|\.geojson)$")
    paths = filter(searches.search, public_paths(topic, resource))
    replies = (client.get(path, {key: value}, follow=True) for path in paths for value in ("Zebrawood", "Oak"))
    return [(reply.status_code, re.sub(rf'{key}|nonce="[^"]+"', "", body(reply))) for reply in replies]


@pytest.mark.parametrize("lagging", [False, True])
def test_a_field_that_is_made_private_leaves_no_trace_at_once(client, topic, monkeypatch, settings, lagging):
    monkeypatch.setattr(index, "PATIENCE_SECONDS", 0)
    settings.KB_API_RATE = 0
    own = topic.own_fields.create(name="Donor", kind="choice", choices=["Zebrawood"], is_public=True, is_facet=True)
    shown = described(topic, own_values={own.stored_as: ["Zebrawood"]})
    described(topic, "Another kiln")
    search = "/api/v1/topics/wood/resources/?q=zebrawood"
    assert client.get(search).json()["count"] == 1
    hide_field(own)
    another_process = FileLock(index.folder_of(topic).with_suffix(".lock"))
    if lagging:
        another_process.acquire()
    assert client.get(search).json()["count"] == 0
    replies = everything_public(client, topic, shown)
    assert not [key for key, text in replies.items() if re.search("(?i)donor", text)]
    assert not [key for key, text in replies.items() if key[1] != "zebrawood" and "zebrawood" in text.lower()]
    assert filtered_by(client, topic, shown, own.key) == filtered_by(client, topic, shown, "field_never")
    another_process.release()
    assert client.get("/api/v1/topics/wood/resources/").json()["count"] == 2


def test_a_successor_that_is_not_approved_changes_nothing(client, topic):
    shown = described(topic)
    before = everything_public(client, topic, shown)
    make_resource(topic, "Zebrawood kiln", **SECRET)
    topic.resources.filter(pk=shown.pk).update(superseded_by=SECRET["url"])
    assert everything_public(client, topic, shown) == before
