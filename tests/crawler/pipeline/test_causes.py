"""Why a URL is in its state is stored as data, by the crawl and by the upgrade from release 1.0."""

import gzip
from importlib import import_module
from pathlib import Path

from django.apps import apps

from canon.url_causes import UrlCause
from catalog.models import Keyword
from crawler.fetching.response import Response
from crawler.frontier.polite_fetch import visit
from crawler.models import Url
from crawler.pipeline.seeds import add_seeds, refetch_kept_out_by
from tests.crawling import ON_TOPIC, article, crawl, elsewhere, url_at
from tests.released.test_released import command, database_at
from tests.watching import make_url

read_sentences = import_module("crawler.migrations.0002_url_causes").read_sentences

SENTENCES_OF_1_0 = [
    ("waiting", "It is a seed.", "seed"),
    ("waiting", "It is waiting its turn.", "queued"),
    ("waiting", "https://a.example/Tika leads to it.", "redirect"),
    ("waiting", "It is the sitemap of a site that has given finds.", "sitemap"),
    ("waiting", "a.example did not answer.", "unreachable"),
    (
        "waiting",
        "http://a.example answered 503 when asked for robots.txt, so its pages must wait.",
        "robots unavailable",
    ),
    ("later", "a.example took more than 60 seconds to reply.", "timeout"),
    ("later", "The PDF is damaged. The Tika server did not answer.", "tika unavailable"),
    ("failed", "The server answered 503 (Service Unavailable). It was tried 7 times.", "http status"),
    ("failed", "It redirects in a circle, or without end.", "redirect loop"),
    ("failed", "The file is larger than the limit of 50 MB.", "too large"),
    ("failed", "a.example did not answer as a web server should.", "bad reply"),
    ("failed", "A worker died 10 times while it had this URL.", "own fault"),
    ("forbidden", "The site's robots.txt does not allow it. OpenAlex's description of it was kept instead.", "robots"),
    ("forbidden", "The page asks not to be indexed.", "noindex"),
    ("excluded", "Its address holds the excluded part “cart”.", "rule"),
    ("skipped", "The address is a calendar page for 2090, far in the future.", "trap"),
    ("skipped", "It lies beyond 2 off-topic pages in a row, and the topic's limit is 1.", "too far"),
    ("no content", "It is image/png, not a document.", "not a document"),
    ("no content", "The page says that it was not found.", "soft error"),
    ("unreadable", "The PDF has no text. It is probably a scan, and would need OCR.", "no text"),
    ("unreadable", "The PDF is encrypted, and needs a password.", "encrypted"),
    ("unreadable", "The file is not in a format that can be read.", "unsupported format"),
    ("unreadable", "The PDF is damaged. Tika failed on the file.", "tika failed"),
    ("unreadable", "The PDF is cut short.", "damaged"),
    ("hub", "It is a sitemap of 1,200 addresses.", "listing"),
    ("copy", "It is another address of “The server answered 404”.", "copy"),
    ("kept", "It has the exclusion keyword “dating”, but is rich in the core keyword “urban wood”.", "on topic"),
    ("off topic", "It shows too little sign of a webcam: 0 points, where 30 are needed.", "no webcam"),
    ("near miss", "It has the exclusion keywords “a”, “b and c”, “d”, “e” and 2 more.", "exclusion keyword"),
]


def explanations():
    return list(Url.objects.order_by("pk").values_list("cause", "status_code", "exclusion_keywords"))


def test_the_upgrade_reads_the_sentences_of_release_1_0(topic):
    for number, (state, reason, _) in enumerate(SENTENCES_OF_1_0):
        make_url(topic, f"https://a.example/{number}", state, reason)
    read_sentences(apps, None)
    causes, statuses, keywords = zip(*explanations(), strict=True)
    assert list(causes) == [UrlCause(cause) for *_, cause in SENTENCES_OF_1_0]
    assert [status for status in statuses if status] == [503]
    assert [text for text in keywords if text] == ["a\nb and c\nd\ne"]


def test_every_url_in_a_database_of_release_1_0_gets_a_cause(data_folder, django_db_blocker):
    stored = Path(__file__).parents[2] / "released" / "1.0" / "knowledgebase.sqlite3.gz"
    (data_folder / "knowledgebase.sqlite3").write_bytes(gzip.decompress(stored.read_bytes()))
    with django_db_blocker.unblock(), database_at("", data_folder):
        command("migrate")
        assert Url.objects.filter(cause=UrlCause.ON_TOPIC).exists()
        assert not list(Url.objects.filter(cause=UrlCause.UNKNOWN).values_list("state", "reason"))


def test_a_crawl_stores_each_cause(topic, site):
    site.serve("/boats", elsewhere("Boats"))
    site.serve("/thin", article("Thin", opening=f"{ON_TOPIC} Visit our pharmacy."))
    crawl(topic, site.serve("/", article("The mill", ("/boats", "Boats"), ("/thin", "Thin"), ("/gone", "Gone"))))
    add_seeds(topic, [site.url("/new")])
    assert sorted(explanations(), key=lambda row: row[0]) == [
        (UrlCause.EXCLUSION_KEYWORD, None, "pharmacy"),
        (UrlCause.HTTP_STATUS, 404, ""),
        (UrlCause.LACKS_KEYWORDS, None, ""),
        (UrlCause.ON_TOPIC, None, ""),
        (UrlCause.SEED, None, ""),
    ]


def test_a_near_miss_is_fetched_again_only_for_a_keyword_that_kept_it_out(topic, site):
    thin = site.serve("/thin", article("Thin", opening=f"{ON_TOPIC} Visit our pharmacy."))
    crawl(topic, thin)
    assert refetch_kept_out_by(topic, [Keyword(text="pharm")]) == 0
    assert refetch_kept_out_by(topic, [Keyword(text="pharmacy")]) == 1
    assert url_at(topic, thin).state == Url.State.WAITING
    assert explanations() == [(UrlCause.REFETCH, None, "")]


def test_another_transport_is_asked_for_robots_txt_and_then_the_page(topic):
    asked = []

    class Canned:
        def get(self, url, **_):
            asked.append(url)
            return Response(url, 200, {}, b"Hello")

    assert visit("http://a.example/page", Canned()).reply.body == b"Hello"
    assert asked == ["http://a.example/robots.txt", "http://a.example/page"]
