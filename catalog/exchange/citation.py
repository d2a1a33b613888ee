"""A work as it is cited. RIS, BibTeX, CSL-JSON, Dublin Core and the resource's page are all made from this."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from canon.authors import Author, parse_author
from canon.publications import PublicationType as Type


class CitedAs(StrEnum):
    """The kinds of work that citation styles tell apart, by their names in CSL."""

    WEB_PAGE = "webpage"
    JOURNAL_ARTICLE = "article-journal"
    MAGAZINE_ARTICLE = "article-magazine"
    NEWSPAPER_ARTICLE = "article-newspaper"
    CONFERENCE_PAPER = "paper-conference"
    BOOK = "book"
    CHAPTER = "chapter"
    REPORT = "report"
    THESIS = "thesis"
    TALK = "speech"
    VIDEO = "motion_picture"
    DATA_SET = "dataset"


ARTICLES = (CitedAs.JOURNAL_ARTICLE, CitedAs.MAGAZINE_ARTICLE, CitedAs.NEWSPAPER_ARTICLE)

_KINDS: dict[str, CitedAs] = {
    Type.JOURNAL_ARTICLE: CitedAs.JOURNAL_ARTICLE,
    Type.MAGAZINE: CitedAs.MAGAZINE_ARTICLE,
    Type.NEWSPAPER: CitedAs.NEWSPAPER_ARTICLE,
    Type.CONFERENCE_PAPER: CitedAs.CONFERENCE_PAPER,
    Type.BOOK: CitedAs.BOOK,
    Type.THESIS: CitedAs.THESIS,
    Type.VIDEO: CitedAs.VIDEO,
    Type.DATA_SET: CitedAs.DATA_SET,
    **dict.fromkeys([Type.REPORT, Type.GUIDE, Type.FACT_SHEET], CitedAs.REPORT),
    **dict.fromkeys([Type.PRESENTATION, Type.POSTER, Type.WEBINAR], CitedAs.TALK),
}
GENRES: dict[str, str] = {
    Type.GUIDE: "Guide",
    Type.FACT_SHEET: "Fact sheet",
    Type.POSTER: "Poster",
    Type.WEBINAR: "Webinar",
}
_MADE_OF_CHAPTERS = (CitedAs.BOOK, CitedAs.REPORT, CitedAs.THESIS, CitedAs.WEB_PAGE)
_PAGE_RANGE = re.compile(r"(\w+) ?[-‐–—]+ ?(\w+)")


@dataclass(frozen=True, slots=True)
class Citation:
    kind: CitedAs
    genre: str  # what it is, where the kind is too broad: "Poster"
    title: str
    authors: tuple[Author, ...]
    date: str  # 2021, 2021-08 or 2021-08-31
    container: str  # the journal, book, proceedings or site that it is in
    publisher: str
    volume: str
    issue: str
    first_page: str  # or all the pages as they were written, if they are not one range
    last_page: str
    doi: str
    url: str
    language: str
    abstract: str
    keywords: tuple[str, ...]

    def pages(self, dash: str = "-") -> str:
        return dash.join(filter(None, [self.first_page, self.last_page]))

    @property
    def source(self) -> str:
        """Where it appeared, such as "Journal of Wood, 12(3), 45–67" or "The Kiln Book, pp. 45–67"."""
        pages = self.pages("–")
        if self.kind in ARTICLES:
            parts = [self.volume + (self.issue and f"({self.issue})"), pages]
        else:
            unit = "p." if pages.isalnum() else "pp."
            parts = [
                self.volume and f"vol. {self.volume}",
                self.issue and f"no. {self.issue}",
                pages and f"{unit} {pages}",
            ]
        return ", ".join(filter(None, [self.container, *parts]))


def citation_of(record: Mapping[str, Any]) -> Citation:
    """Any field may be missing from the record."""

    def text(name: str) -> str:
        return one_line(record.get(name) or "")

    work = one_line((record.get("part_of") or {}).get("title") or "")
    kind = _KINDS.get(text("type"), CitedAs.WEB_PAGE)
    if work and kind in _MADE_OF_CHAPTERS:
        kind = CitedAs.CHAPTER
    container, publisher = _container_and_publisher(kind, work, text("publisher"))
    organisations = set(record.get("corporate_authors") or ())
    pages = _PAGE_RANGE.fullmatch(text("pages"))
    return Citation(
        kind=kind,
        genre="" if kind is CitedAs.CHAPTER else GENRES.get(text("type"), ""),
        title=text("title"),
        authors=tuple(
            parse_author(name, name in organisations) for name in record.get("authors") or () if name.strip()
        ),
        date=text("published"),
        container=container,
        publisher=publisher,
        volume=text("volume"),
        issue=text("issue"),
        first_page=pages[1] if pages else text("pages"),
        last_page=pages[2] if pages else "",
        doi=text("doi"),
        url=text("url"),
        language=text("language"),
        abstract=text("synopsis"),
        keywords=tuple(filter(None, map(one_line, record.get("author_keywords") or ()))),
    )


def one_line(text: str) -> str:
    return " ".join(text.split())


def without_separators(name: str) -> str:
    """An organisation's name for Zotero, which takes whatever follows a comma for a given name."""
    return one_line(re.sub("[,;]", " ", name))


def _container_and_publisher(kind: CitedAs, work: str, named: str) -> tuple[str, str]:
    """A record has one field for its publisher or journal, and the kind of work says which that is."""
    if kind in ARTICLES:
        return named or work, ""
    if kind is CitedAs.WEB_PAGE:
        return named, named
    if kind is CitedAs.CONFERENCE_PAPER and work in ("", named):
        return named, ""
    return work, named
