import lxml.html
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from catalog.moderation import merge
from catalog.views import colours
from tests.catalog.publishing import body, described, public_paths, publish


def read(client, path, **parameters):
    return lxml.html.fromstring(body(client.get(path, parameters)))


def test_a_resource_page_has_a_citation_and_what_zotero_reads(client, topic):
    page = read(client, f"/topics/wood/resources/{described(topic, other_urls=['https://mirror.example/1']).pk}/")
    assert page.get_element_by_id("citation").text == (
        "Reyes, Ana & van Dijk, Pieter (2021). Drying white ash in a solar kiln. Journal of Wood. "
        "https://doi.org/10.1000/ash.1"
    )
    assert page.xpath("//meta[@name='citation_author']/@content") == ["Reyes, Ana", "van Dijk, Pieter"]
    assert page.xpath("//meta[@name='citation_journal_title']/@content") == ["Journal of Wood"]
    assert "https://mirror.example/1" in page.xpath("//a/@href")


def test_a_cited_doi_is_an_address_that_can_be_followed(client, topic):
    page = read(client, f"/topics/wood/resources/{described(topic, doi='10.1002/(SICI)4<3::AID>3.0.CO;2-#').pk}/")
    assert page.get_element_by_id("citation").text.endswith("https://doi.org/10.1002/(SICI)4%3C3::AID%3E3.0.CO;2-%23")


def test_a_place_is_beside_the_title_and_a_dead_link_offers_its_archived_copy(client, topic):
    resource = described(topic, health="dead", archived_url="https://archive.example/1")
    for path in ("search/", f"resources/{resource.pk}/"):
        page = read(client, f"/topics/wood/{path}")
        assert page.find_class("place")[0].text == "Ann Arbor, United States"
        assert "no longer works" in page.text_content()
        assert "https://archive.example/1" in page.xpath("//a/@href")


def test_merged_resources_and_categories_redirect(client, topic):
    copy, keeper = publish(topic, "Copy"), publish(topic, "Keeper")
    merge.merge(copy, keeper, None)
    topic.categories.filter(slug="milling").update(former_slugs=["sawing"])
    assert client.get(f"/topics/wood/resources/{copy.pk}/").url == f"/topics/wood/resources/{keeper.pk}/"
    assert client.get("/topics/wood/search/?category=sawing").url == "/topics/wood/search/?category=milling"


def test_facets_and_pages_are_plain_links_that_keep_the_rest_of_the_search(client, topic):
    described(topic)
    described(topic)
    page = read(client, "/topics/wood/search/", q="kiln", type="journal article", page_size=1)
    assert "?q=kiln&type=journal+article&year=2021&page_size=1" in page.xpath("//aside//a/@href")
    assert page.xpath("//a[@rel='next']/@href") == ["?q=kiln&type=journal+article&page_size=1&page=2"]
    assert client.get("/topics/wood/search/?page=99&sort=nonsense").url == "/topics/wood/search/?"


def test_an_empty_topic_and_a_missing_page_say_what_to_do(client, topic):
    assert "Nothing has been published yet" in body(client.get("/topics/wood/"))
    assert "Browse everything" in body(client.get("/topics/wood/search/?q=oak"))
    assert client.get("/topics/wood/statistics/").status_code == 200
    missing = client.get(f"/topics/wood/resources/{10**30}/")
    assert (missing.status_code, 'role="search"' in body(missing)) == (404, True)


def test_query_counts_stay_flat_as_resources_grow(client, topic):
    def query_counts():
        client.get("/topics/wood/search/")
        for path in public_paths(topic, first):
            with CaptureQueriesContext(connection) as queries:
                body(client.get(path, {"q": "stickers"}))
            yield path, len(queries)

    first, _ = described(topic), described(topic)
    few = dict(query_counts())
    for _ in range(8):
        described(topic)
    assert dict(query_counts()) == few


@pytest.mark.parametrize("colour", ["#ffffff", "#000000", "#ffff00", "#0000ff", "red;}"])
def test_any_colour_gives_readable_shades(colour):
    shades = colours.palette(colour)
    pairs = [(shades.on_light, colours.LIGHT_GROUND), (shades.on_dark, colours.DARK_GROUND), (shades.band, "#ffffff")]
    assert min(colours.contrast(*pair) for pair in pairs) >= 4.5
