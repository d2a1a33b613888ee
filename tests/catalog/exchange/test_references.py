"""BibTeX, RIS and CSL-JSON as other programs write them."""

import json

import pytest

from catalog.exchange.citation import CitedAs, citation_of
from catalog.exchange.rows import BadFile
from catalog.record import as_record
from tests.catalog.exchange.bringing import entries, load, xlsx

PAPER = "@inproceedings{a, crossref = {Conf}, title = {Oak}, url = {example.org/a}, pages = {1--9}}\n"
PROCEEDINGS = '@string{k = "Kilns"}\n@proceedings{conf, title = k # " 21", year = 2021, publisher = {Press}}\n'


@pytest.mark.parametrize("text", [PAPER + PROCEEDINGS, PROCEEDINGS + PAPER])
def test_an_entry_inherits_from_a_parent_before_or_after_it(text):
    assert [entry.details for entry in entries(text)] == [
        {"title": "Oak", "publisher": "Kilns 21", "published": "2021", "type": "conference paper", "pages": "1-9"}
    ]


def test_a_chapter_becomes_a_part_of_its_parent_and_keeps_its_own_address_and_date():
    chapter, book = entries(
        "@incollection{a, crossref = {b}, title = {Oak}, doi = {10.1000/a}, year = 2019}\n"
        "@book{b, title = {Kilns}, url = {example.org/b}, date = {2021-08}, xdata = {press, who}}\n"
        "@xdata{press, publisher = {Press}}\n@xdata{who, author = {King, Jr., Al}}"
    )
    assert (chapter.urls, book.urls) == (["https://doi.org/10.1000/a"], ["https://example.org/b"])
    assert (chapter.part_of["part_of_title"], chapter.part_of["part_of_url"]) == ("Kilns", "https://example.org/b")
    assert [chapter.details[name] for name in ("published", "publisher", "authors")] == [
        "2019",
        "Press",
        ["King, Al, Jr."],
    ]


@pytest.mark.parametrize(
    "text",
    [
        "@incollection{a, booktitle = {Kilns}, publisher = {Press}, url = {example.org}}",
        "TY  - CHAP\nT2  - Kilns\nPB  - Press\nUR  - example.org\nER  - ",
        "Item Type,Publication Title,Publisher,Url\nbookSection,Kilns,Press,example.org",
    ],
)
def test_a_chapter_keeps_its_publisher_and_its_book_even_if_that_has_no_address(topic, text):
    assert load(topic, text).problems() == []
    cited = citation_of(as_record(topic.resources.get()))
    assert (cited.kind, cited.container, cited.publisher) == (CitedAs.CHAPTER, "Kilns", "Press")


def test_a_missing_parent_is_named_and_a_circle_of_parents_ends(topic):
    entry = "@misc{%s, crossref = {%s}, url = {example.org/%s}}\n"
    report = load(topic, entry % ("a", "b", "a") + entry % ("b", "a", "b") + entry % ("c", "lost", "c"))
    assert (report.added, report.problems()) == (
        3,
        ["Line 3: Nothing was inherited from “lost”, which is not in the file."],
    )


@pytest.mark.parametrize("end", ["ER  - \n", ""])
def test_ris_tags_may_come_in_any_order(end):
    record = "DB  - Search\nAB  - Its, title, address\nTI  - Oak {0}\nTY  - JOUR\nUR  - example.org/{0}\n" + end
    found = entries(record.format(1) + record.format(2))
    assert [(entry.details["title"], entry.urls[0][-1]) for entry in found] == [("Oak 1", "1"), ("Oak 2", "2")]


def test_ris_gives_proceedings_pages_and_endnotes_organisations():
    (entry,) = entries("TY  - CONF\nAU  - Works,, LLC\nC3  - Kilns 21\nSP  - 1\nEP  - 9\nVL  - 4\nUR  - a.org\nER  - ")
    assert [entry.details[name] for name in ("publisher", "pages", "volume")] == ["Kilns 21", "1-9", "4"]
    assert entry.corporate_authors == ["Works, LLC"]


def test_csl_json_from_another_program_loads_and_its_bad_items_are_listed(topic):
    names = [{"family": "Dijk", "given": "Piet", "dropping-particle": "van"}, {"literal": "Land and Water"}]
    good = {"type": "article-journal", "title": ["Oak"], "DOI": "10.1000/a", "author": names, "volume": 4}
    items = [good | {"issued": {"date-parts": [[2021.0, "8"]]}}, 7, {"URL": "a.org", "author": "Ann"}]
    report = load(topic, "[\n" + ",\n".join(map(json.dumps, items)) + ',\n{"URL": ', "library.json")
    assert [row.line for row in report.bad_rows] == [3, 4, 5]
    assert topic.resources.values_list("title", "authors", "corporate_authors", "published", "volume").get() == (
        *("Oak", ["van Dijk, Piet", "Land and Water"], ["Land and Water"], "2021-08", "4"),
    )


@pytest.mark.parametrize(
    ("content", "name"),
    [
        *((text, "a.txt") for text in ("", "\ufeff \n", "url,title\n,\n", '@string{a = "b"}', "[]", "<DL><p></DL>")),
        ("\n", "a.jsonl"),
        (xlsx(Sheet=[]), "a.xlsx"),
    ],
    ids=lambda value: value[:8],
)
def test_a_file_with_nothing_in_it_is_an_error(content, name):
    with pytest.raises(BadFile, match="holds no resources"):
        entries(content, name)
