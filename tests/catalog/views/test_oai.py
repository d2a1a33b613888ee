import re
from datetime import UTC, datetime, timedelta

import pytest
import time_machine
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from lxml import etree
from sickle import Sickle

from catalog.db.change_log import announce, delete_resources
from catalog.exchange.importing import import_records
from catalog.exchange.oai import items
from catalog.models import Resource
from catalog.moderation import decisions
from catalog.moderation.merge import merge
from crawler.discovery.sources.dublin_core import document_of, landing_page
from crawler.fetching import oai_pmh
from tests.catalog.publishing import described, part_of, publish
from tests.factories import make_resource, make_topic

PATH = "/topics/wood/oai/"
LIST = "verb=ListRecords&metadataPrefix=oai_dc"


@pytest.fixture
def clock():
    with time_machine.travel(datetime(2030, 1, 1, tzinfo=UTC), tick=False) as traveller:
        yield traveller


@pytest.fixture
def short_pages(monkeypatch):
    monkeypatch.setattr(items, "PAGE_ITEMS", 2)


def ask(query):
    reply = Client().get(f"{PATH}?{query}")
    assert (reply.status_code, reply["Content-Type"]) == (200, "text/xml; charset=utf-8")
    return etree.fromstring(reply.content)


def texts(root, name):
    return [element.text for element in root.iter(f"{{*}}{name}")]


def errors(root):
    return [element.get("code") for element in root.iter("{*}error")]


def get_record(pk):
    return ask(f"verb=GetRecord&metadataPrefix=oai_dc&identifier=oai:localhost:wood/{pk}")


def harvest(more="", between_pages=lambda: None):
    """The ids in the order given, and negative for those that are deleted."""
    ids, root = [], ask(f"{LIST}&{more}")
    while True:
        for header in root.iter("{*}header"):
            ids.append(int(texts(header, "identifier")[0].rpartition("/")[2]) * (-1 if header.get("status") else 1))
        if not any(tokens := texts(root, "resumptionToken")):
            return ids
        between_pages()
        root = ask(f"verb=ListRecords&resumptionToken={tokens[0]}")
        assert not errors(root)


@pytest.mark.slow
def test_sickle_harvests_two_thousand_resources_once_each_and_then_only_what_changed(live_server, transactional_db):
    topic, library = make_topic(), Sickle(live_server.url + PATH, http_method="POST")
    with time_machine.travel(datetime.now(UTC) - timedelta(minutes=1)):
        import_records(
            topic, ({"url": f"https://example.org/{n}", "title": f"Oak {n}"} for n in range(2000)), "approved"
        )
    records = library.ListRecords(metadataPrefix="oai_dc")
    began = texts(records.oai_response.xml, "responseDate")[0]
    assert sorted(record.metadata["title"][0] for record in records) == sorted(f"Oak {n}" for n in range(2000))
    edited, withdrawn = topic.resources.order_by("pk")[700:702]
    decisions.edit(edited, None, {"title": "Elm"})
    decisions.reject(withdrawn, None)
    changed = library.ListRecords(metadataPrefix="oai_dc", **{"from": began})
    assert [record.deleted or record.metadata["title"] for record in changed] == [["Elm"], True]
    assert (library.Identify().deletedRecord, next(library.ListMetadataFormats()).metadataPrefix) == (
        "persistent",
        "oai_dc",
    )


@pytest.mark.parametrize("verb", ["verb=Identify", "verb=ListSets", "verb=ListMetadataFormats", LIST])
def test_a_post_needs_no_token_and_gets_what_a_get_does(topic, clock, verb):
    described(topic)
    posted = Client(enforce_csrf_checks=True).post(PATH, verb, content_type="application/x-www-form-urlencoded")
    assert posted.content == Client().get(f"{PATH}?{verb}").content
    assert not errors(etree.fromstring(posted.content))


