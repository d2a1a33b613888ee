import time
from datetime import timedelta

import pytest
from django.core.management import call_command
from django.utils import timezone

from catalog.moderation import decisions
from crawler.discovery.sources import harvest
from crawler.discovery.sources.dublin_core import landing_page
from crawler.discovery.sources.finds import settle_entries
from crawler.frontier.url_rules import add_rule
from crawler.learning.rescoring import rescore
from tests.crawling import OFF_TOPIC, article, prose
from tests.repository import DAYS, SECONDS, Repository
from tests.web import Response


@pytest.fixture
def repository(site):
    repository = Repository(site)
    for name in ("a", "b", "c", "d", "e"):
        repository.add(name, title=f"Work {name}", description=prose(name))
    return repository


def titles(resources):
    return sorted(resources.values_list("title", flat=True))


def test_a_record_is_queued_with_its_metadata_though_its_page_cannot_be_read(topic, site, check):
    repository = Repository(site)
    repository.add(
        "ash",
        title="Ash & oak\x0b logs",
        creator=["Writer, Ann", "Example, Bo"],
        description=prose("ash"),
        date=["2023-01-05T10:00:00Z", "2019-06"],
        identifier=["doi:10.1234/ASH", site.serve("/item/ash", status=403)],
        type="info:eu-repo/semantics/doctoralThesis",
        language="eng",
    )
    source = check(repository.url, then_crawl=True)
    found = topic.resources.queued().get()
    assert (found.title, found.authors) == ("Ash & oak logs", ["Ann Writer", "Bo Example"])
    assert (found.published, found.doi, found.type, found.language) == ("2019-06", "10.1234/ash", "thesis", "en")
    assert (found.url, found.found_via) == (site.url("/item/ash"), repository.url)
    assert (source.kind, source.listed, source.new, source.trouble) == ("repository", 1, 1, "")


def test_a_thin_record_is_judged_by_its_page_and_still_describes_it(topic, site, check):
    repository = Repository(site)
    repository.add("thin", title="The true title", creator="Writer, Ann")
    repository.add("other", title="Ferries", description=OFF_TOPIC)
    site.serve("/item/thin", article("Repository: item 7"))
    check(repository.url, then_crawl=True)
    assert list(topic.resources.values_list("title", "authors")) == [("The true title", ["Ann Writer"])]


def test_a_changed_record_spares_edited_fields_and_waits_for_an_open_card(topic, site, check):
    repository = Repository(site)
    repository.add("a", title="First", description=prose("a"), publisher="Old Press")
    check(repository.url, then_crawl=True)
    topic.resources.update(edited_fields=["publisher"], claimed_until=timezone.now() + timedelta(hours=1))
    repository.add("a", title="Second", description=prose("a"), publisher="New Press")
    check()
    assert titles(topic.resources.all()) == ["First"]
    topic.resources.update(claimed_until=None)
    settle_entries(topic)
    assert topic.resources.values_list("title", "publisher").get() == ("Second", "Old Press")


def test_take_all_queues_records_that_lack_the_keywords_but_not_those_that_a_rule_excludes(topic, site, check):
    repository = Repository(site)
    repository.add("ferries", title="Ferries", description=OFF_TOPIC)
    repository.add("barred", title="Barred")
    add_rule(topic, "part", "barred")
    check(repository.url, take_all=True)
    topic.revise()
    rescore(topic)
    assert titles(topic.resources.all()) == titles(topic.resources.queued()) == ["Ferries"]


@pytest.mark.parametrize(("granularity", "since"), [(DAYS, "2024-03-19"), (SECONDS, "2024-03-20T11:59:59Z")])
def test_a_later_harvest_asks_for_its_set_from_when_the_last_began(topic, repository, check, granularity, since):
    repository.granularity, repository.now = granularity, "2024-03-20T12:00:00Z"
    repository.add("stray", "fish", title="Another set", description=prose("stray"))
    assert check(repository.url + "?set=wood").listed == 5
    repository.now = "2024-03-25T12:00:00Z"
    repository.add("a", title="Work a, corrected", description=prose("a"))
    source = check()
    assert repository.asked[-1] == {"verb": "ListRecords", "metadataPrefix": "oai_dc", "set": "wood", "from": since}
    assert (source.listed, source.new) == (1, 0)
    assert titles(topic.resources.all()) == ["Work a, corrected", "Work b", "Work c", "Work d", "Work e"]
    repository.now = "2024-04-01T12:00:00Z"
    check()
    assert ((source := check()).listed, source.trouble) == (0, "")  # noRecordsMatch


