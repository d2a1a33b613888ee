from django.utils import timezone

from crawler.models import Crawl, Link
from crawler.upkeep.referrals import count_referrals
from tests.factories import make_resource
from tests.watching import fresh, make_url


def test_anchors_that_say_the_same_are_listed_once_and_the_commonest_first(topic):
    resource = make_resource(topic)
    target = make_url(topic, resource.url, "kept", resource=resource, fetched_at=timezone.now())
    for number, anchor in enumerate(["Read on", "Kiln drying", "KILN DRYING", "Kiln-drying »", ""]):
        Link.objects.create(source=make_url(topic, f"https://a.example/{number}"), target=target, anchor=anchor)
    Crawl.objects.update(last_page_at=timezone.now())
    count_referrals(topic)
    assert (fresh(resource).referrals, fresh(resource).anchor_text) == (5, "Kiln drying\nRead on")