def test_a_record_is_in_dublin_core_whatever_characters_it_holds(topic):
    details = {"type": "book or chapter", "authors": ["Al King Jr.", "Forest Service"], "pages": "4-9"}
    chapter = described(topic, "Oak\x01<b> & \uffffelm", **details, **part_of("https://press.example/"))
    record = get_record(chapter.pk).find(".//{*}dc")
    assert texts(record, "title") == ["Oak <b> &  elm"]
    assert texts(record, "creator") == ["King, Al, Jr.", "Forest Service"]
    assert texts(record, "source") + texts(record, "type") == ["The Kiln Book, pp. 4–9", "book chapter", "Text"]


def test_our_own_harvester_reads_it(client, topic):
    shown = described(
        topic, url="https://example.org/ash.pdf", type="fact sheet", authors=["Ana Reyes", "Forest Service"]
    )
    requests = oai_pmh.OaiRequests(PATH)
    assert oai_pmh.has_seconds(client.get(requests.identify()).content)
    (record,) = oai_pmh.read_records(client.get(requests.records()).content).records
    found = document_of(record.values, landing_page(record.values, "https://wood.example.net" + PATH))
    for name in ("url", "title", "published", "doi", "publisher", "type"):
        assert getattr(found, name) == getattr(shown, name)
    assert (list(found.authors), found.corporate_authors) == (shown.authors, ("Forest Service",))


@pytest.mark.parametrize(
    ("code", "queries"),
    [
        ("badVerb", ["", "verb=identify", "verb=Identify&verb=Identify"]),
        ("badArgument", ["verb=Identify&%00=1", "verb=ListRecords", "verb=GetRecord&identifier=a", f"{LIST}&set="]),
        (
            "badArgument",
            [f"{LIST}&resumptionToken=1,,,", f"{LIST}&set=a&set=b", f"{LIST}&from=2021", f"{LIST}&set=a+b"],
        ),
        ("badArgument", [f"{LIST}&from=2021-02-30", f"{LIST}&from=2021-01-02&until=2021-01-01"]),
        ("badArgument", [f"{LIST}&from=2021-01-01&until=2022-01-01T00:00:00Z"]),
        ("badResumptionToken", [f"verb={verb}&resumptionToken=%01x" for verb in ("ListSets", "ListIdentifiers")]),
        ("badResumptionToken", ["verb=ListRecords&resumptionToken=1,2021-13-01,,"]),
        ("cannotDisseminateFormat", ["verb=ListRecords&metadataPrefix=marc21"]),
        ("idDoesNotExist", [f"verb=ListMetadataFormats&identifier=oai:localhost:wood/{'9' * n}" for n in (9, 30)]),
        (
            "noRecordsMatch",
            [f"{LIST}&until=0001-01-01", f"{LIST}&from=9999-12-31&until=9999-12-31", f"{LIST}&set=pests"],
        ),
    ],
)
def test_a_faulty_request_gets_its_error_code(topic, code, queries):
    publish(topic)
    for root in map(ask, queries):
        assert [etree.QName(child).localname for child in root] == ["responseDate", "request", "error"]
        assert errors(root) == [code]
        assert bool(root[1].attrib) == (code not in ("badVerb", "badArgument"))


def test_categories_are_sets_and_a_set_holds_its_subsets(topic):
    topic.categories.filter(name="Furniture").update(parent=topic.categories.get(name="Milling"))
    table, beetle = publish(topic, categories=["Furniture"]), publish(topic, categories=["Pests", "Milling"])
    assert texts(ask("verb=ListSets"), "setSpec") == ["milling", "pests", "milling:furniture"]
    assert texts(get_record(beetle.pk), "setSpec") == ["pests", "milling"]
    found = [harvest(f"set={spec}") for spec in ("milling", "milling:furniture", "pests", "mill", "furniture")]
    assert found == [[table.pk, beetle.pk], [table.pk], [beetle.pk], [], []]
    topic.categories.all().delete()
    assert errors(ask("verb=ListSets")) == errors(ask(f"{LIST}&set=pests")) == ["noSetHierarchy"]


