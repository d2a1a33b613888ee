"""A crawl that has got far claims its next pages while it stores the last."""

import pytest
from django.db import OperationalError, connection

from crawler.engine import loop
from crawler.frontier import claims
from crawler.models import Url
from tests.crawling import crawl, elsewhere, pages

PATHS = [f"/{first}{second}" for first in "abcdef" for second in "abcde"]


@pytest.fixture
def home(site, monkeypatch):
    monkeypatch.setattr(loop, "PAGES_PER_WINDOW", 1)
    for path in PATHS:
        site.serve(path, elsewhere(path))
    return site.serve("/", elsewhere("Home", *PATHS))


@pytest.mark.parametrize(("max_pages", "daily_pages"), [(25, None), (None, 25)])
def test_a_budget_is_still_kept_to_the_page(topic, site, home, max_pages, daily_pages):
    topic.daily_pages = daily_pages
    topic.save()
    crawl(topic, home, max_pages=max_pages)
    assert len(set(pages(site))) == len(pages(site)) == 25
    assert not Url.objects.filter(state=Url.State.FETCHING).exists()


@pytest.mark.django_db(transaction=True)
def test_a_claim_that_is_rolled_back_with_its_batch_costs_no_page(topic, site, home, monkeypatch):
    claim, failed = claims.claim, []

    def claim_and_fail_once(*arguments):
        claimed = claim(*arguments)
        if claimed and connection.in_atomic_block and not failed:
            failed.extend(claimed)
            raise OperationalError("deadlock")
        return claimed

    monkeypatch.setattr(claims, "claim", claim_and_fail_once)
    crawl(topic, home, max_pages=len(PATHS) + 1)
    assert failed
    assert sorted(pages(site)) == ["/", *PATHS]
