import pytest

from tests.files import PROSE, SLIDE, Text, office, pdf


def linked(kind):
    return f'<script type="application/ld+json">{{"@type": "{kind}"}}</script>'


@pytest.mark.parametrize(
    ("page", "kind"),
    [
        ({}, "web article"),
        ({"head": '<meta name="citation_journal_title" content="Sample Letters">'}, "journal article"),
        ({"head": '<meta name="citation_conference_title" content="Wood 2021">'}, "conference paper"),
        ({"head": '<meta name="DC.type" content="Doctoral thesis">'}, "thesis"),
        ({"head": linked("NewsArticle")}, "newspaper"),
        ({"head": linked("NewsArticle") + '<meta property="og:site_name" content="Mill Magazine">'}, "magazine"),
        ({"head": linked("Dataset")}, "data set"),
        ({"top": "<video src=a.mp4></video>"}, "video"),
        ({"top": "<video src=a.mp4></video>", "title": "Webinar: drying ash"}, "webinar or seminar"),
        ({"title": "Ash borer fact sheet"}, "fact sheet"),
    ],
)
def test_a_page_is_typed_by_what_it_declares_and_shows(read_page, page, kind):
    assert read_page(**page).type == kind


@pytest.mark.parametrize(
    ("line", "kind"),
    [
        ("Sample County Council", "report"),
        ("A thesis submitted for the degree of Master of Science", "thesis"),
        ("Proceedings of the 9th Wood Symposium", "conference paper"),
        ("Second edition\nISBN 978-0-00-000000-2", "book or chapter"),
        ("Fact Sheet 12", "fact sheet"),
    ],
)
def test_a_pdf_is_typed_by_its_cover(read, line, kind):
    cover = [Text("Drying Ash Boards", 24), Text(line, 12, top=400)]
    assert read(pdf(cover, [Text("Abstract", 12, bold=True), Text(PROSE)])).type == kind


def test_a_pdf_of_wide_sparse_pages_is_a_presentation(read):
    assert read(pdf([Text("Drying Ash Boards", 30)], [Text("Stack it flat", 24)], size=SLIDE)).type == "presentation"


@pytest.mark.parametrize(
    ("name", "kind"), [("pptx", "presentation"), ("ods", "data set"), ("epub", "book or chapter"), ("docx", "other")]
)
def test_with_no_other_sign_the_format_decides(read, name, kind):
    assert read(office(name, ["Drying Ash Boards", PROSE])).type == kind
