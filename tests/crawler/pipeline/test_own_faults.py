"""A fault of our own is never a verdict on a page."""

import signal
from contextlib import closing
from importlib import import_module
from pkgutil import iter_modules

import pytest
from django.apps import apps
from django.core.management.sql import emit_post_migrate_signal

from canon.url_causes import UrlCause
from crawler import migrations
from crawler.models import Url
from crawler.pipeline import store, worker
from crawler.pipeline.seeds import add_seeds
from crawler.reading import reader
from crawler.reading.document import Unreadable
from crawler.reading.parser_process import ParserProcess
from tests.crawling import article, crawl, pages, url_at


@pytest.fixture
def quick_retries(monkeypatch):
    monkeypatch.setattr(store, "back_off", lambda _: 0)
    monkeypatch.setattr("crawler.engine.loop.TEND_SECONDS", 0)


def fail(monkeypatch, owner, name, faults):
    real = getattr(owner, name)

    def flaky(*arguments, **options):
        if faults:
            raise faults.pop()
        return real(*arguments, **options)

    monkeypatch.setattr(owner, name, flaky)


@pytest.mark.parametrize(
    ("owner", "name"), [(worker, "request"), (worker, "examine"), (store, "keep_page")], ids=["fetch", "read", "store"]
)
def test_a_page_that_met_a_lack_of_memory_is_tried_again(topic, site, monkeypatch, quick_retries, owner, name):
    fail(monkeypatch, owner, name, faults := [MemoryError(), MemoryError()])
    crawl(topic, site.serve("/", article("Kept")), patience=1)
    assert (faults, topic.resources.get().title) == ([], "Kept")


def test_a_lasting_fault_is_given_up_until_the_next_upgrade(topic, site, monkeypatch, quick_retries):
    fail(monkeypatch, worker, "examine", [KeyError()] * store.MAX_ATTEMPTS)
    crawl(topic, url := site.serve("/", article("Kept")), patience=1)
    assert (url_at(topic, url).state, len(pages(site))) == (Url.State.FAILED, store.MAX_ATTEMPTS)
    emit_post_migrate_signal(0, False, "default")
    crawl(topic)
    assert topic.resources.get().title == "Kept"


@pytest.mark.parametrize(
    ("cause", "reason", "state"),
    [
        ("own fault", "It met a fault in the program (MemoryError), which was logged.", "waiting"),
        ("damaged", "The file crashed its reader, or needed more memory than is allowed.", "waiting"),
        ("damaged", "The file is damaged: its reader stopped with BadZipFile.", "unreadable"),
    ],
)
def test_what_the_first_release_lost_through_its_own_fault_waits_again(topic, cause, reason, state):
    add_seeds(topic, ["http://wood.example/report.pdf"])
    Url.objects.update(state=Url.State.UNREADABLE, cause=cause, reason=reason)
    name = next(each.name for each in iter_modules(migrations.__path__) if each.name.endswith("faults_blamed_on_files"))
    import_module(f"crawler.migrations.{name}").take_the_blame(apps, None)
    emit_post_migrate_signal(0, False, "default")
    assert Url.objects.get().state == state


def test_a_failing_disk_is_not_taken_for_a_broken_connection(topic, site, settings, tmp_path):
    settings.KB_DATA_DIR = tmp_path / "gone"
    crawl(topic, url := site.serve("/", article("Large") + " " * 700_000), max_pages=1)
    assert (url_at(topic, url).state, url_at(topic, url).cause) == (Url.State.LATER, UrlCause.OWN_FAULT)


@pytest.mark.parametrize(("sent", "cause"), [(signal.SIGKILL, UrlCause.OWN_FAULT), (signal.SIGSEGV, UrlCause.DAMAGED)])
def test_a_parser_that_is_killed_is_told_from_one_that_a_file_crashed(sent, cause):
    with closing(ParserProcess()) as child, pytest.raises(Unreadable) as raised:
        child.run(signal.raise_signal, sent)
    assert raised.value.cause == cause


def test_a_page_whose_parser_was_killed_while_studying_it_is_tried_again(topic, site, monkeypatch, quick_retries):
    fail(monkeypatch, reader, "study_page", [Unreadable("Its reader was stopped.", cause=UrlCause.OWN_FAULT)])
    crawl(topic, site.serve("/", article("Kept")), patience=1)
    assert (pages(site), topic.resources.get().notes) == (["/", "/"], [])
