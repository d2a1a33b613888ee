"""A page read with the other pages of its site."""

import json

import pytest

from crawler.reading.document import Document, LargerWork, Source
from crawler.reading.evidence import Evidence
from crawler.reading.file_record import file_evidence, with_hints
from crawler.reading.html.page_record import with_site
from crawler.reading.site_profile import SiteProfile
from crawler.reading.synopsis import own_synopsis, synopsis
from tests.files import PROSE

ROOT = "https://example.org/"
SUBJECTS = ("Drying ash", "Sawing oak", "Felling elm", "Grading pine", "Storing beech")
MENU = "<nav>" + "".join(f"<a href='/{name}/'>{name}</a>" for name in ("news", "shop", "help", "jobs")) + "</nav>"


@pytest.fixture
def site(read):
    """Reads a page for each subject, made from one template, and returns the first with the site's profile."""

    def site(template, first=None, **others):
        markups = {
            f"{number}.html": ((first if number == 1 else None) or template).format(
                title=title, number=number, text=f"<p>{title} takes care. {PROSE}</p>"
            )
            for number, title in enumerate(SUBJECTS, 1)
        }
        markups |= {f"{name}.html": markup for name, markup in others.items()}
        pages = [read(markup, ROOT + name) for name, markup in markups.items()]
        stored = [Evidence.from_json(json.loads(json.dumps(page.evidence.as_json()))) for page in pages]
        profile = SiteProfile(stored)
        return with_site(pages[0], stored[0], profile), profile

    return site


@pytest.mark.parametrize(
    "template",
    [
        "<title>Mill Notes - {title}</title>{text}",
        "<title>{title} | Mill Notes | Good wood for everyone</title>{text}",
        "<title>Mill Notes: {title}</title><h1>Mill Notes</h1>{text}",
        "<title>Mill Notes</title><h1>Mill Notes</h1><h2>Latest</h2><h2>{title}</h2>{text}",
        "<title>Mill Notes</title><center><b>Mill Notes</b></center><font size=5>{title}</font>{text}",
        "<title>{title} | Mill Notes</title><h1>Mill Notes</h1>{text}<h3>Drying ash</h3>",
    ],
)
def test_what_every_page_is_called_is_the_publisher_and_not_the_title(site, template):
    page, _ = site(template)
    assert (page.title, page.publisher) == ("Drying ash", "Mill Notes")


@pytest.mark.parametrize(
    "footer",
    [
        "© 2019–2024 Sample Forest Institute. All rights reserved.",
        "Copyright 2024 by Sample Forest Institute | Privacy",
        "Sample Forest Institute © 2024",
        "©2023 by Sample Forest Institute. Proudly created with Wix.com",
        "A project of the Sample Forest Institute",
    ],
)
def test_the_footer_names_the_publisher_and_does_not_date_the_page(site, footer):
    page, _ = site("<title>{title}</title><h1>{title}</h1>{text}" + f"<footer><p>{footer}</p></footer>")
    assert (page.publisher, page.published, page.authors) == ("Sample Forest Institute", "", ())


def test_the_home_page_names_a_site_that_does_not_name_itself_elsewhere(site):
    page, _ = site("<title>{title}</title>{text}", index=f"<title>Welcome to Mill Notes</title>{MENU}")
    assert (page.publisher, "publisher" in page.doubtful) == ("Mill Notes", True)


def test_a_date_or_an_author_tag_on_every_page_is_only_offered(site):
    page, _ = site("<meta name=author content='Ann Example'><h1>{title}</h1><p>3 May 2021</p>{text}")
    assert (page.authors, page.published) == ((), "")
    assert page.runners_up == {"authors": (("Ann Example",),), "published": ("2021-05-03",)}


@pytest.mark.parametrize(("byline", "authors"), [("Rusty Miller", ("Rusty Miller",)), ("Land Use", ()), ("rm77", ())])
def test_a_byline_must_hold_a_name(site, byline, authors):
    template = "<title>{title} | Mill Notes</title><h1>{title}</h1>{text}"
    assert site(template, template.replace("{text}", f"<p>By {byline}</p>{{text}}"))[0].authors == authors


def test_a_teasers_date_is_not_the_pages(read_page):
    teaser = "<article><h3><a href='/b'>Oak</a></h3><time datetime='2020-01-02'></time></article>"
    assert read_page(text=f"<p>{PROSE}</p>{teaser}").published == ""


def test_the_sites_notice_leaves_the_text_and_the_synopsis(site):
    notice = "The mill is a charity that has served the woods of the valley for many years."
    page, profile = site(f"<main><h1>{{title}}</h1><p>{notice}</p>{{text}}</main>")
    alone = synopsis(page, len)
    assert notice in alone
    assert notice not in own_synopsis(alone, page, profile, len) + profile.own_text(page.text)


