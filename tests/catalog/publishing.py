"""What the tests of search, the site and the API share."""

from django.http import QueryDict
from django.utils.http import urlencode

from canon.urls import url_key
from catalog.search.request import read_search
from catalog.search.results import Results
from tests.factories import make_resource


def publish(topic, title="Urban wood", **fields):
    return make_resource(topic, title, status="approved", **fields)


def part_of(url, position=0, title="The Kiln Book"):
    """The fields that make a resource a part of the work at an address."""
    return {"part_of_title": title, "part_of_url": url, "part_of_key": url_key(url), "part_position": position}


def results(topic, q="", **parameters):
    search, mistakes = read_search(QueryDict(urlencode({"q": q, **parameters}, doseq=True)))
    assert not mistakes
    return Results(topic, search)


def titles(topic, q="", **parameters):
    return [hit.resource.title for hit in results(topic, q, **parameters).hits]


def counts(found, facet):
    return {choice.value: choice.count for choice in found.facets[facet]}


def body(reply):
    return (b"".join(reply.streaming_content) if reply.streaming else reply.content).decode()


def described(topic, title="Drying white ash in a solar kiln", **fields):
    """A public resource with every field filled."""
    details = {
        "authors": ["Reyes, Ana", "van Dijk, Pieter"],
        "published": "2021-08",
        "synopsis": "How boards of white ash dry in a solar kiln.",
        "text": "Stack the boards on stickers. The kiln reaches sixty degrees in July.",
        "publisher": "Journal of Wood",
        "doi": "10.1000/ash.1",
        "language": "en",
        "type": "journal article",
        "format": "pdf",
        "categories": ["Milling", "Pests"],
        "keywords": {"kiln": 3, "white ash": 2},
        "author_keywords": ["moisture"],
        "referrals": 2,
        "place_name": "Ann Arbor",
        "place_country": "US",
        "place_lat": 42.28,
        "place_lon": -83.74,
        "place_source": "title",
    }
    return publish(topic, title, **details | fields)


def public_paths(topic, resource):
    """Every public route that names the topic or the resource."""
    site, api = f"/topics/{topic.slug}/", f"/api/v1/topics/{topic.slug}/"
    own = f"resources/{resource.pk}/"
    pages = ["", "search/", "completions/", "feed.atom", "statistics/", "about/", "suggest/", "map/pins/", own]
    files = [
        name + extension
        for name in ("download.", own + "citation.")
        for extension in ("csv", "ris", "bib", "json", "jsonl")
    ]
    return [
        *("/", "/sitemap.xml", "/sitemap-topics.xml", "/sitemap-resources.xml", "/api/v1/topics/"),
        *(site + path for path in pages + files),
        *(api + path for path in ("", "resources/", "resources.geojson", "completions/", own, own + "related/")),
    ]
