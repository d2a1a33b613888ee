"""Only the first test runs tesseract. For the others, OCR is a stand-in that takes a scan's text from a table."""

from importlib import import_module
from io import StringIO

import pytest
from django.apps import apps
from django.core.management import call_command
from filelock import FileLock

from canon.url_causes import UrlCause
from catalog.exchange.importing import import_records
from crawler import jobs, tasks
from crawler.control.state import crawl_of
from crawler.discovery.imported import follow_imports
from crawler.engine.trial_crawl import run_trial
from crawler.frontier.leased_queue import MAX_CLAIMS
from crawler.models import Crawl, Tally, Url, UrlRule, WaitingScan
from crawler.pipeline.seeds import add_seeds, offer, refetch
from crawler.pipeline.store import MAX_ATTEMPTS
from crawler.reading import tesseract
from crawler.reading.document import Document, UnsupportedFormat
from crawler.reading.links import gathered, written_out
from crawler.reading.reader import Reader
from crawler.services import trial_crawl
from crawler.upkeep import scans
from tests.crawling import OFF_TOPIC, ON_TOPIC, article, crawl, pages, prose, url_at
from tests.files import Text, pdf
from tests.scans import scanned
from tests.watching import make_url

BLANK = pdf([])


class FakeOcr(Reader):
    def __init__(self):
        super().__init__()
        self.texts = {}
        self.meanwhile = lambda: None

    def skim(self, source):
        self.meanwhile()
        if not (text := self.texts[source.url]):
            raise UnsupportedFormat("OCR found no text.", cause=UrlCause.NO_TEXT)
        links = gathered(written_out(text), source.url)
        return Document(source.url, "text", source.url.rpartition("/")[2], text, links=links)


@pytest.fixture
def ocr(monkeypatch):
    reader = FakeOcr()
    monkeypatch.setattr(scans, "new_reader", lambda ocr: reader)
    monkeypatch.setattr(tesseract, "is_installed", lambda: True)
    monkeypatch.setattr(tesseract, "installed_languages", lambda: ["eng"])
    return reader


@pytest.fixture
def serve_scan(site, ocr):
    def serve(name, opening=ON_TOPIC):
        address = site.serve(f"/{name}", BLANK, content_type="application/pdf")
        ocr.texts[address] = opening and prose(name, opening)
        return address

    return serve


@pytest.fixture
def running(topic):
    Crawl.objects.filter(pk=crawl_of(topic).pk).update(running=True)
    return topic


def tallies():
    return dict(Tally.objects.filter(count__gt=0).values_list("state", "count"))


def run_command(topic, *options):
    call_command("crawl", topic.slug, "--workers", "1", *options, stdout=(said := StringIO()))
    return said.getvalue()


@pytest.mark.django_db(transaction=True)
def test_the_command_reads_a_scan_before_it_ends(topic, site, with_tesseract):
    page = [Text("Street Trees as Timber", 28, top=100), Text(ON_TOPIC, 12, top=200)]
    add_seeds(topic, [address := site.serve("/report.pdf", scanned(page), content_type="application/pdf")])
    said = run_command(topic)
    assert {each.title for each in topic.resources.queued()} == {"Street Trees as Timber"}
    assert f"Reading a scan by OCR: {address}\nPages fetched: 1 " in said
    assert (tallies(), WaitingScan.objects.count()) == ({"kept": 1}, 0)


@pytest.mark.django_db(transaction=True)
def test_the_command_follows_a_scans_links(topic, site, serve_scan):
    add_seeds(topic, [serve_scan("ash", f"{ON_TOPIC} See {site.serve('/mill', article('The mill'))} too.")])
    run_command(topic)
    assert {each.title for each in topic.resources.queued()} == {"ash", "The mill"}


@pytest.mark.django_db(transaction=True)
def test_only_a_scan_from_an_earlier_crawl_costs_one_of_the_commands_pages(topic, serve_scan):
    crawl(topic, serve_scan("old"), serve_scan("older"))
    add_seeds(topic, [serve_scan("new")])
    assert "Scans still to be read: 1." in run_command(topic, "--max-pages", "2")
    assert {each.title for each in topic.resources.all()} == {"new", "old"}


def test_scans_are_judged_as_pages_are_with_the_likeliest_first(running, site, serve_scan):
    openings = {"blank": "", "boats": OFF_TOPIC, "pills": f"{ON_TOPIC} Visit our pharmacy.", "ash": ON_TOPIC}
    for place, (name, opening) in enumerate(openings.items()):
        offer(running, [serve_scan(name, opening)], "", priority=0.5 + place / 10)
    crawl(running, empty := site.serve("/empty", b""))
    site.requests.clear()
    tasks.read_scans()
    tasks.read_scans()
    assert pages(site) == ["/ash", "/pills", "/boats", "/blank"]
    assert tallies() == {"kept": 1, "near miss": 1, "off topic": 1, "unreadable": 2}
    assert (url_at(running, site.url("/blank")).cause, url_at(running, empty).cause) == ("ocr failed", "empty file")
    assert (crawl_of(running).pages, *running.sites.values_list("fetched", "finds").get()) == (5, 5, 1)


