"""A site's parameters are ignored on evidence, and those that matter are not."""

import random
from itertools import count
from urllib.parse import urlencode

import pytest

from canon.url_causes import UrlCause
from crawler.models import Url
from crawler.pipeline.save_resource import MAX_ADDRESSES
from tests.crawling import article, crawl, elsewhere, pages, prose
from tests.web import Response

NAMES = ["elm", "oak", "ash", "yew", "fir", "pine", "lime", "plane"]
FILTERS = {"species": ["oak", "ash", "elm"], "inches": "123", "finish": ["raw", "oiled", "waxed"], "page": "123"}


@pytest.fixture
def token():
    pick = random.Random(0)
    return lambda: f"{pick.getrandbits(60):015x}1"


def name_in(request):
    return next(name for name in NAMES if f"/{name}" in request.path)


def titles(topic):
    return sorted(topic.resources.values_list("title", flat=True))


@pytest.mark.parametrize(
    ("link", "page"),
    [
        ("/{0}?visit={1}", article),
        ("/{0};visit={1}", article),
        ("/v/{1}/{0}", article),
        ("/{0}?a={1}&b={1}", elsewhere),
    ],
)
def test_a_fresh_token_in_every_link_costs_few_requests(topic, site, token, link, page):
    site.handle("/", lambda request: page(name_in(request), *(link.format(name, token()) for name in NAMES)))
    site.serve("/robots.txt")
    site.serve("/sitemap.xml", status=404)
    crawl(topic, site.url("/elm"), max_pages=100)
    assert {name for name in NAMES if any(f"/{name}" in path for path in pages(site))} == set(NAMES)
    assert len(pages(site)) < 32
    assert "makes no difference" in Url.objects.filter(cause=UrlCause.SAME_PAGE).first().reason


@pytest.mark.parametrize("name", ["id", "story"])
def test_what_names_the_work_is_kept_beside_a_token_that_the_site_insists_on(topic, site, token, name):
    def view(request):
        if "visit" not in request.query:
            return Response(status=403)
        number, visit = request.query[name], token()
        links = [f"/view?{name}={other}&visit={visit}" for other in range(15)]
        return article(f"Story {NAMES[int(number) % 8]} {number}", *links)

    crawl(topic, site.handle("/view", view) + f"?{name}=0&visit={token()}", max_pages=100)
    assert topic.resources.count() == 15
    assert len(pages(site)) < 40


def test_many_addresses_of_one_refusal_do_not_hide_the_works_among_them(topic, site):
    def view(request):
        number = int(request.query["story"])
        return article(f"Story {NAMES[number - 100]}") if number >= 100 else elsewhere("Members only")

    site.handle("/view", view)
    crawl(topic, site.serve("/", elsewhere("Home", *(f"/view?story={number}" for number in range(15)))))
    crawl(topic, site.serve("/more", elsewhere("More", *(f"/view?story={number}" for number in range(100, 105)))))
    assert topic.resources.count() == 5


def test_a_parameter_that_matters_on_one_path_only_is_fetched_there(topic, site, token):
    for name in NAMES:
        site.handle(f"/{name}", lambda request: article(name_in(request), *(f"/{n}?ref={token()}" for n in NAMES)))
    crawl(topic, site.url("/elm"), max_pages=100)
    works = {token(): f"Paper on {name}" for name in NAMES}
    site.handle("/show", lambda request: article(works[request.query["ref"]]))
    crawl(topic, site.serve("/papers", elsewhere("Papers", *(f"/show?ref={ref}" for ref in works))), max_pages=100)
    assert titles(topic) == sorted([*NAMES, *works.values()])


def test_the_pages_of_an_article_are_all_fetched(topic, site):
    site.handle(
        "/long", lambda request: article("Long", *(f"/long?part={n}" for n in range(9)), text=prose(request.path))
    )
    crawl(topic, site.url("/long?part=0"))
    assert {f"/long?part={n}" for n in range(9)} <= set(pages(site))


def test_a_resource_gains_only_so_many_addresses(topic, site):
    crawl(topic, *(site.serve(f"/{first}{second}", article("One")) for first in "abcd" for second in "abcd"))
    assert topic.resources.get().addresses.count() == MAX_ADDRESSES


def one_of_each(request):
    return [f"/shop?{urlencode(sorted((request.query | {f: v}).items()))}" for f in FILTERS for v in FILTERS[f]]


def several_of_one(request):
    chosen = set(request.query.get("tags", "").split(",")) - {""}
    return [f"/shop?tags={','.join(sorted(chosen ^ {name}))}" for name in NAMES]


@pytest.mark.parametrize("filters", [one_of_each, several_of_one])
def test_a_filtered_list_floods_neither_the_queue_nor_the_frontier(topic, site, filters):
    numbers = count()

    def shop(request):
        items = random.Random(request.path).sample(range(20), 8)
        text = " ".join(prose(item) for item in items)
        return article(f"Slabs, view {next(numbers)}", *(f"/item/{i}" for i in items), *filters(request), text=text)

    site.handle("/item/", lambda request: article(f"Slab {request.path[6:]}"))
    crawl(topic, site.handle("/shop", shop), max_pages=200)
    assert topic.resources.filter(url__contains="/item/").count() == 20
    assert topic.resources.filter(url__contains="/shop").count() <= 5
    assert len(pages(site)) < 80
    assert not Url.objects.filter(state=Url.State.WAITING).exists()


def test_articles_that_offer_choices_and_share_a_title_are_not_taken_for_a_list(topic, site):
    def view(request):
        story = request.query["story"]
        links = [f"/view?story={n}" for n in range(12)] + [f"/view?story={story}&font={n}" for n in (1, 2)]
        return article("The Wood Society", *links, text=prose(story))

    crawl(topic, site.handle("/view", view) + "?story=0")
    assert topic.resources.count() == 12
