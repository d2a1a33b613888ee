"""Other people's programs read our exports."""

import json
from urllib.parse import parse_qsl

import citeproc
import pybtex.database
import pytest
import rispy
from citeproc.source.json import CiteProcJSON

from catalog.exchange.formats import FORMATS
from catalog.views.citations import citation, citation_tags, coins
from tests.catalog.exchange.bringing import entries, exported, load
from tests.catalog.publishing import body, part_of, publish
from tests.factories import make_topic

PEOPLE = ["Jane Q. Doe", "Pieter van der Berg", "Martin Luther King, Jr."]
ORGANISATIONS = ["USDA Forest Service", "Ministry of Land, Water and Forests", "John Deere"]
BOOK = "https://press.example/kilns/"


@pytest.fixture
def chapter(topic):
    """Only one of its organisations is marked as one."""
    details = {"type": "book or chapter", "publisher": "Oak Press", "published": "2021-08", "pages": "45–67"}
    names = {"authors": PEOPLE + ORGANISATIONS, "corporate_authors": ["John Deere"]}
    return publish(topic, "Solar kilns", url=BOOK + "3", keywords={"kiln": 1}, **details, **names, **part_of(BOOK))


def bibtex_entry(topic):
    (entry,) = pybtex.database.parse_string(exported(topic, "bibtex"), "bibtex").entries.values()
    return entry


def test_pybtex_reads_a_chapter_and_its_authors(topic, chapter):
    entry = bibtex_entry(topic)
    parts = ("first", "middle", "prelast", "last", "lineage")
    assert [[" ".join(person.get_part(part)) for part in parts] for person in entry.persons["author"]] == [
        ["Jane", "Q.", "", "Doe", ""],
        ["Pieter", "", "van der", "Berg", ""],
        ["Martin", "Luther", "", "King", "Jr."],
        *(["", "", "", f"{{{name}}}", ""] for name in ORGANISATIONS),
    ]
    assert [entry.fields[name] for name in ("booktitle", "publisher", "pages")] == [
        "The Kiln Book",
        "Oak Press",
        "45--67",
    ]


def test_rispy_reads_a_chapter_and_its_authors(topic, chapter):
    (entry,) = rispy.loads(exported(topic, "ris"))
    assert entry["authors"] == [
        *("Doe, Jane Q.", "van der Berg, Pieter", "King, Martin Luther, Jr."),
        *("USDA Forest Service,", "Ministry of Land Water and Forests,", "John Deere,"),
    ]
    names = ("type_of_reference", "secondary_title", "publisher", "start_page", "end_page")
    assert [entry[name] for name in names] == ["CHAP", "The Kiln Book", "Oak Press", "45", "67"]


@pytest.mark.filterwarnings("ignore:The following arguments for Reference are unsupported. custom")
def test_citeproc_cites_a_chapter_and_its_authors(client, topic, chapter):
    items = json.loads(body(client.get(f"/topics/wood/resources/{chapter.pk}/citation.json")))
    source = CiteProcJSON(items)
    assert [dict(name) for name in source["doe2021solar"]["author"]] == [
        {"family": "Doe", "given": "Jane Q."},
        {"family": "Berg", "given": "Pieter", "non-dropping-particle": "van der"},
        {"family": "King", "given": "Martin Luther", "suffix": "Jr."},
        *({"literal": name} for name in ORGANISATIONS),
    ]
    style = citeproc.CitationStylesStyle("harvard-cite-them-right", validate=False)
    works = citeproc.CitationStylesBibliography(style, source, citeproc.formatter.plain)
    works.register(citeproc.Citation([citeproc.CitationItem("doe2021solar")]))
    printed = str(works.bibliography()[0])
    for part in ("Doe, J.Q.", "The Kiln Book", "Oak Press", "45–67"):
        assert part in printed


