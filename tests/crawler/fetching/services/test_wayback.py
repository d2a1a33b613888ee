import json
from datetime import date

import pytest

from crawler.fetching.services.service import ServiceError
from crawler.fetching.services.wayback import Wayback

PAGE = "https://example.org/a?b=1&c=2"
COPY = f"web.archive.org/web/20200102030405/{PAGE}"
CLOSEST = {"available": True, "url": f"http://{COPY}", "timestamp": "20200102030405", "status": "200"}


def test_the_copy_nearest_to_a_day_comes_with_a_secure_address(site):
    site.serve("/wayback/available", json.dumps({"archived_snapshots": {"closest": CLOSEST}}))
    assert Wayback(site.url()).closest(PAGE, date(2020, 1, 9)) == f"https://{COPY}"
    assert site.requests[0].query == {"url": PAGE, "timestamp": "20200109"}


@pytest.mark.parametrize("change", [None, {"available": False}, {"status": "404"}, {"url": "javascript:go()"}])
def test_there_may_be_no_working_copy(site, change):
    site.serve(
        "/wayback/available", json.dumps({"archived_snapshots": {"closest": CLOSEST | change} if change else {}})
    )
    assert Wayback(site.url()).closest(PAGE) is None


def test_an_outage_is_not_taken_for_the_lack_of_a_copy(site):
    site.serve("/wayback/available", status=503)
    with pytest.raises(ServiceError, match="Try again later"):
        Wayback(site.url()).closest(PAGE)