@pytest.mark.parametrize(("has_expired", "first_pages"), [(False, 1), (True, 2)])
def test_a_harvest_goes_on_after_a_crash(topic, repository, check, monkeypatch, has_expired, first_pages):
    def die_at_the_second_page(session, records, take=harvest._take):
        if session.source.resumption_token:
            raise KeyboardInterrupt
        take(session, records)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):  # noqa: PT012
        patch.setattr(harvest, "_take", die_at_the_second_page)
        check(repository.url)
    assert (topic.resources.count(), topic.sources.get().harvested_to) == (2, None)
    if has_expired:
        repository.tokens.clear()
    source = check()
    assert (topic.resources.count(), source.listed, source.trouble, source.resumption_token) == (5, 5, "", "")
    assert sum("metadataPrefix" in query for query in repository.asked) == first_pages


def test_a_short_retry_after_is_waited_out_and_a_long_one_puts_the_check_off(topic, site, repository, check):
    waits = {2: "0.3", 4: "7200"}

    def busy(request):
        wait = waits.pop(len(repository.asked), None)
        return Response(status=503, headers={"Retry-After": wait}) if wait else repository.answer(request)

    repository.page_size = 1
    source = check(site.handle("/oai", busy))
    refused, repeated = site.requests[3:5]
    assert repeated.path == refused.path
    assert repeated.start - refused.end >= 0.3
    assert (topic.resources.count(), source.due_at) == (3, pytest.approx(time.time() + 7200, abs=60))
    assert source.resumption_token


def test_deleted_records_leave_the_queue_but_no_decision_is_undone(topic, repository, check):
    check(repository.url)
    decisions.approve(topic.resources.get(title="Work a"), None)
    decisions.reject(topic.resources.get(title="Work b"), None, "off topic")
    for name in "abc":
        repository.delete(name)
    check()
    topic.revise()
    rescore(topic)
    a, b, c = topic.resources.order_by("title")[:3]
    assert (a.status, a.flag) == ("approved", "Its repository has deleted its record.")
    assert (b.status, c.aside) == ("rejected", "withdrawn")
    decisions.requeue(c, None, "I want it.")
    check()
    assert titles(topic.resources.queued()) == ["Work c", "Work d", "Work e"]
    repository.add("a", title="Changed after approval", description=prose("a"))
    check()
    assert ((a := topic.resources.public().get()).title, a.flag) == ("Work a", "")


@pytest.mark.parametrize(
    ("reply", "trouble"),
    [
        ("<OAI-PMH><ListRecords><record>", "damaged"),
        ('<!DOCTYPE x [<!ENTITY e "text">]><OAI-PMH><ListRecords>&e;</ListRecords></OAI-PMH>', "DOCTYPE"),
        ("<OAI-PMH>" + "<a>" * 5000 + "</a>" * 5000 + "</OAI-PMH>", "damaged"),
        ("<OAI-PMH>" + "<a/>" * 500_000 + "</OAI-PMH>", "tags"),
        ("<OAI-PMH><ListRecords><resumptionToken>1</resumptionToken></ListRecords></OAI-PMH>", "circle"),
        ('<OAI-PMH><error code="noSetHierarchy"/></OAI-PMH>', "noSetHierarchy"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_reply_is_trouble_and_does_not_count_as_a_harvest(site, check, reply, trouble):
    source = check(site.serve("/oai", reply))
    assert trouble in source.trouble
    assert source.harvested_to is None


def test_the_landing_page_is_preferred_to_the_file_and_the_doi():
    page, file = "https://eprints.example.org/7/", "https://eprints.example.org/7/1/a.pdf"
    record = {"identifier": [file, "Writer, A. (2020) Ash."], "relation": ["https://publisher.example.com/7", page]}
    assert landing_page(record, "https://eprints.example.org/cgi/oai2") == page
    assert landing_page({"identifier": ["10.1234/ash"]}, page) == "https://doi.org/10.1234/ash"


def test_reading_the_archive_again_keeps_what_the_repository_said(topic, site, check):
    topic.archive_megabytes = 1
    topic.save()
    repository = Repository(site)
    page = site.serve("/item/ash", article("Item display"))
    handle = site.serve("/handle/1", status=302, headers={"Location": page})
    repository.add("ash", title="Ash logs", creator="Writer, Ann", description=prose("ash"), identifier=[handle])
    check(repository.url, then_crawl=True)
    described = topic.resources.values("title", "authors", "synopsis").get()
    call_command("reanalyse", "wood")
    assert (described["title"], topic.resources.values("title", "authors", "synopsis").get()) == ("Ash logs", described)
