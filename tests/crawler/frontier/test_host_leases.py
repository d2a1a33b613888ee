import time

import pytest

from crawler.frontier import hosts
from crawler.models import Host


@pytest.mark.parametrize("lapsed_ended_at", [None, 1000.0])
@pytest.mark.parametrize("order", [1, -1])
def test_a_lapsed_lease_given_back_with_the_current_one_does_not_shorten_the_delay(
    db, settings, lapsed_ended_at, order
):
    settings.KB_CRAWL_DELAY = 5
    host_id, now = hosts.host_ids(["example.org"])["example.org"], time.time()
    assert hosts.take([host_id], 1, now - 10)
    assert hosts.take([host_id], 2, now + 60)

    hosts.release([hosts.Release(host_id, 1, lapsed_ended_at), hosts.Release(host_id, 2, now)][::order])

    host = Host.objects.get()
    assert (host.lease, host.ready_at - now, host.timed_at - now) == pytest.approx((0, 5, 0), abs=0.001)