def test_the_page_cites_a_chapter_and_tags_its_authors(chapter):
    assert citation(chapter) == (
        "Doe, Jane Q.; van der Berg, Pieter; King, Martin Luther, Jr.; USDA Forest Service; Ministry of Land, Water "
        f"and Forests & John Deere (2021). Solar kilns. In The Kiln Book, pp. 45–67. Oak Press. {BOOK}3"
    )
    tags = citation_tags(chapter)
    names = [
        *("Doe, Jane Q.", "van der Berg, Pieter", "King Jr., Martin Luther"),
        *("USDA Forest Service,", "Ministry of Land Water and Forests,", "John Deere,"),
    ]
    assert [content for name, content in tags if name == "citation_author"] == names
    assert [value for key, value in parse_qsl(coins(chapter)) if key == "rft.au"] == names
    assert {("citation_book_title", "The Kiln Book"), ("citation_publisher", "Oak Press")} <= set(tags)


def test_a_lone_author_with_spaces_on_both_sides_of_the_comma_is_not_tagged_as_two(topic):
    assert ("citation_author", "van Dijk, Jan Pieter;") in citation_tags(
        publish(topic, authors=["Jan Pieter van Dijk"])
    )


@pytest.mark.parametrize(
    ("kind", "ris", "bibtex", "csl", "tagged"),
    [
        ("", "ELEC secondary_title", "misc howpublished", "webpage container-title", "webpage citation_publisher"),
        ("book or chapter", "BOOK publisher", "book publisher", "book publisher", "book citation_publisher"),
        (
            *("journal article", "JOUR secondary_title", "article journal", "article-journal container-title"),
            "journalArticle citation_journal_title",
        ),
        (
            *("magazine", "MGZN secondary_title", "article journal", "article-magazine container-title"),
            "magazineArticle prism.publicationName",
        ),
        (
            *("conference paper", "CPAPER custom3", "inproceedings booktitle", "paper-conference container-title"),
            "conferencePaper citation_conference_title",
        ),
        (
            *("fact sheet", "RPRT publisher", "techreport institution", "report publisher"),
            "report citation_technical_report_institution",
        ),
        (
            "thesis",
            "THES publisher",
            "phdthesis school",
            "thesis publisher",
            "thesis citation_dissertation_institution",
        ),
    ],
)
def test_each_type_has_its_publisher_where_each_format_expects_it(topic, kind, ris, bibtex, csl, tagged):
    tags = dict(citation_tags(publish(topic, type=kind, publisher="Oak")))
    (record,), entry = rispy.loads(exported(topic, "ris")), bibtex_entry(topic)
    (item,) = json.loads(exported(topic, "csl-json"))
    for expected, found, fields in [
        (ris, record["type_of_reference"], record),
        (bibtex, entry.type, entry.fields),
        (csl, item["type"], item),
        (tagged, tags["z:itemType"], tags),
    ]:
        type_name, field = expected.split()
        assert (found, fields[field]) == (type_name, "Oak")


def test_an_article_has_its_volume_issue_and_pages_everywhere(topic):
    article = publish(topic, type="journal article", publisher="Wood", volume="12", issue="3", pages="45-67")
    (record,), entry = rispy.loads(exported(topic, "ris")), bibtex_entry(topic)
    (item,) = json.loads(exported(topic, "csl-json"))
    assert [record[name] for name in ("volume", "number", "start_page", "end_page")] == ["12", "3", "45", "67"]
    assert [entry.fields[name] for name in ("volume", "number", "pages")] == ["12", "3", "45--67"]
    assert [item[name] for name in ("volume", "issue", "page")] == ["12", "3", "45-67"]
    assert "Wood, 12(3), 45–67. " in citation(article)
    assert {("citation_volume", "12"), ("citation_lastpage", "67")} <= set(citation_tags(article))


@pytest.mark.parametrize("name", FORMATS)
def test_names_load_again_as_they_were_written(topic, chapter, name):
    copy = make_topic("copy")
    assert load(copy, exported(topic, name), f"file.{FORMATS[name].extension}").problems() == []
    assert exported(copy) == exported(topic)


def test_a_person_whom_release_1_0_wrote_in_braces_is_no_organisation():
    (entry,) = entries("@misc{a, author = {{King, Martin, Jr.} and {Land and Water}}, url = {example.org}}")
    assert entry.corporate_authors == ["Land and Water"]
