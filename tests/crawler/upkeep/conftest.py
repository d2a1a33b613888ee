from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from crawler.upkeep import due_queue


@pytest.fixture(autouse=True)
def one_host_at_a_time(request, monkeypatch):
    """Threads cannot see a test's transaction. A test that is about them asks for real commits, which are slow."""
    if not request.node.get_closest_marker("django_db"):
        monkeypatch.setattr(due_queue, "side_by_side", lambda work, shares: list(map(work, shares)))


@pytest.fixture
def days_pass():
    """Moves the clock on."""
    with time_machine.travel(timezone.now()) as clock:
        yield lambda days: clock.shift(timedelta(days=days))
