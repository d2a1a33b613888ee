"""What is kept of a document so that its record can be chosen again, once its site is better known."""

import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from enum import StrEnum
from typing import Any, Self

from canon.publications import PageRole
from crawler.reading.candidates import Candidates, FieldCandidate

_INDEX_FILE = re.compile(r"(?<=/)(?:index|default)(?:\.[a-z]{2})?\.(?:s?html?|php|aspx?|cfm|jsp)$", re.IGNORECASE)


class PageSign(StrEnum):
    """Where on a page a candidate was seen. The site's other pages bear on each kind in its own way."""

    CITATION = "citation tags"
    LINKED_DATA = "JSON-LD"
    META_TAG = "meta tag"
    BYLINE = "byline"
    TITLE_BLOCK = "title block"
    IMPRINT = "imprint or suggested citation"
    LABEL = "label in the text"
    SIGN_OFF = "end of the text"
    AUTHOR_BOX = "author box"
    DATELINE = "dateline"
    LOOSE_DATE = "date near the title"
    CHANGE = "date of the last change"
    ADDRESS = "address"
    COPYRIGHT = "copyright line"
    WINDOW = "window title"
    HEADING = "heading"
    MASTHEAD = "masthead"
    MARGIN = "header or footer"
    SITE = "the site's other pages"
    HOME = "the site's home page"
    WORK = "the larger work"
    LINK = "the link that led to it"
    FILE = "the file itself"


DECLARED_SIGNS = (PageSign.CITATION, PageSign.META_TAG, PageSign.LINKED_DATA)


@dataclass(frozen=True, slots=True)
class TitleEvidence:
    cited: str = ""
    window: str = ""
    shared: tuple[str, ...] = ()  # for social media and search engines
    main: tuple[str, ...] = ()  # first-level headings
    inner: tuple[str, ...] = ()  # their parts, such as a heading less its subtitle
    lesser: tuple[str, ...] = ()  # other headings
    makeshift: tuple[str, ...] = ()  # lines that may stand in for headings
    number: str = ""  # that the page marks as the number of its first heading
    is_paged: bool = False  # it is one page of a longer article
    site_keys: tuple[str, ...] = ()  # what the page and its address call the site, squeezed


@dataclass(frozen=True, slots=True)
class BookEvidence:
    """What a page says about the book or manual that it belongs to."""

    front: str  # the address of the first page, which may be this one
    title: str = ""
    position: int = 0


@dataclass(frozen=True, slots=True)
class Evidence:
    url: str
    home: str  # the address of the site's home page, which may lie in a folder
    candidates: Candidates = field(default_factory=dict)
    titles: TitleEvidence | None = None  # only a web page has these
    book: BookEvidence | None = None
    chapters: tuple[str, ...] = ()  # the addresses that it lists as its chapters
    role: PageRole | None = None  # going by its shape alone
    has_menu: bool = False
    is_imprint: bool = False  # it is a book's title page, copyright page or the like
    prose_chars: int = 0
    lines: tuple[int, ...] = ()  # hashes of its description, and of the first and last lines of its text
    description: str = ""
    anchor: str = ""  # the text of the link that led to a file

    @property
    def is_home(self) -> bool:
        return bool(self.url) and without_index(self.url) == without_index(self.home)

    @property
    def is_front(self) -> bool:
        """Whether it is the first page of a book."""
        return without_index(self.url) == without_index(self.book.front) if self.book else bool(self.chapters)

    def as_json(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if value or name in ("url", "home")}

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        values = _with_tuples(stored)
        values["candidates"] = {
            name: tuple(FieldCandidate(**_with_tuples(each)) for each in offered)
            for name, offered in values.get("candidates", {}).items()
        }
        for name, kind in (("titles", TitleEvidence), ("book", BookEvidence)):
            values[name] = kind(**_with_tuples(values[name])) if name in values else None
        values["role"] = PageRole(values["role"]) if "role" in values else None
        return cls(**values)


def without_index(url: str) -> str:
    """An address less its "index.html", since servers send the same page for both."""
    return _INDEX_FILE.sub("", url)


def folder_of(url: str) -> str:
    page = url.partition("?")[0]
    return page[: page.rfind("/") + 1]


def _with_tuples(stored: Mapping[str, Any]) -> dict[str, Any]:
    return {name: tuple(value) if isinstance(value, list) else value for name, value in stored.items()}
