import os
import time

import psutil
import pytest

from crawler.reading.document import Unreadable
from crawler.reading.parser_process import ParserProcess


@pytest.fixture
def child():
    child = ParserProcess(memory_bytes=300 * 2**20)
    yield child
    child.close()


def test_one_process_reads_file_after_file_and_ends_on_closing(child):
    pid = child.run(os.getpid)
    with pytest.raises(Unreadable, match="stopped with ValueError"):
        child.run(int, "ash")
    assert child.run(os.getpid) == pid != os.getpid()
    child.close()
    assert not psutil.pid_exists(pid)


def test_a_crash_costs_one_file(child):
    with pytest.raises(Unreadable, match="crashed its reader"):
        child.run(os.abort)
    assert child.run(len, "ash") == 3


def test_memory_is_capped(child):
    with pytest.raises(Unreadable, match="more memory than is allowed"):
        child.run(bytearray, 400 * 2**20)
    assert child.run(len, "ash") == 3


def test_a_parser_that_hangs_is_killed():
    child = ParserProcess(seconds=0.3)
    before = set(psutil.Process().children())
    with pytest.raises(Unreadable, match=r"more than 0\.3 seconds"):
        child.run(time.sleep, 60)
    assert set(psutil.Process().children()) <= before


def test_the_child_is_not_told_our_settings(child, monkeypatch):
    monkeypatch.setenv("KB_DATABASE_URL", "mysql://someone:secret@db/kb")
    assert child.run(os.getenv, "KB_DATABASE_URL") is None
