"""Lists of keywords, addresses and exclusions. Each reader takes pasted text or an open file, and stores nothing.

A file that cannot be used at all raises BadFile.
"""

import re
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from ipaddress import IPv4Address
from typing import IO, Generic, TypeVar

from canon.keywords import Role, Term, fold
from canon.urls import MAX_HOST_CHARS, domain_of, url_key
from catalog.exchange import free_text, values
from catalog.exchange.files import references_in
from catalog.exchange.rows import BadFile, BadRow, BadValue, Row, quoted
from catalog.exchange.tables import Table, address_of, find_table
from catalog.exchange.uploads import Content, content_of
from catalog.exchange.vocabulary import meaning
from catalog.models.topic import MAX_KEYWORD_CHARS

MAX_LIST_MEGABYTES = 20  # bookmarks carry their icons
MAX_LIST_ROWS = 50_000

_LINK = re.compile(r"""https?://(?:(?![,;]https?://|\]\()[^\s<>"“”])+""", re.IGNORECASE)
_SITE = re.compile(r"(?:https?://|\*\.)?((?:[\w-]+\.)+[\w-]+)(?::[0-9]+)?/?", re.IGNORECASE)

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class ParsedList(Generic[T]):
    items: list[T]  # in order, each once
    bad_rows: list[BadRow]
    remarks: list[BadRow]  # about columns, sheets and titles that were passed over


@dataclass(frozen=True, slots=True)
class Exclusion:
    kind: str  # "site", "part" or "keyword"
    pattern: str
    line: int


def read_keywords(source: str | IO[bytes], role: Role = Role.SUBJECT) -> ParsedList[Term]:
    """`role` is for the keywords to which the list gives none."""
    remarks: list[BadRow] = []
    rows = free_text.sorted_items(_content(source), "keyword_columns", "keyword", "role", "roles", remarks)
    return _listing(rows, lambda row: _term(row.values, role), lambda term: fold(term.text), remarks)


def read_exclusions(source: str | IO[bytes], kind: str = "") -> ParsedList[Exclusion]:
    """`kind` is for those to which the list gives none. Without it, their form decides."""
    remarks: list[BadRow] = []
    rows = free_text.sorted_items(_content(source), "exclusion_columns", "pattern", "kind", "exclusion_kinds", remarks)
    return _listing(rows, lambda row: _exclusion(row, kind), lambda rule: (rule.kind, rule.pattern.lower()), remarks)


def read_addresses(source: str | IO[bytes]) -> ParsedList[str]:
    """Bookmarks, RIS and BibTeX serve too."""
    content = _content(source)
    table = _address_table(content)
    is_csv = str(getattr(source, "name", "")).lower().endswith(".csv")
    if rows := references_in(content, table):
        return _listing(rows, _address, url_key, [])
    if table:
        return _listing(table.rows(), _address, url_key, list(table.remarks))
    return _listing(_loose_addresses(content, is_csv), _address, url_key, [])


def _content(source: str | IO[bytes]) -> Content:
    if not isinstance(source, str):
        return content_of(source, MAX_LIST_MEGABYTES)
    if len(source) > MAX_LIST_MEGABYTES * 1_000_000:
        raise BadFile(f"It is larger than {MAX_LIST_MEGABYTES} MB. Paste it in parts.")
    return "\n".join(source.removeprefix("\ufeff").splitlines())


def _listing(
    rows: Iterable[Row | BadRow], read: Callable[[Row], T], key: Callable[[T], Hashable], remarks: list[BadRow]
) -> ParsedList[T]:
    items: dict[Hashable, T] = {}
    bad_rows = []
    for count, row in enumerate(rows, start=1):
        if count > MAX_LIST_ROWS:
            raise BadFile(f"It has more than {MAX_LIST_ROWS:,} items. Split it into shorter lists.")
        if isinstance(row, BadRow):
            bad_rows.append(row)
            continue
        try:
            item = read(row)
        except BadValue as error:
            bad_rows.append(BadRow(row.line, str(error)))
            continue
        first = items.setdefault(key(item), item)
        if isinstance(first, Term) and isinstance(item, Term) and first.role != item.role:
            bad_rows.append(BadRow(row.line, f"{quoted(item.text)} is listed above with the role “{first.role}”."))
    return ParsedList(list(items.values()), bad_rows, remarks)


