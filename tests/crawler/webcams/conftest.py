import pytest

from catalog.models import Topic
from crawler.engine.foreground import ForegroundPlan
from crawler.engine.loop import CrawlLoop
from crawler.models import Watch
from crawler.pipeline.seeds import add_seeds
from crawler.webcams import probe_runner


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
