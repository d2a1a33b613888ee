from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from canon.urls import text_key
from catalog.models import Camera, Topic
from crawler.engine.foreground import ForegroundPlan
from crawler.engine.loop import CrawlLoop
from crawler.models import Watch
from crawler.pipeline.seeds import add_seeds
from crawler.webcams import probe_runner
from crawler.webcams.checks import check_cameras
from tests.factories import make_resource


@pytest.fixture
def webcams(transactional_db, monkeypatch):
    monkeypatch.setattr(probe_runner, "POLL_SECONDS", 0.01)
    return Topic.objects.create(slug="cams", name="Cams", kind="webcams")


@pytest.fixture
def crawl(webcams):
    """Crawl until nothing is due. With no seeds, first let the time pass until each later look."""

    def run(*seeds, patience_seconds=0):
        if seeds:
            add_seeds(webcams, seeds)
        else:
            Watch.objects.filter(due_at__isnull=False).update(due_at=1)
        CrawlLoop(ForegroundPlan(webcams, patience_seconds=patience_seconds)).run()

    return run


@pytest.fixture
def add(webcams, site):
    def add(url, kind="image", status="approved", state="unchecked"):
        resource = make_resource(webcams, status=status, url=site.url(f"/page/{Camera.objects.count()}"))
        return Camera.objects.create(resource=resource, url=url, key=text_key(url), kind=kind, state=state)

    return add


def state_after(shown, hours):
    with time_machine.travel(timezone.now() + timedelta(hours=hours)):
        check_cameras()
    return Camera.objects.get(pk=shown.pk).state