def _term(cells: Mapping[str, str], role: Role) -> Term:
    aliases = filter(None, map(free_text.tidy, free_text.cells_in(cells.get("aliases", "").replace("\n", ";"))))
    return Term(
        _keyword(free_text.tidy(cells["keyword"])),
        Role(_chosen("roles", cells.get("role", ""), "The role should be core, subject or exclude") or role),
        tuple(dict.fromkeys(map(_keyword, aliases))),
        _chosen("answers", cells.get("capitals_only", ""), "“Capitals only” should be yes or no") == "yes",
    )


def _keyword(text: str) -> str:
    if not fold(values.line("keyword", text, MAX_KEYWORD_CHARS)):
        raise BadValue(f"A keyword needs a letter or a digit, unlike {quoted(text)}." if text else "It has no keyword.")
    if "://" in text:
        raise BadValue(f"{quoted(text)} is an address, not a keyword.")
    return text


def _exclusion(row: Row, kind: str) -> Exclusion:
    pattern = values.line("exclusion", free_text.tidy(row.values["pattern"]), MAX_HOST_CHARS)
    given = _chosen("exclusion_kinds", row.values.get("kind", ""), "The kind should be site, part or keyword")
    kind = given or kind or _kind_of(pattern)
    if kind == "site":
        if not (site := _SITE.fullmatch(pattern)):
            raise BadValue(f"{quoted(pattern)} is not the name of a site, such as example.com.")
        return Exclusion(kind, site[1].lower().removeprefix("www."), row.line)
    if kind == "part" and not pattern.strip("/"):
        raise BadValue("It would exclude every address.")
    return Exclusion(kind, _keyword(pattern) if kind == "keyword" else pattern, row.line)


def _kind_of(pattern: str) -> str:
    site = _SITE.fullmatch(pattern)
    if site and ("://" in pattern or _is_host(site[1].lower())):
        return "site"
    return "part" if " " not in pattern and re.search("[-_/?=.]", pattern) else "keyword"


def _is_host(name: str) -> bool:
    with suppress(ValueError):
        return bool(IPv4Address(name))
    # Only under a real suffix does a further label fall away: example.com is a site, and login.php is not.
    return domain_of(longer := f"x.{name}") != longer


def _chosen(section: str, text: str, demand: str) -> str:
    known = meaning(section, text)
    if not known and not values.is_blank(text.strip()):
        raise BadValue(f"{demand}, not {quoted(text)}.")
    return known or ""


def _address_table(content: Content) -> Table | None:
    """A lone word such as "Websites", below some addresses, is a heading in a list and no header."""
    table = find_table(content, "address_columns", {"url", "doi"})
    return None if table and len(table.header.cells) == 1 and any("." in cell for cell in table.above()) else table


def _address(row: Row) -> str:
    return values.main_address(free_text.tidy(row.values.get("url") or ""), row.values.get("doi") or "")


def _loose_addresses(content: Content, is_csv: bool) -> Iterator[Row]:
    """Addresses may stand among other words, as in pasted search results."""
    for line in free_text.lines_of(content):
        cells = free_text.cells_in(line.cells[0]) if is_csv and isinstance(content, str) else line.cells
        cells = [address_of(cell, line.links.get(place, "")) for place, cell in enumerate(cells)]
        text = " ".join(map(free_text.tidy, cells)).strip()
        found = [_trimmed(link) for link in _LINK.findall(text)] or list(_bare_addresses("\t".join(cells)))
        if found or not free_text.is_heading(text):
            yield from (Row(line.number, {"url": url}) for url in found or [text])


def _trimmed(link: str) -> str:
    """A link without the punctuation of the sentence round it."""
    link = link.rstrip(".,;:!'")
    return link[:-1] if link.endswith(")") and link.count(")") > link.count("(") else link


def _bare_addresses(text: str) -> Iterator[str]:
    for cell in filter(None, map(free_text.tidy, free_text.cells_in(text))):
        with suppress(BadValue):
            if re.search("[^0-9.]", cell):
                yield values.web_address(cell)
