import pytest
from django.utils import timezone

from crawler.models import Crawl, Link
from crawler.upkeep.referrals import count_referrals
from tests.crawling import article, crawl, prose
from tests.factories import make_resource
from tests.watching import fresh, make_url
from tests.web import Site


def test_anchors_that_say_the_same_are_listed_once_and_the_commonest_first(topic):
    resource = make_resource(topic)
    target = make_url(topic, resource.url, "kept", resource=resource, fetched_at=timezone.now())
    for number, anchor in enumerate(["Read on", "Kiln drying", "KILN DRYING", "Kiln-drying »", ""]):
        Link.objects.create(
            source=make_url(topic, f"https://a.example/{number}"), target=target, anchor=anchor, in_menu=False
        )
    Crawl.objects.update(last_page_at=timezone.now())
    count_referrals(topic)
    assert (fresh(resource).referrals, fresh(resource).anchor_text) == (5, "Kiln drying\nRead on")


@pytest.mark.django_db(transaction=True)
def test_links_in_text_count_and_other_sites_menus_once_but_a_sites_own_menus_never(topic, site):
    cited, unsung = site.serve("/cited", article("Cited")), site.serve("/unsung", article("Unsung"))
    chapters = [site.serve(f"/{name}", article(name, cited, unsung)) for name in "abc"]
    citing = site.serve("/d", article("d", cited, text=f'{prose("d")} <a href="/cited">See this</a>.'))
    with Site("127.0.0.2") as blog:
        crawl(topic, *chapters, citing, *(blog.serve(f"/{name}", article(name, cited)) for name in "xyz"))
    counts = {each.url: (each.referrals, each.referring_sites) for each in topic.resources.all()}
    assert (counts[cited], counts[unsung]) == ((2, 1), (0, 0))


def test_a_count_from_before_links_were_marked_is_corrected(topic):
    resource = make_resource(topic, url="https://book.example/1", referrals=3)
    target = make_url(topic, resource.url, "kept", resource=resource)
    for address in ("https://book.example/2", "https://book.example/3", "https://other.example/"):
        Link.objects.create(source=make_url(topic, address), target=target)
    Crawl.objects.update(last_page_at=timezone.now())
    count_referrals(topic)
    assert (fresh(resource).referrals, fresh(resource).referrers) == (1, ["https://other.example/"])
