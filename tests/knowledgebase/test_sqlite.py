import sqlite3
import threading
from contextlib import closing

import pytest
from django.db import OperationalError, connection, transaction

from catalog.models import Topic

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def rival():
    """Holds the write lock."""
    with closing(sqlite3.connect(connection.settings_dict["NAME"], check_same_thread=False)) as rival:
        rival.execute("BEGIN IMMEDIATE")
        yield rival


if connection.vendor == "sqlite":

    def test_a_transaction_waits_for_the_write_lock(rival):
        threading.Timer(0.05, rival.rollback).start()
        with transaction.atomic():
            Topic.objects.create(slug="wood")
        assert Topic.objects.exists()

    def test_the_wait_has_an_end(rival, monkeypatch):
        monkeypatch.setitem(connection.settings_dict["OPTIONS"], "timeout", 0.05)
        with pytest.raises(OperationalError, match="locked"), transaction.atomic():
            pass
        connection.close()
