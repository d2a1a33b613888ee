import logging
import time

from django.db import OperationalError

from catalog.models import Topic
from crawler import jobs
from knowledgebase import logs
from tests.crawling import article, crawl
from tests.web import Site


def record(error=None):
    return logging.LogRecord("crawler", logging.ERROR, "a.py", 1, "Job %d failed", (7,), (type(error), error, None))


def test_an_outage_is_a_line_and_a_bug_keeps_its_traceback():
    full, bug = record(OperationalError("database or disk is full")), record(KeyError("kiln"))
    assert all(map(logs.RateLimitFilter().filter, (full, bug)))
    assert full.getMessage().startswith("Job 7 failed: The database says: database or disk is full. Make room")
    assert (full.exc_info, bug.exc_info[0]) == (None, KeyError)


def test_a_flood_is_cut_off_and_then_counted(monkeypatch):
    terse = logs.RateLimitFilter()
    assert sum(terse.filter(record()) for _ in range(1020)) == 20
    later = time.monotonic() + 61
    monkeypatch.setattr(time, "monotonic", lambda: later)
    assert terse.filter(next_one := record())
    assert next_one.getMessage() == "Job 7 failed (after 1,000 like it that were left out)"


def test_a_reply_that_says_to_come_back_is_no_error_but_an_outage_is(db, client, monkeypatch, caplog):
    def fail():
        raise OperationalError("unable to open database file")

    assert (client.get("/health/workers").status_code, caplog.records) == (503, [])
    monkeypatch.setattr(Topic.objects, "get_queryset", fail)
    client.raise_request_exception = False
    assert client.get("/").status_code == 503
    assert [(each.name, each.levelname) for each in caplog.records] == [("django.request", "ERROR")]


def count_nothing(job):
    return {"summary": "None."}


def test_each_shift_and_job_gets_a_line(topic, run_tasks, caplog):
    caplog.set_level(logging.INFO, "crawler")
    with Site() as site:
        crawl(topic, site.serve("/", article("Home")))
    jobs.start(topic, count_nothing, "Counting")
    run_tasks()
    assert "Pages: 1 for wood." in caplog.text
    assert "'Counting', was done in" in caplog.text
