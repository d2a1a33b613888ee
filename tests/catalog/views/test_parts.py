import re
from html import unescape

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from catalog.models import Thumbnail, Topic
from catalog.moderation import decisions
from tests.catalog.publishing import body, part_of, publish
from tests.factories import make_resource

SITE, BOOK = "/topics/wood/", "https://press.example/kilns/"


def page_of(resource):
    return f"{SITE}resources/{resource.pk}/"


def test_a_works_page_lists_its_approved_parts_in_order_and_each_leads_back(client, topic):
    book = publish(topic, "The Book", url=BOOK)
    second, first = (publish(topic, f"Chapter {n}", **part_of(BOOK, n)) for n in (2, 1))
    make_resource(topic, "Chapter 3", **part_of(BOOK, 3))
    assert re.findall(r"Chapter \d", body(client.get(page_of(book)))) == [first.title, second.title]
    page = body(client.get(page_of(first)))
    assert f'Part of <a href="{page_of(book)}">' in page
    assert "Chapter 1 (n.d.). In The Kiln Book." in page
    assert '<meta name="citation_inbook_title" content="The Kiln Book">' in page


def test_a_work_that_is_not_approved_is_named_only_as_its_parts_name_it(client, topic):
    book = make_resource(topic, "Zebrawood", url=BOOK)
    part, _ = (publish(topic, f"Chapter {n}", **part_of(BOOK, n)) for n in (1, 2))
    for path in (page_of(part), SITE, SITE + "search/", f"{SITE}search/?part_of={BOOK}", SITE + "feed.atom"):
        page = body(client.get(path))
        assert "The Kiln Book" in page
        assert "Zebrawood" not in page
        assert page_of(book) not in page


def test_a_search_links_to_the_rest_of_the_matching_parts_and_downloads_them_all(client, topic):
    for number in range(5):
        publish(topic, f"Solar {number}", **part_of(BOOK))
    publish(topic, "Sawing", **part_of(BOOK))
    page = body(client.get(SITE + "search/?q=solar"))
    assert "<h1>1 result " in page
    link = re.search(r'href="([^"]+)" rel="nofollow">All 5 matching parts', page)[1]
    assert "<h1>5 results " in body(client.get(unescape(link)))
    assert len(body(client.get(SITE + "download.jsonl?q=solar")).splitlines()) == 5
    assert client.get("/api/v1/topics/wood/resources/?q=solar").json()["count"] == 5


def test_query_counts_do_not_grow_with_works_or_parts(client, topic):
    def queries(numbers):
        for number in numbers:
            publish(topic, "Book", url=f"{BOOK}{number}")
            for work in (0, number, number):
                Thumbnail.objects.create(resource=publish(topic, "Kiln", **part_of(f"{BOOK}{work}")), image=b"x")
        paths = [SITE, SITE + "search/?q=kiln", page_of(topic.resources.earliest("pk"))]
        assert all(client.get(path).status_code == 200 for path in paths)
        with CaptureQueriesContext(connection) as captured:
            for path in paths:
                client.get(path)
        return len(captured)

    assert queries([0]) >= queries(range(1, 6))


@pytest.mark.parametrize(
    "hide",
    [lambda resource: decisions.requeue(resource, None), lambda _: Topic.objects.update(show_thumbnails=False)],
    ids=["withdrawn", "turned off"],
)
def test_a_first_page_is_shown_and_cached_only_while_it_is_public(client, topic, hide):
    resource, plain = publish(topic, format="pdf"), publish(topic, format="pdf")
    Thumbnail.objects.create(resource=resource, image=b"JPEG")
    path, pages = page_of(resource) + "first-page.jpg", (SITE, SITE + "search/", page_of(resource))
    assert [re.findall(r"[^\"]+first-page.jpg", body(client.get(page))) for page in pages] == [[path]] * 3
    reply = client.get(path)
    assert (reply.content, reply["Cache-Control"]) == (b"JPEG", "private, max-age=3600")
    again = {"If-None-Match": reply["ETag"]}
    assert client.get(path, headers=again).status_code == 304
    assert client.get(page_of(plain) + "first-page.jpg").status_code == 404
    hide(resource)
    assert client.get(path, headers=again).status_code == 404
    assert not any(path in body(client.get(page)) for page in pages)


def test_a_facet_that_stops_at_30_values_says_so(client, topic):
    def notices():
        api = client.get("/api/v1/topics/wood/resources/").json()
        assert len(api["facets"]["keyword"]) == 30
        return "Only these 30 are listed" in body(client.get(SITE + "search/")), api["truncated_facets"]

    publish(topic, keywords={f"word {number}": 1 for number in range(30)})
    assert notices() == (False, [])
    publish(topic, keywords={"one more": 1})
    assert notices() == (True, ["keyword"])