def test_a_paused_topic_keeps_its_scans_waiting_unless_a_trial_met_them(topic, serve_scan):
    crawl(topic, earlier := serve_scan("earlier"))
    add_seeds(topic, [serve_scan("tried")])
    job = jobs.start(topic, trial_crawl.trial, "Trial")
    job.state = job.State.RUNNING
    job.save()
    assert "Scans still to be read: 1." in run_trial(job, topic, 5)
    tasks.read_scans()
    assert topic.resources.get().title == "tried"
    assert "waits to be read by OCR" in url_at(topic, earlier).reason


def test_an_imported_scan_gets_its_text_whatever_its_keywords(running, serve_scan):
    address = serve_scan("boats", OFF_TOPIC)
    import_records(running, [{"url": address, "title": "Ferries"}], "approved")
    follow_imports(running)
    crawl(running)
    tasks.read_scans()
    resource = running.resources.get()
    assert (resource.title, OFF_TOPIC in resource.full_text.text) == ("Ferries", True)


def test_a_rule_or_fence_that_came_later_holds(running, site, serve_scan):
    crawl(running, serve_scan("ruled"), serve_scan("fenced"))
    UrlRule.objects.create(topic=running, kind=UrlRule.Kind.PART, pattern="ruled")
    running.chosen_sites.create(pattern="example.org")
    site.requests.clear()
    tasks.read_scans()
    assert (site.paths, tallies()) == ([], {"excluded": 1, "outside": 1})


def test_a_result_is_refused_if_the_url_was_moved_meanwhile(running, ocr, serve_scan):
    crawl(running, address := serve_scan("ash"))
    ocr.meanwhile = lambda: refetch(running.urls.all())
    tasks.read_scans()
    assert (url_at(running, address).state, running.resources.count()) == (Url.State.WAITING, 0)


def test_a_scan_that_kills_its_workers_is_given_up(running, ocr, site, serve_scan):
    def die():
        raise SystemExit

    crawl(running, address := serve_scan("ash"))
    ocr.meanwhile = die
    for _ in range(MAX_CLAIMS):
        with pytest.raises(SystemExit):
            tasks.read_scans()
        WaitingScan.objects.update(due_at=0)
    tasks.read_scans()
    assert (url_at(running, address).cause, WaitingScan.objects.count()) == (UrlCause.OCR_FAILED, 0)


@pytest.mark.parametrize("cause", [UrlCause.HTTP_STATUS, UrlCause.OWN_FAULT])
def test_a_passing_failure_is_tried_again_later_but_not_for_ever(running, ocr, site, serve_scan, cause):
    crawl(running, address := serve_scan("ash"))
    ocr.meanwhile = lambda: 1 / 0
    if cause == UrlCause.HTTP_STATUS:
        site.serve("/ash", status=500)
    for tries in range(1, MAX_ATTEMPTS + 1):
        assert url_at(running, address).state == Url.State.UNREADABLE
        tasks.read_scans()
        assert len(pages(site)) == 1 + tries
        WaitingScan.objects.update(due_at=0)
    assert (url_at(running, address).cause, tallies(), WaitingScan.objects.count()) == (cause, {"failed": 1}, 0)


def test_scans_wait_for_the_machine_a_working_tesseract_and_room_in_the_queue(
    running, serve_scan, settings, monkeypatch
):
    crawl(running, serve_scan("ash"), serve_scan("oak"))
    with FileLock(f"{settings.KB_DATA_DIR}/ocr.lock"):
        tasks.read_scans()
    with monkeypatch.context() as broken:
        broken.setattr(tesseract, "installed_languages", list)
        tasks.read_scans()
    assert not running.resources.exists()
    running.max_queue = 1
    running.save()
    tasks.read_scans()
    assert (running.resources.count(), WaitingScan.objects.count()) == (1, 1)


def test_the_upgrade_tells_scans_from_empty_files(topic):
    scan = "The PDF has no text. It is probably a scan, and would need OCR."
    rows = [
        ("unreadable", "The file is empty."),
        ("unreadable", scan),
        ("unreadable", f"{scan} Tika found no text in it."),
        ("failed", f"{scan} The Tika server did not answer. It was tried 7 times."),
        ("unreadable", "The PDF is damaged. Tika found no text in it."),
    ]
    for number, (state, reason) in enumerate(rows):
        make_url(topic, f"https://a.example/{number}", state, reason)
    import_module("crawler.migrations.0002_url_causes").read_sentences(apps, None)
    import_module("crawler.migrations.0014_causes_of_files_without_text").set_causes(apps, None)
    causes = topic.urls.filter(state="unreadable").order_by("pk").values_list("cause", flat=True)
    assert list(causes) == ["empty file", "no text", "no text", "no text", "tika failed"]
