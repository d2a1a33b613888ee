"""Who wrote a page, and who is only named on it."""

import pytest

from tests.files import PROSE

TEXT = f"<p>{PROSE}</p>" * 4


def test_a_title_block_gives_the_authors_their_body_and_the_date(read):
    lines = [
        "Kiln Calculator",
        "Technical Documentation",
        "Maria B. Okafor, Project Leader",
        "David Lindqvist",
        "Engineer",
    ]
    block = "<br>".join([*lines, "Sample Forest Service", "December 1999"])
    page = read(f"<title>Kiln documentation, draft</title><center>{block}</center>{TEXT}")
    assert page.authors == ("Maria B. Okafor", "David Lindqvist")
    assert (page.publisher, page.published) == ("Sample Forest Service", "1999-12")


@pytest.mark.parametrize(
    "page",
    [
        {"top": "<p>by Maria Okafor. Originally posted on example.net</p>"},
        {"top": "<p>Originally posted on example.net by Maria Okafor</p>"},
        {"top": "<p>By Maria Okafor, forester and head of the sawmill at Sample University.</p>"},
        {"top": "<p class=author>MARIA OKAFOR\nUniversidade Federal de Exemplo</p>"},
        {"head": "<meta name=author content='Maria Okafor University of Sample'>"},
        {"head": "<meta name=author content='David Lindqvist'>", "top": "<p>Por Maria Okafor</p>"},
        {"head": "<meta name=author content='David Lindqvist'>", "top": "<p>Maria Okafor | 3 May 2021</p>"},
        {"top": "<a rel=author href=/david>David Lindqvist</a><p>Written by Maria Okafor</p>"},
        {"text": TEXT + "<h2><a href='/speakers/maria'>Maria Okafor</a></h2>"},
        {"text": TEXT + "<h2>About the author</h2><p>Maria Okafor has run a sawmill for years.</p>"},
        {"text": TEXT + "<p>Maria Okafor is a forester in the valley.</p>"},
        {"text": TEXT + "<p>Best wishes,</p><p>Maria Okafor</p>"},
    ],
)
def test_the_writer_is_found_wherever_the_page_names_her(read_page, page):
    assert read_page(**page).authors == ("Maria Okafor",)


@pytest.mark.parametrize(
    "byline",
    [
        "By Maria Okafor, Forester, and David Lindqvist, Engineer",
        "Prepared by:<br>Maria Okafor<br>David Lindqvist",
        "Maria Okafor<br>Extension Specialist<br>David Lindqvist<br>Professor",
        "Authors: Okafor, Maria; Lindqvist, David",
    ],
)
def test_the_second_author_is_not_lost(read_page, byline):
    assert read_page(f"<p>{byline}</p>").authors == ("Maria Okafor", "David Lindqvist")


@pytest.mark.parametrize("page", [{"top": "<p>Spring 2012</p>"}, {"text": TEXT + "<p>Revised 6/2012</p>"}])
def test_a_rough_date_gives_the_year(read_page, page):
    assert read_page(**page).published == "2012"


@pytest.mark.parametrize(
    "page",
    [
        {"top": "<p class=author>VILLA ZUMAYA (Agencia) | 5 May 2021</p>"},
        {"top": "<p>Contact:</p><p>Maria Okafor</p><p>Sample Forest Service</p>"},
        {"text": TEXT + "<p>Maria Okafor</p><p>Phone 555 0100</p>"},
        {"text": TEXT + "<div class=quote>“Ash dries fast.”<div class=quote-author>Maria Okafor</div></div>"},
    ],
)
def test_a_place_a_contact_or_someone_quoted_is_no_author(read_page, page):
    assert read_page(**page).authors == ()


def test_an_article_in_a_layout_table_keeps_its_paragraphs(read):
    paragraphs = "".join(f"<p>Week {number}. {PROSE}</p>" for number in range(6))
    page = read(f"<title>Ash</title><table><tr><td><a href=/>Home</a></td><td>{paragraphs}</td></tr></table>")
    assert f"Week 3. {PROSE}" in page.text.split("\n")
