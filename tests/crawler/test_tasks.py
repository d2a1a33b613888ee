import pytest

from catalog.search import index, indexer
from crawler import tasks
from crawler.control import state
from crawler.services import mail
from crawler.upkeep import scan_queue, scans
from crawler.webcams import checks
from tests.factories import make_topic


@pytest.mark.parametrize(
    ("task", "module", "step"),
    [
        (tasks.keep_up, tasks, "catch_up"),
        (tasks.keep_crawling, tasks, "retry_with_browser"),
        (tasks.reread_imports, tasks, "reread_discarded"),
        (tasks.search_again, tasks, "run_due"),
        (tasks.find_fresh, tasks, "revisit_hubs"),
        (tasks.watch_sources, tasks, "check_sources"),
        (tasks.tidy, tasks, "choose_hubs"),
        (tasks.check_cameras, checks, "_call_for_checks"),
        (tasks.read_scans, scan_queue, "queue_scans"),
        (tasks.send_due_mail, mail, "crawl_of"),
        (lambda: indexer._keep_all_up(False), index, "kept_up"),
    ],
)
def test_a_fault_in_one_topic_costs_no_other_its_turn(db, settings, monkeypatch, caplog, task, module, step):
    settings.KB_EMAIL_URL = "smtp://localhost"
    for slug in ("ash", "elm"):
        state.start(topic := make_topic(slug, kind="webcams"))
        topic.recipients.create(email="ann@example.org", weekly=False)
    tried = []

    def fail(topic, *_, **__):
        tried.append(topic.slug)
        raise KeyError(topic.slug)

    monkeypatch.setattr(module, step, fail)
    with pytest.raises(KeyError, match="ash"):  # so that the admin and `doctor` list the task as failed
        task()
    assert tried == ["ash", "elm"]
    assert "KeyError: 'elm'" in caplog.text


def test_scans_are_read_though_one_topics_could_not_be_queued(topic, monkeypatch):
    read = []
    monkeypatch.setattr(scan_queue, "queue_scans", lambda _: 1 / 0)
    monkeypatch.setattr(scans, "_read_each", lambda *_: read.append(True))
    with pytest.raises(ZeroDivisionError):
        tasks.read_scans()
    assert read