def test_what_is_withdrawn_merged_or_deleted_stays_as_a_deletion_in_its_set(topic, clock):
    keeper, withdrawn, copy, deleted = (publish(topic, categories=["Pests"]) for _ in range(4))
    harvest()
    clock.shift(timedelta(days=1))
    decisions.reject(withdrawn, None)
    merge(copy, keeper, None)
    delete_resources([deleted.pk])
    assert harvest("from=2030-01-02&set=pests") == [-withdrawn.pk, -copy.pk, -deleted.pk]
    assert not texts(get_record(withdrawn.pk), "metadata")
    clock.shift(timedelta(days=1))
    decisions.approve(withdrawn, None)
    assert harvest("from=2030-01-03") == [withdrawn.pk]


def test_a_datestamp_is_the_time_of_the_last_change_that_a_harvester_would_see(topic, clock):
    edited, recounted, filed = publish(topic), publish(topic), publish(topic, categories=["Pests"])
    harvest()
    clock.shift(timedelta(hours=1))
    decisions.edit(edited, None, {"title": "Elm"})
    Resource.objects.filter(pk=recounted.pk).update(referrals=9)
    announce([recounted.pk])
    clock.shift(timedelta(hours=1))
    topic.categories.filter(name="Pests").update(name="Insects")
    assert texts(ask(LIST), "datestamp") == [f"2030-01-01T0{hour}:00:00Z" for hour in (1, 0, 2)]
    assert harvest("from=2030-01-01T01:00:00Z&until=2030-01-01T01:00:00Z") == [edited.pk]
    assert harvest("until=2030-01-01") == [edited.pk, recounted.pk, filed.pk]


def test_a_list_loses_and_repeats_nothing_while_the_catalogue_changes(topic, short_pages):
    first, second, third, *others = (publish(topic) for _ in range(6))
    added = []

    def change():
        if not added:
            decisions.edit(first, None, {"title": "Elm"})
            delete_resources([second.pk, third.pk])
            added.append(publish(topic))

    assert harvest(between_pages=change) == [first.pk, second.pk, -third.pk, *(each.pk for each in others + added)]


def test_a_list_ends_cleanly_when_all_that_was_left_has_moved_out_of_it(topic, clock, short_pages):
    resources = [publish(topic) for _ in range(3)]
    clock.shift(timedelta(days=1))
    ids = harvest("until=2030-01-01", lambda: decisions.edit(resources[-1], None, {"title": "Elm"}))
    assert ids == [resource.pk for resource in resources]


def test_a_longer_page_takes_no_more_queries(topic):
    counts = []
    for added in (1, 20):
        for _ in range(added):
            described(topic)
        with CaptureQueriesContext(connection) as queries:
            ask(LIST)
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_what_was_never_public_leaves_no_trace(topic, clock):
    shown = described(topic, text="Zebrawood", doubtful=["title"], visitor_notes=["Zebrawood"])
    before = etree.tostring(ask(LIST))
    pending, rejected, copy, deleted = (make_resource(topic, "Zebrawood", categories=["Pests"]) for _ in range(4))
    elsewhere = publish(make_topic("other"), "Zebrawood")
    decisions.edit(pending, None, {"title": "Zebrawood kiln"})
    decisions.reject(rejected, None)
    merge(copy, shown, None)
    announce([pending.pk])
    delete_resources([deleted.pk])
    assert etree.tostring(ask(LIST)) == before
    assert not re.search(b"(?i)zebrawood", before)
    for hidden in (pending, rejected, copy, deleted, elsewhere):
        assert errors(get_record(hidden.pk)) == ["idDoesNotExist"]


def test_a_private_field_is_neither_shown_nor_dated(topic, clock):
    private = topic.own_fields.create(name="Shelf", slug="shelf", is_public=False)
    shown = described(topic)
    before = texts(get_record(shown.pk), "*")[2:]  # all but the date of the reply
    clock.shift(timedelta(days=1))
    decisions.edit(shown, None, {private.key: "Zebrawood"})
    assert shown.own_values
    assert texts(get_record(shown.pk), "*")[2:] == before
