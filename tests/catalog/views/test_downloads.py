import csv
import io
import json

import bibtexparser
import feedparser
import lxml.html
import pytest

from catalog.exchange.files import read_records
from catalog.exchange.importing import import_records
from catalog.models import Resource
from tests.catalog.publishing import body, described, public_paths, publish
from tests.factories import make_topic

HOSTILE = (
    '=1+1 </title><script>alert(1)</script> "><img src=x onerror=alert(1)> } @misc{x, \\input{/etc/passwd} ]]> & %'
)
ADDRESS = "https://example.org/a'b?c={d}&e=%22onmouseover=alert(1)"


@pytest.fixture
def hostile(topic):
    topic.name = topic.description = HOSTILE
    topic.save()
    texts = dict.fromkeys(["synopsis", "publisher", "place_name", "text"], HOSTILE)
    lists = {"authors": [HOSTILE], "author_keywords": [HOSTILE], "keywords": {HOSTILE: 1}}
    links = {"url": ADDRESS, "archived_url": "javascript:alert(1)", "referrers": [ADDRESS + "2"]}
    return described(topic, HOSTILE, health="dead", **texts, **lists, **links)


def test_hostile_text_stays_text_on_every_page(client, topic, hostile):
    replies = [client.get(path, {"q": HOSTILE, "keyword": HOSTILE}) for path in public_paths(topic, hostile)]
    pages = [lxml.html.fromstring(body(r)) for r in replies if r["Content-Type"].startswith("text/html") and r.content]
    assert len(pages) == 6
    for page in pages:
        assert not page.xpath("//script[not(@src)] | //img | //*[@onerror or @onmouseover]")
        assert not page.xpath("//a[starts-with(@href, 'javascript')]")
        assert HOSTILE in page.findtext(".//title")
    assert pages[1].xpath("string(//article//h3/a)") == pages[-1].xpath("string(//h1)") == HOSTILE
    snippet = client.get("/api/v1/topics/wood/resources/", {"q": "script"}).json()["results"][0]["snippet"]
    assert {element.tag for element in lxml.html.fromstring(f"<p>{snippet}</p>").iter()} == {"p", "mark"}


def test_hostile_text_stays_text_in_feeds_spreadsheets_and_bibtex(client, topic, hostile):
    Resource.objects.update(synopsis=HOSTILE + "\x0b")
    feed = feedparser.parse(io.BytesIO(client.get("/topics/wood/feed.atom").content))
    assert not feed.bozo
    assert feed.entries[0].title == HOSTILE
    assert "<img" not in feed.entries[0].summary
    rows = list(csv.reader(io.StringIO(body(client.get("/topics/wood/download.csv")))))
    assert len(rows) == 2
    assert not [cell for cell in rows[1] if cell.startswith(("=", "+", "@"))]
    bibtex = body(client.get("/topics/wood/download.bib"))
    assert len(bibtexparser.parse_string(bibtex).entries) == 1
    assert "\\input" not in bibtex


@pytest.mark.parametrize("extension", ["jsonl", "csv", "ris", "bib"])
def test_a_download_loads_again_unchanged(client, topic, hostile, extension):
    described(topic, "Ångström’s 50% “kiln”", other_urls=["https://mirror.example/1"], doi="10.1000/a_b")
    publish(topic, "")
    reply = client.get(f"/topics/wood/download.{extension}")
    assert reply.streaming
    file = io.BytesIO(body(reply).encode())
    report = import_records(make_topic("copy"), read_records(file, f"wood.{extension}"), "approved")
    assert (report.added, report.bad) == (3, 0)

    def records(slug):
        lines = body(client.get(f"/topics/{slug}/download.jsonl")).splitlines()
        return {record["url"]: record for record in map(json.loads, lines)}

    assert records("copy") == records("wood")


def test_downloads_and_feeds_follow_the_search_and_are_not_cut_to_a_page(client, topic):
    for title in ("Oak one", "Oak two", "Elm"):
        publish(topic, title)
    asked = {"q": "oak", "page_size": 1, "sort": "added"}
    lines = body(client.get("/topics/wood/download.jsonl", asked)).splitlines()
    feed = feedparser.parse(io.BytesIO(client.get("/topics/wood/feed.atom", asked).content))
    assert [json.loads(line)["title"] for line in lines] == [e.title for e in feed.entries] == ["Oak two", "Oak one"]