@pytest.mark.parametrize(
    ("blurb", "opens"), [("It tells of {title} in a small yard.", True), ("We are a mill in the valley.", False)]
)
def test_only_a_pages_own_blurb_opens_its_synopsis(site, blurb, opens):
    page, profile = site(f"<meta name=description content='{blurb}'><h1>{{title}}</h1>{{text}}")
    assert own_synopsis(synopsis(page, len), page, profile, len).startswith(page.description) == opens


FRONT = "<title>Working Wood</title><h1>Working Wood</h1><p class=author>Ann Example</p><p class=date>3 May 2021</p>"
CHAPTERS = "".join(f"<li><a href='{n}.html'>Chapter {n}: {title}</a></li>" for n, title in enumerate(SUBJECTS, 1))
BOOKS = {
    "bookdown": """<title>Chapter {number} {title} | Working Wood</title><meta name=generator content="bookdown 0.3">
        <div class=book-summary><ul class=summary><li class=chapter><a href=index.html>Preface</a></ul></div>
        <div class=book-header><h1><a href=./>Working Wood</a></h1></div>
        <h1><span class=header-section-number>Chapter {number}</span> {title}</h1>{text}""",
    "mdBook": """<title>{title} - Working Wood</title>
        <ol class=chapter><li class=chapter-item><a href=index.html>Preface</a></ol>
        <div id=menu-bar><h1 class=menu-title>Working Wood</h1></div><main><h1>{title}</h1>{text}</main>""",
    "Sphinx": """<title>{number}. {title} — Working Wood 1.2</title>
        <div class=sphinxsidebar><h1 class=logo><a href=index.html>Working Wood</a></h1></div>
        <h1><span class=section-number>{number}. </span>{title}</h1>{text}""",
    "DocBook": """<title>Chapter {number}. {title}</title><link rel=home href=index.html title="Working Wood">
        <link rel=next href=9.html><h1>Chapter {number}. {title}</h1>{text}""",
    "by hand": "<h2>{number}. {title}</h2>{text}<a href=index.html>Contents</a> <a href=9.html>Next</a>",
    "with a menu": "<title>Chapter {number}: {title}</title>{text}<a href=index.html>Start</a>" + CHAPTERS,
    "with no way back": "<title>Chapter {number}: {title}</title>{text}",
}


@pytest.mark.parametrize("template", BOOKS.values(), ids=BOOKS)
def test_a_chapter_has_its_own_title_and_the_books_authors_and_year(site, template):
    page, _ = site(template, index=FRONT + CHAPTERS)
    assert (page.title, page.authors, page.published) == ("Drying ash", ("Ann Example",), "2021-05-03")
    assert page.part_of == LargerWork("Working Wood", ROOT + "index.html", 1)


def test_a_post_with_links_to_its_neighbours_is_no_chapter(site):
    links = (
        "<link rel=start href=/ title=Notes><link rel=next href=9.html><link rel=alternate type=application/rss+xml>"
    )
    assert site(links + "<title>{number}. {title} | Notes</title>{text}")[0].part_of is None


@pytest.mark.parametrize(("title", "role"), [("People", None), ("References", "reference")])
def test_a_chapter_is_left_out_only_if_it_is_the_books_apparatus(site, title, role):
    assert site(BOOKS["mdBook"], BOOKS["mdBook"].replace("{title}", title))[0].page_role == role


@pytest.mark.parametrize(
    ("page", "role"),
    [
        ({"url": ROOT, "top": MENU}, "home"),
        ({"url": ROOT + "mill/index.html", "top": "<a rel=home href='/mill/'>Mill</a>" + MENU}, "home"),
        ({"url": ROOT + "ash/", "top": "<a class=navbar-brand href='#'>Mill</a>" + MENU}, None),
        ({"url": ROOT}, None),
        ({"title": "Contáctenos"}, "contact"),
        ({"title": "Write to us", "top": "<form><input type=email><textarea></textarea></form>"}, "contact"),
        ({"title": "Ann Example", "url": ROOT + "people/ann"}, "staff"),
        ({"title": "Your data", "url": ROOT + "privacy-policy/"}, "legal"),
        ({"title": "Differential privacy"}, None),
        ({"top": "".join(f"<p>Ash <a href='/{n}'>Read more</a></p>" for n in range(4))}, "contents"),
        ({"text": "".join(f"<p>Example, A. (200{n}). On ash. Sample Letters {n}.</p>" for n in range(9))}, "reference"),
    ],
)
def test_a_page_that_nobody_would_catalogue_has_a_role(read_page, page, role):
    assert read_page(**page).page_role == role


