import random
import string
from datetime import date

import pytest

from canon.urls import address
from crawler.fetching.traps import not_a_document, shape_of, trap

TODAY = date(2030, 6, 1)


def url(path: str) -> str:
    return address(path, "https://example.org/")


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("/" + "/".join(string.ascii_lowercase), "folders deep"),
        ("/more" * 4, "keeps repeating “/more”"),
        ("/news/wood" * 3 + "/a.html", "keeps repeating"),
        ("/?" + "&".join(string.ascii_lowercase), "more than 15 parameters"),
        ("/?" + "sort=up&" * 6, "repeating the parameter “sort”"),
        ("/login?next=%2525252Fa", "wrapped in itself"),
        ("/?a=1&amp;amp;amp;b=2", "wrapped in itself"),
        ("/calendar/2040/05", "2040, far in the future"),
        ("/events/2040-05-17/", "far in the future"),
        ("/kalender/1987/5/", "1987, long past"),
        ("/?month=2040-05", "far in the future"),
        ("/view?m=5&cal_year=2040", "far in the future"),
        ("/calendar.php?date=05%2F17%2F1999", "long past"),
        ("/events/?tribe-bar-date=19990517", "long past"),
    ],
)
def test_an_address_that_shows_a_trap_is_named(path, cause):
    assert cause in trap(url(path), today=TODAY)


@pytest.mark.parametrize(
    "path",
    [
        *("/", "/wiki/2040", "/wiki/1066", "/2011/11/11/11/title", "/en/docs/en/docs/a", "/a//b//c//d//"),
        *("/calendar/2030/07", "/calendar/2032/12", "/events/2417", "/events/2012/05/wood-fair", "/prevention/2001/05"),
        *("/blog/2003/05/", "/papers?year=1962", "/content/2150/3", "/?p=2040", "/?update=9000", "/?q=100%25"),
        "/outlook/2050/forests.pdf",
    ],
)
def test_ordinary_addresses_are_no_trap(path):
    assert trap(url(path), today=TODAY) == ""


@pytest.mark.parametrize("step", ["next/", "a/b/", "../x/y/", "2030/"])
def test_a_relative_link_that_always_leads_deeper_comes_to_an_end(step):
    page = url("/")
    for _ in range(16):
        page = address(step, page)
    assert trap(page, today=TODAY)


@pytest.mark.parametrize(
    ("path", "kind"),
    [("/a.JPG?w=3", "an image"), ("/a.tar.gz", "an archive"), ("/a.js", "a script"), ("/a.mp4", "a video")],
)
def test_files_that_are_never_read_are_known_by_their_ending(path, kind):
    assert kind in not_a_document(url(path))


@pytest.mark.parametrize(
    "path",
    ["/a.pdf", "/a.docx", "/a.php?file=b.jpg", "/v1.js/guide", "/zip", "/wiki/Node.js", "/sitemap.xml.gz", "//a.zip"],
)
def test_documents_and_sitemaps_are_let_through(path):
    assert not_a_document(url(path)) == ""


@pytest.mark.parametrize(
    "paths",
    [
        ("/calendar/2031/05", "/calendar/1999/12"),
        ("/calendar/2031/may", "/calendar/2032/October"),
        ("/?month=2031-05&view=list", "/?view=grid&month=2031-06"),
        ("/s/9f8a7c01d2e3/page", "/s/deadbeefcafe/page", "/s/123e4567-e89b-12d3-a456-426614174000/page"),
        ("/find?f[0]=oak", "/find?f[0]=ash&f[1]=elm"),
    ],
)
def test_pages_made_by_one_pattern_share_a_shape(paths):
    assert len({shape_of(url(path)) for path in paths}) == 1


@pytest.mark.parametrize(
    "alphabet", [string.ascii_letters + string.digits, string.ascii_letters + string.digits + "-_"]
)
def test_nearly_all_random_tokens_share_a_shape(alphabet):
    chance = random.Random(0)
    assert len({shape_of(url(f"/s/{''.join(chance.choices(alphabet, k=24))}/page")) for _ in range(200)}) <= 10


def test_articles_each_keep_their_own_shape():
    titles = ["Osprey", "Eagle", "May", "June", "Скопа", "Орлан", "Deinstitutionalisation", "UrbanWoodUseGuide"]
    titles += [
        "How_to_Dry_an_Ash_Log_in_2_Days",
        "how-to-saw-an-elm-log-in-2-days",
        "HowToSawAnElmLog",
        "HowToDryAnAshLog",
    ]
    paths = [f"/wiki/{title}" for title in titles] + [f"/index.php?title={title}" for title in titles]
    paths += ["/wiki/Osprey?print=1", "//other.example/wiki/Osprey"]
    shapes = {shape_of(url(path)) for path in paths}
    assert len(shapes) == len(paths)
    assert all(-(2**63) <= shape < 2**63 for shape in shapes)
