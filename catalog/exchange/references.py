"""What reference managers do alike in every format, and how our exports carry what they would lose."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any
from urllib.parse import unquote

from django.utils.text import slugify

from canon.publications import PublicationType as Type
from catalog.exchange.cells import COLUMNS, PRIVATE_COLUMNS, cells_of
from catalog.exchange.citation import GENRES, Citation, one_line
from catalog.exchange.dates import published
from catalog.exchange.rows import BadValue
from catalog.exchange.vocabulary import meaning
from catalog.models.own_field import KEY_PREFIX
from catalog.record import Record

_NOT_ON_THE_WEB = re.compile(r"<Go to ISI>\S*|(?<!\S)(?:file|internal-pdf|zotero):/.*", re.IGNORECASE)
_BETWEEN_ADDRESSES = re.compile(r"[;,]?\s++(?=https?://|www\.)|;(?=https?://)")
_STYLED = re.compile(r"<(i|em|sub|sup|scp?|span)(?: [^<>]*+)?>([^<]*+)</\1>")
_UNSAFE_IN_A_LINE = re.compile(r"[%{}\\@\x00-\x1f\x85\u2028\u2029]|\A\s|\s\Z")
_IN_A_PERIODICAL = (Type.JOURNAL_ARTICLE, Type.MAGAZINE, Type.NEWSPAPER, Type.CONFERENCE_PAPER, Type.WEB_ARTICLE)
# Where an extra replaces a field, whatever else was read from that field is wrong too.
_READ_FROM = {"other_urls": "url", "corporate_authors": "authors"}


class CitationKeys:
    """Gives each work in a file its own key, such as doe2021urban."""

    def __init__(self) -> None:
        self._uses: Counter[str] = Counter()

    def next_for(self, citation: Citation) -> str:
        family_name = _words(citation.authors[0].family)[-1:] if citation.authors else []
        first_word = [word for word in _words(citation.title) if len(word) > 3][:1]
        key = "".join([*family_name, citation.date[:4], *first_word])[:60] or "resource"
        self._uses[key] += 1
        return f"{key}-{self._uses[key]}" if self._uses[key] > 1 else key


def addresses(fields: Iterable[str]) -> list[str]:
    """EndNote puts several in one field, among links to its own databases and to files."""
    lines = (line for field in fields for line in _NOT_ON_THE_WEB.sub("", field).split("\n"))
    return [address for line in lines for part in _BETWEEN_ADDRESSES.split(line) if (address := part.strip(" ;"))]


@lru_cache(maxsize=4096)
def dated(year: str, date: str) -> str:
    """One date from two fields. Zotero's date holds the year; EndNote's is the rest, such as "Aug 31"."""
    found = re.search("[0-9]{4}", year)
    if not found:
        return date or year
    with suppress(BadValue):
        whole = published(date if re.search("[0-9]{4}", date) else f"{date} {found[0]}" if date[:3].isalpha() else year)
        if whole.startswith(found[0]):
            return whole
    return year


def author(name: str) -> str:
    """EndNote marks an organisation with a comma at the end, or by doubling the first one in it."""
    return plain(name).removesuffix(",").replace(",,", ",", 1)


def pages(first: str, last: str = "") -> str:
    """Some programs give the whole range as the first page."""
    return f"{first}-{last}" if first.isalnum() and last not in ("", first) else first or last


@lru_cache(maxsize=256)
def type_of(kind: str, genre: str) -> str | None:
    """Our type, from a format's own and the free text beside it, which wins if it says more."""
    named, known = meaning("types", genre), meaning("types", kind)
    return named if named and (named in (*GENRES, Type.MAGAZINE, Type.NEWSPAPER) or not known) else known


def source_of(type_name: str | None, container: str, publisher: str) -> dict[str, str]:
    """A record has one field for its publisher or journal. A chapter's book is its larger work."""
    if type_name == Type.BOOK and container and publisher:
        return {"publisher": publisher, "part_of_title": container}
    return {"publisher": container or publisher if type_name in (*_IN_A_PERIODICAL, None) else publisher or container}


def plain(text: str) -> str:
    """On one line, and without the tags with which Zotero and Mendeley set a species in italics."""
    unstyled = _STYLED.sub(r"\2", text) if "<" in text else text
    return one_line(unicodedata.normalize("NFC", unstyled))


def extras_for(record: Record, read_back: Mapping[str, Any]) -> dict[str, str]:
    """The cells that differ when the format's own fields are read back, escaped so that none can end an entry."""
    extras: dict[str, str] = {}
    for name, cell in cells_of(record).items():
        stored, read = record.get(name, cell), read_back.get(name)
        if _READ_FROM.get(name) in extras:
            read = None
        if ((stored or read) and stored != read) or (cell == 0 and name != "referrals"):
            text = "" if cell is None else str(cell)
            extras[name] = _UNSAFE_IN_A_LINE.sub(lambda found: "%" + found[0].encode().hex("%"), text)
    return extras


def from_extras(extras: Mapping[str, str]) -> dict[str, str]:
    known = (*COLUMNS, *PRIVATE_COLUMNS)
    values = {name: unquote(value) for name, value in extras.items() if name in known or name.startswith(KEY_PREFIX)}
    return {name: "" for name, source in _READ_FROM.items() if source in values} | values


def _words(text: str) -> list[str]:
    return re.findall("[a-z0-9]+", slugify(text))
