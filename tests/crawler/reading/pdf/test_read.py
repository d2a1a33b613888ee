import pytest

from crawler.reading.document import PageLink
from tests.files import PROSE, Text, long_pdf, pdf

TITLE = "Losses in Sawing and Drying Street Trees in Three Northern Towns"
BODY = " ".join(["The yard was measured again in the spring, and the boards were weighed one at a time."] * 8)
AUTHORS = ("Ann B. Example", "Ben Sample")
HEAD = [
    Text("Sample Letters 12 (2021) 33-41", 8, top=30),
    Text("Research Article", 20, top=70),
    Text(TITLE, 18, bold=True),
    Text("Ann B. Example^1,*^ and Ben Sample^2^", 12),
    Text("^1^Department of Forestry, Sample University, New York", 8),
]
REST = [Text("1. Introduction", 12, bold=True), Text(BODY), Text("https://doi.org/10.1234/AB.5", 8, top=800)]


@pytest.mark.parametrize(
    "abstract",
    [[Text("Abstract", 11, bold=True), Text(PROSE, 9)], [Text(f"Abstract: {PROSE}", 9)], [Text(PROSE, 9, bold=True)]],
    ids=["headed", "run in", "unlabelled"],
)
def test_a_paper_is_read_from_its_layout(read, abstract):
    page = [*HEAD, *abstract, Text("Keywords: ash; kiln drying", 9), *REST]
    paper = read(pdf(page, Title="Microsoft Word - final2.doc", Author="typist"))
    assert (paper.title, paper.authors, paper.abstract) == (TITLE, AUTHORS, PROSE)
    assert (paper.doi, paper.publisher, paper.published) == ("10.1234/ab.5", "Sample Letters", "2021")
    assert (paper.author_keywords, paper.language, paper.type) == (("ash", "kiln drying"), "en", "journal article")


def test_authors_may_be_listed_down_the_margin(read):
    margin = Text("Ann B. Example^1^\nBen Sample^2^", 11, top=150, width=130)
    page = [Text(TITLE, 18), margin, Text(f"Abstract: {PROSE} {BODY}", 9, left=220, top=148, width=320)]
    assert read(pdf(page)).authors == AUTHORS


def test_the_publishers_metadata_supplies_authors_that_the_layout_hides(read):
    names = "".join(f"<li>{name}</li>" for name in AUTHORS)
    fields = f"<title>{TITLE}</title><creator>{names}</creator>"
    packet = f'%<x:xmpmeta xmlns:x="adobe:ns:meta/"><Description>{fields}</Description></x:xmpmeta>\n'
    page = [Text(TITLE, 18), Text("Ann B. Example", 12), Text(BODY), Text("With thanks to Ben Sample.")]
    assert read(pdf(page, Title=TITLE) + packet.encode()).authors == AUTHORS


@pytest.mark.parametrize(
    ("credit", "authors"),
    [([Text("Prepared by", 11, top=450), Text(" and ".join(AUTHORS), 13)], AUTHORS), ([], ())],
)
def test_a_report_is_read_from_its_cover(read, credit, authors):
    cover = [Text("Sample Forest Service", 26), Text(TITLE, 22, top=250), *credit, Text("March 2019", 12, top=700)]
    report = read(pdf(cover, [Text(BODY)], CreationDate="D:20230101"))
    assert (report.title, report.authors, report.published) == (TITLE, authors, "2019-03")
    assert (report.publisher, report.type) == ("Sample Forest Service", "report")


def test_a_thesis_may_be_set_in_one_size_and_repeat_its_title_over_the_abstract(read):
    cover = [TITLE.upper(), "A Thesis Submitted to the Graduate Faculty", "By", "Ann Example"]
    inner = ["ABSTRACT", f"{TITLE.upper()}\nAnn Example, Sample University, 2019", PROSE]
    thesis = read(pdf(*([Text(text, 12, top=100 + 70 * n) for n, text in enumerate(page)] for page in (cover, inner))))
    assert (thesis.title, thesis.authors, thesis.abstract) == (TITLE, ("Ann Example",), PROSE)


def test_broken_words_and_ligatures_are_mended(read):
    lines = (
        "A kiln-dried board is most e\x1ecient to make at a portable saw-\nmill, and it is always sold as kiln-\ndried."
    )
    assert read(pdf([Text(lines)])).text == (
        "A kiln-dried board is most efficient to make at a portable sawmill, and it is always sold as kiln-dried."
    )


def test_running_heads_are_left_out(read):
    text = read(long_pdf(5)).text
    assert "Street trees 3" not in text
    assert text.count("portable sawmill") >= 40


def test_links_are_found_with_their_text(read):
    page = [Text(PROSE), Text("Mill survey", link="https://example.org/mill")]
    assert read(pdf(page)).links == (PageLink("https://example.org/mill", "Mill survey"),)


def test_a_doi_that_is_cut_short_is_not_taken_for_the_works_own(read):
    page = [*HEAD, Text("Cite as doi:10.1234/journal.ash"), Text(BODY), Text("doi:10.1234/journal.ash.0115", top=800)]
    assert read(pdf(page)).doi == "10.1234/journal.ash.0115"