@pytest.mark.parametrize(("linking", "authors"), [("Drying ash in kilns", ("Ann Example",)), ("Our reading list", ())])
def test_a_file_inherits_from_its_landing_page_and_its_site(site, linking, authors):
    _, profile = site("<title>{title} | Mill Notes</title>{text}")
    file = Document(ROOT + "a.pdf", "pdf", "Drying ash in kilns", PROSE)
    page = Document(ROOT + "a", "html", linking, "", authors=("Ann Example",))
    file = with_hints(file, file_evidence(file, Source(b"")), profile, page)
    assert (file.title, file.authors, file.publisher) == ("Drying ash in kilns", authors, "Mill Notes")
    assert "publisher" in file.doubtful


def test_a_books_title_is_not_the_slogan_on_its_first_page(site):
    page, _ = site(BOOKS["bookdown"], index=FRONT + "<h1>Working Wood for the impatient</h1>" + CHAPTERS)
    assert page.part_of.title == "Working Wood"


@pytest.mark.parametrize(
    "imprint",
    [
        "<p>Cite this as:</p><p>Example, A. (2021). Working with Wood. Sample Forest Institute, Utrecht, 90 pages.</p>",
        "<p>Example, Ann. 2021. Working with wood. Report 4. Ogden, UT: Sample Forest Institute. 90 p.</p>",
        "<p>This book was written by Ann Example.</p><p>Published by Sample Forest Institute</p><p>© 2021</p>",
        "<p>© 2021 Sample Forest Institute</p><p>Working with Wood by Ann Example is licensed under CC BY 4.0.</p>",
        "<h2>Authors</h2><p>A. Example is a forester.</p><p>Copyright 2021 Sample Forest Institute</p>",
    ],
)
def test_a_chapter_takes_the_imprint_in_the_text_of_the_front_page(site, imprint):
    front = f"<title>Working with Wood</title><h1>Working with Wood</h1><p>{PROSE}</p>{imprint}{CHAPTERS}"
    page, _ = site(BOOKS["by hand"], index=front)
    assert [name.split()[-1] for name in page.authors] == ["Example"]
    assert (page.published, page.publisher) == ("2021", "Sample Forest Institute")


@pytest.mark.parametrize(
    ("byline", "authors"),
    [
        ("", ("Ann Example", "Bob Sample")),
        ("<p>Edited by: B. Sample</p>", ("Bob Sample",)),
        ("<p>Edited by: Sample B., Example A. and Jones C.D.</p>", ("Bob Sample", "Ann Example", "C.D. Jones")),
    ],
)
def test_a_chapters_byline_outranks_the_books_tag(site, byline, authors):
    tag = "<meta name=author content='Ann Example and Bob Sample'>"
    assert site(tag + BOOKS["bookdown"].replace("{text}", byline + "{text}"))[0].authors == authors


@pytest.mark.parametrize("name", ["{}.html", "{}/"])
def test_a_report_in_one_folder_is_a_work_and_not_the_sites_publisher(read, name):
    names = ("Introduction", "Methods", "Results", "References")
    menu = "<a href=/r4/>Drying Ash in Kilns</a>"
    menu += "".join(f"<a href='/r4/{name.format(each)}'>{each}</a>" for each in names)
    parts = [
        read(f"<title>Drying Ash in Kilns -- {each}</title>{menu}<p>{PROSE}</p>", f"{ROOT}r4/{name.format(each)}")
        for each in names
    ]
    other = read(f"<title>Sawing oak</title><p>{PROSE}</p>", ROOT + "oak.html")
    profile = SiteProfile(page.evidence for page in (*parts, other))
    methods = with_site(parts[1], parts[1].evidence, profile)
    assert (methods.title, methods.part_of) == ("Methods", LargerWork("Drying Ash in Kilns", ROOT + "r4/", 2))
    assert with_site(other, other.evidence, profile).publisher == ""


def test_an_account_that_posts_other_peoples_articles_is_no_author(site):
    post = "<meta name=author content='Bob Sample'><title>{title}</title><h1>{title}</h1>"
    assert site(post + "<p>By Ann Example</p>{text}", post + "{text}")[0].authors == ()


def test_the_page_that_opens_a_group_of_chapters_is_left_out(site):
    assert site(BOOKS["mdBook"], BOOKS["mdBook"].format(title="Part II: Drying", text=""))[0].page_role == "contents"


def test_a_run_of_teasers_is_left_out_unless_it_follows_an_article(read_page):
    teasers = "".join(f"<h4><a href='/{n}'>Ash, week {n}</a></h4><p>{PROSE[:200]}.</p>" for n in range(8))
    assert read_page(text=teasers).page_role == "contents"
    assert read_page(text=f"<p>{PROSE}</p>{teasers}").page_role is None
