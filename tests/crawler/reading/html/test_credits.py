"""The many ways in which a page says who wrote it, when, and who stands behind it."""

import pytest

from crawler.reading.html.page_record import with_site
from crawler.reading.site_profile import SiteProfile
from tests.files import PROSE

ROOT = "https://example.org/"
TEXT = f"<p>{PROSE}</p>"
SUBJECTS = ("Drying ash", "Sawing oak", "Felling elm", "Grading pine")
CONTENTS = "<a href='contents.html'>Contents</a> <a href='next.html'>Next</a>"


@pytest.fixture
def first_of(read):
    """Reads pages by their addresses, and returns the first with their site's profile."""

    def first_of(markups):
        pages = [read(markup, ROOT + path) for path, markup in markups.items()]
        return with_site(pages[0], pages[0].evidence, SiteProfile(page.evidence for page in pages))

    return first_of


def pages(template):
    text = "<p>{title} takes care.</p>" + TEXT
    return {f"{number}.html": (template + text).format(title=title) for number, title in enumerate(SUBJECTS)}


@pytest.mark.parametrize(
    "byline",
    [
        "Por Ing. Agr. Ann Smith",
        "Por el Ing.Agr. M.Sc. Ann Smith",
        "Por Eng.º Agr.º Ann Smith",
        "Von Dipl.-Ing. agr. Ann Smith",
        "Von Prof. Dr. rer. nat. Ann Smith",
        "Scritto da Dott.ssa Ann Smith il 13 maggio 2019",
        "Geplaatst op 13 mei 2019 door Ann Smith",
        "13 May 2019 | News | Ann Smith",
        "Post author: Ann Smith",
        "By Master Gardener Ann Smith",
        "By Ann Smith Extension Specialist",
        "By Ann Smith of Mill Trust",
        "By Ann Smith '21",
    ],
)
def test_a_byline_gives_the_name_alone(read, byline):
    assert read(f"<h1>Drying ash</h1><p>{byline}</p>{TEXT}").authors == ("Ann Smith",)


def test_a_middle_initial_does_not_end_a_name(read):
    assert read(f"<h1>Drying ash</h1><p>By Ann D. Smith</p>{TEXT}").authors == ("Ann D. Smith",)


@pytest.mark.parametrize(
    ("language", "dateline", "published"),
    [
        ("pt", "sex, 05/13/2011 - 16:44", "2011-05-13"),
        ("en", "By Ann Smith on 5/13/19", "2019-05-13"),
        ("en", "13</p><p>May</p><p>2019", "2019-05-13"),
        ("en", "Fact Sheet 7.212, Revised 5/2019", "2019"),
        ("pl", "13 października 2019", "2019-10-13"),
    ],
)
def test_datelines(read, language, dateline, published):
    assert read(f"<html lang={language}><h1>Drying ash</h1><p>{dateline}</p>{TEXT}").published == published


def test_labels_after_the_text_count_unless_they_list_several_works(read):
    row = "<tr><th>Authors</th><td>{}</td></tr><tr><th>Date published</th><td>{}</td></tr>".format
    opening = "<h1>Drying ash</h1>" + "".join(f"<p>Step {number}. {PROSE}</p>" for number in range(10))
    one = read(f"{opening}<table>{row('Ann Smith and Robert Jones', 2019)}</table>")
    assert (one.authors, one.published) == (("Ann Smith", "Robert Jones"), "2019")
    several = read(f"{opening}<table>{row('Ann Smith', 2019)}{row('Robert Jones', 2020)}</table>")
    assert (several.authors, several.published) == ((), "")


def test_teasers_lend_no_author_and_do_not_make_a_post_a_list(read):
    teasers = "".join(
        f"<article><h3><a href='/{number}'>{title}</a></h3><p class=author>Ann Smith</p>"
        f"<a href='/{number}'>Read more</a></article>"
        for number, title in enumerate(SUBJECTS[1:])
    )
    steps = "".join(f"<p>Step {number} is short.</p>" for number in range(8))
    post = read(f"<h1>Drying ash</h1><time>3 May 2019</time>{TEXT}{steps}{teasers}", ROOT + "ash")
    assert (post.authors, post.page_role) == ((), None)


@pytest.mark.parametrize(
    "template",
    [
        "<title>{title} (Mill Trust)</title><h1>{title}</h1>",
        "<title>{title} at Mill Trust</title><h1>{title}</h1>",
        "<title>{title} | Mill Trust: caring for woods</title><h1>{title}</h1>",
        "<title>{title}</title><header><a href='/'>Mill Trust</a></header><h1>{title}</h1>",
        "<h1>{title}</h1><footer>© 2019 Mill Trust, PO Box 12, Leeds</footer>",
        "<h1>{title}</h1><footer>© 2019 Mill Trust, Creative Commons Attribution 3.0</footer>",
        "<h1>{title}</h1><footer><p>© 2019 Mill Trust</p><p>Map data © 2020 Sample Maps</p></footer>",
    ],
)
def test_the_publisher_is_the_name_alone(first_of, template):
    found = first_of(pages(template))
    assert (found.title, found.publisher) == ("Drying ash", "Mill Trust")


def test_a_sites_initials_give_way_to_its_name_in_full(first_of):
    template = "<title>{title} | Mill FRS</title><h1>{title}</h1><footer>Mill Forest Research Station</footer>"
    assert first_of(pages(template)).publisher == "Mill Forest Research Station"


def test_a_marked_heading_outranks_a_window_title_that_is_the_sites(read):
    markup = "<title>Mill Notes</title><h1><a href='/'>Mill Notes</a></h1><h2 itemprop=headline>Drying ash</h2>"
    assert read(markup + TEXT).title == "Drying ash"


def test_a_chapter_takes_its_credits_from_the_copyright_page(first_of):
    found = first_of(
        {
            "ash.html": f"<title>Drying (Kiln Notes)</title>{CONTENTS}<h1>Chapter 2. Drying</h1>{TEXT}",
            "contents.html": "<title>Contents (Kiln Notes)</title><h1>Contents</h1>",
            "rights.html": f"<title>Copyright</title>{CONTENTS}<h1>Copyright</h1><p>by Ann Smith</p>"
            "<p>Copyright © 1999 Sample Press</p>",
        }
    )
    assert (found.part_of.title, found.authors) == ("Kiln Notes", ("Ann Smith",))
    assert (found.published, found.publisher) == ("1999", "Sample Press")


def test_the_authors_institution_outranks_the_books_title_as_publisher(first_of):
    book = pages("<title>{title} - Kiln Notes</title><div class=sphinxsidebar></div><h1>{title}</h1>")
    front = "<title>Kiln Notes</title><div class=sphinxsidebar></div><h1>Kiln Notes</h1><p class=author>Ann Smith</p>"
    found = first_of(book | {"": f"{front}<p>Sample University</p>{TEXT}"})
    assert (found.publisher, found.published, "published" in found.doubtful) == ("Sample University", "", True)


def test_a_site_that_calls_itself_a_manual_is_one_book(first_of):
    assert first_of(pages("<title>{title} - Kiln Manual</title><h1>{title}</h1>")).part_of.title == "Kiln Manual"


@pytest.mark.parametrize(("name", "role"), [("print.html", "contents"), ("blueprint.html", None)])
def test_a_books_printable_copy_is_set_aside(read, name, role):
    markup = f"<title>Drying - Kiln Notes</title><div class=sphinxsidebar></div><h1>Drying</h1>{TEXT}"
    assert read(markup, ROOT + name).page_role == role
