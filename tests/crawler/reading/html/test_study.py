import json

import pytest

from tests.files import PROSE


def metas(**values):
    return "".join(f'<meta name="{name.replace("__", ":")}" content="{value}">' for name, value in values.items())


@pytest.mark.parametrize(
    "markup",
    [
        "<title>Drying ash boards | Mill News</title>",
        "<title>Mill News: Drying ash boards</title>" + metas(og__site_name="Mill News"),
        "<title>Drying ash boards — Kiln 3.1 documentation</title><h1>Drying ash boards<a class=headerlink>¶</a></h1>",
        "<title>5. Drying ash boards</title><h1><span class=section-number>5. </span>Drying ash boards</h1>",
        "<title>Drying ash boards</title><h1><span>Drying ash boards</span> <small>All you need</small></h1>",
        "<title>Untitled</title><h1>Drying ash boards</h1>",
    ],
)
def test_the_title_is_the_works_own(read, markup):
    assert read(f"{markup}<p>{PROSE}</p>").title == "Drying ash boards"


def test_citation_tags_give_the_whole_bibliography(read_page):
    page = read_page(
        head=metas(citation_title="Ash", citation_author="Example, Ann", citation_date="2021/08/31")
        + metas(citation_author="Sample, Ben", citation_doi="doi:10.1234/AB.5", citation_abstract=PROSE)
        + metas(citation_journal_title="Sample Letters", citation_keywords="ash; kiln", citation_pdf_url="/a.pdf")
    )
    assert (page.title, page.authors, page.published) == ("Ash", ("Ann Example", "Ben Sample"), "2021-08-31")
    assert (page.doi, page.abstract, page.publisher) == ("10.1234/ab.5", PROSE, "Sample Letters")
    assert (page.author_keywords, page.pdf_url) == (("ash", "kiln"), "https://example.org/a.pdf")


def test_json_ld_may_name_its_author_by_reference(read_page):
    article = {"@type": "Article", "author": {"@id": "#a"}, "datePublished": "2021-08-31T10:00:00Z"}
    graph = json.dumps({"@graph": [article, {"@id": "#a", "name": "Ann Example"}]})
    page = read_page(head=f'<script type="application/ld+json">{graph}</script>')
    assert (page.authors, page.published) == (("Ann Example",), "2021-08-31")


@pytest.mark.parametrize(
    "page",
    [
        {"head": metas(**{"DCTERMS.creator": "Ann Example"})},
        {"top": "<p>By Ann Example | 31 August 2021</p>"},
        {"top": "<p>Author: Ann Example (ann at example.org)</p><p id=set_authorizer>Not a name</p>"},
        {"top": "<p>31.08.2021 - Ann Example</p>"},
        {"top": "<a rel=author>Ann Example</a>", "head": metas(author="Mill News", og__site_name="Mill News")},
        {"top": "<a rel=author>Ann Example</a>", "head": metas(author="ann")},
        {"top": "<aside><a rel=author>Ben Sample</a></aside><p class=byline>Ann Example</p>"},
    ],
)
def test_the_writer_is_found(read_page, page):
    assert read_page(**page).authors == ("Ann Example",)


@pytest.mark.parametrize(
    ("page", "date"),
    [
        ({"top": "<p>Posted on August 31st, 2021</p>"}, "2021-08-31"),
        ({"url": "https://example.org/2021/08/31/ash"}, "2021-08-31"),
        ({"top": "<p>August 31, 2021</p>", "head": metas(article__published_time="2021-09-01T02:00Z")}, "2021-08-31"),
        ({"top": "<p>03/05/2021</p>", "language": "en-GB"}, "2021-05-03"),
        ({"top": "<p>03/05/2021</p>"}, "2021"),
        ({"top": "<p>3.5.21</p>", "language": "de"}, "2021-05-03"),
        ({"top": "<p>Born 9 October 1999</p>"}, ""),
    ],
)
def test_the_date_is_the_pages_own_and_no_more_exact_than_is_known(read_page, page, date):
    assert read_page(**page).published == date


def test_the_text_outweighs_a_templates_language(read_page):
    text = "<p>Die Stadt fällt jedes Jahr viele Bäume, und das meiste Holz wird nicht genutzt, sondern verbrannt.</p>"
    text += "<p>Mit einem mobilen Sägewerk lassen sich aus den besten Stämmen Bretter für die Werkstätten machen.</p>"
    assert read_page(text=text).language == "de"


def each(template, count=8):
    return "".join(template.format(number) for number in range(count))


@pytest.mark.parametrize(
    "page",
    [
        {"text": each("<li><a href='/{0}'>Drying schedule {0}</a></li>")},
        {"text": each("<div><h2><a href='/{0}'>Ash {0}</a></h2><p>A few words on how this board was dried.</p></div>")},
        {"top": "<div class=toctree-wrapper>" + each("<a href='/{0}'>Drying schedule {0}</a>") + "</div>"},
        {"top": "<a href='/1'>Ash</a>", "url": "https://example.org/tag/ash/"},
        {"top": "<a href='/1'>Ash</a>", "title": "Search results for ash"},
    ],
)
def test_an_index_is_no_resource_and_still_gives_its_links(read_page, page):
    index = read_page(**page)
    assert index.is_index
    assert index.not_a_resource
    assert "https://example.org/1" in [link.url for link in index.links]


def test_an_article_with_many_links_is_no_index(read_page):
    assert not read_page(text=f"<p>{PROSE}</p>" * 5 + each("<li><a href='/{0}'>Schedule {0}</a></li>", 30)).is_index


@pytest.mark.parametrize(
    ("window", "publisher"),
    [
        ("Drying ash boards — Kiln 3.1 documentation", "Kiln documentation"),
        ("Drying ash boards | Mill News", "Mill News"),
        ("3. Drying ash boards | Mill News", "Mill News"),
        ("Drying ash boards - what nobody tells you", ""),
        ("Drying ash boards", ""),
    ],
)
def test_a_site_that_declares_no_name_is_named_by_the_end_of_the_window_title(read, window, publisher):
    assert read(f"<title>{window}</title><h1>Drying ash boards</h1><p>{PROSE}</p>").publisher == publisher
