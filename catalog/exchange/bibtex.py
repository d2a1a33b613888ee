"""BibTeX, in UTF-8."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any
from urllib.parse import quote

from canon.authors import Author, parse_author
from catalog.exchange import bibtex_entries, references
from catalog.exchange.bibtex_entries import BibtexEntry, split_latex
from catalog.exchange.citation import ARTICLES, Citation, CitedAs, citation_of
from catalog.exchange.dates import MONTHS
from catalog.exchange.latex import from_latex, to_latex
from catalog.exchange.rows import BadRow, BadValue, Row
from catalog.fields import PLAIN_FIELDS
from catalog.record import Record

START = bibtex_entries.START

# For each kind of work, its entry and the fields in which that expects the container and the publisher.
_ENTRIES = {
    **dict.fromkeys(ARTICLES, ("article", "journal", "publisher")),
    CitedAs.CONFERENCE_PAPER: ("inproceedings", "booktitle", "publisher"),
    CitedAs.BOOK: ("book", "booktitle", "publisher"),
    CitedAs.CHAPTER: ("incollection", "booktitle", "publisher"),
    CitedAs.REPORT: ("techreport", "booktitle", "institution"),
    CitedAs.THESIS: ("phdthesis", "booktitle", "school"),
}
_GUIDE = ("manual", "booktitle", "organization")
_ANY_OTHER = ("misc", "howpublished", "publisher")
_SUBTYPES = {CitedAs.MAGAZINE_ARTICLE: "magazine", CitedAs.NEWSPAPER_ARTICLE: "newspaper"}  # for biblatex
_WITH_TAGS = tuple(field for field in PLAIN_FIELDS if field.bibtex)
_LINK = re.compile(r"https?://[^\s{}]+")


def write(records: Iterable[Record]) -> Iterator[str]:
    keys = references.CitationKeys()
    for record in records:
        citation = citation_of(record)
        kind, *source_fields = _GUIDE if citation.genre == "Guide" else _ENTRIES.get(citation.kind, _ANY_OTHER)
        fields = _fields(record, citation, *source_fields)
        # LaTeX is slow to read, and gives any line of text back as it was.
        read_back = _values(kind, fields | {"abstract": ""}) | {"synopsis": references.plain(citation.abstract)}
        fields |= {f"kb-{name}": value for name, value in references.extras_for(record, read_back).items()}
        lines = [f"  {name} = {{{value}}},\n" for name, value in fields.items()]
        if month := citation.date[5:7]:
            lines.append(f"  month = {MONTHS[int(month) - 1]},\n")
        yield f"@{kind}{{{keys.next_for(citation)},\n{''.join(lines)}}}\n\n"


def _fields(record: Record, citation: Citation, container_field: str, publisher_field: str) -> dict[str, str]:
    fields = {
        "title": citation.title and f"{{{to_latex(citation.title)}}}",  # the braces keep its capitals
        "author": " and ".join(map(_name, citation.authors)),
        container_field: to_latex(citation.container),
        publisher_field: to_latex(citation.publisher),
        "type": "Thesis" if citation.kind is CitedAs.THESIS else citation.genre,  # not every thesis is a doctor's
        "entrysubtype": _SUBTYPES.get(citation.kind, ""),
        "year": citation.date[:4],
        "date": citation.date if "-" in citation.date else "",
        **{field.bibtex[0]: to_latex(record.get(field.name) or "") for field in _WITH_TAGS},
        "pages": "--".join(to_latex(page) for page in (citation.first_page, citation.last_page) if page),
        "url": _verbatim(citation.url),
        "doi": _verbatim(citation.doi),
        "keywords": ", ".join(_protected(keyword, "[,;]") for keyword in citation.keywords),
        "abstract": to_latex(citation.abstract),
    }
    return {name: value for name, value in fields.items() if value}


def _name(author: Author) -> str:
    """BibTeX's order is "von Last, Jr, First"."""
    if not author.given:
        return f"{{{to_latex(author.family)}}}"
    family = _protected(author.family, r" [a-z]")  # or "Ortega y" would be taken for a particle
    parts = [f"{author.particle} {family}".strip(), author.suffix, to_latex(author.given)]
    return ", ".join(filter(None, parts))


def _protected(text: str, hazard: str) -> str:
    """In braces, if it would otherwise be split."""
    latex = to_latex(text)
    return f"{{{latex}}}" if re.search(hazard, latex) else latex


def _verbatim(text: str) -> str:
    return re.sub(r"[{}\\\s]", lambda found: quote(found[0]), text)


def read(text: str) -> Iterator[Row | BadRow]:
    for entry in bibtex_entries.entries_in(text):
        if isinstance(entry, BadRow):
            yield entry
            continue
        try:
            values = _values(entry.kind, entry.fields) | _larger_work(entry)
        except BadValue as error:
            yield BadRow(entry.line, str(error))
            continue
        # A parent with no address is there only for its children.
        if values["url"] or values["doi"] or not entry.is_parent:
            yield Row(entry.line, values, entry.remarks)


def _larger_work(entry: BibtexEntry) -> dict[str, str]:
    """The book or proceedings that its crossref names, if that has an address."""
    if not entry.parent or entry.parent.kind == entry.kind:
        return {}
    work = _values(entry.parent.kind, entry.parent.fields)
    url = work["url"] or work["doi"]
    return {"part_of_title": work["title"], "part_of_url": url} if url else {}


def _values(kind: str, fields: Mapping[str, str]) -> dict[str, Any]:
    def first(*names: str) -> str:
        for name in names:
            if latex := fields.get(name):
                return references.plain(from_latex(latex))
        return ""

    def verbatim(name: str) -> str:
        return re.sub(r"\\url|\\(?=[_%&#$~])|[{}]", "", fields.get(name, ""))

    urls = references.addresses([verbatim("url")]) or _LINK.findall(verbatim("howpublished"))
    keywords = fields.get("keywords", "")
    # EndNote gives each keyword a line; other programs wrap a long list wherever they like.
    separator = next((mark for mark in ";," if len(split_latex(keywords, mark)) > 1), "\n")
    names = [name for name in split_latex(fields.get("author", ""), r"(?<=\s)and(?=\s)") if name != "others"]
    type_name = references.type_of(kind, first("entrysubtype", "type"))
    publisher = first("institution", "school", "university", "publisher", "organization")
    return {
        "url": next(iter(urls), None),
        "other_urls": urls[1:],
        "title": ": ".join(filter(None, [first("title"), first("subtitle")])),
        "authors": list(map(_author, names)),
        "corporate_authors": [_author(name) for name in names if _is_organisation(name)],
        "published": references.dated(first("year"), first("date") or _month_and_day(first("month"), first("day"))),
        "synopsis": first("abstract"),
        **references.source_of(type_name, first("journal", "journaltitle", "booktitle", "eventtitle"), publisher),
        "doi": verbatim("doi"),
        **{field.name: first(*field.bibtex) for field in _WITH_TAGS},
        "pages": from_latex(re.sub(" ?--+ ?", "-", fields.get("pages", ""))),
        "type": type_name,
        "author_keywords": [from_latex(keyword) for keyword in split_latex(keywords, separator)],
    } | references.from_extras({name[3:]: value for name, value in fields.items() if name.startswith("kb-")})


def _author(name: str) -> str:
    """ "King, Jr., Martin" is turned into the order that everything else uses."""
    if len(parts := split_latex(name, ",")) == 3:
        name = ", ".join([parts[0], parts[2], parts[1]])
    return references.author(from_latex(name))


def _is_organisation(name: str) -> bool:
    """Braces round the whole name mark one, unlike those in {Jan} {de Vries}.

    Release 1.0 also wrote them round a person with two commas: {King, Martin, Jr.}.
    """
    is_braced = name.startswith("{") and name.endswith("}") and len(split_latex(name, r"[^{}]")) == 1
    return is_braced and not (name.count(",") == 2 and parse_author(_author(name)).suffix)


def _month_and_day(month: str, day: str) -> str:
    names = {str(number): name for number, name in enumerate(MONTHS, start=1)}
    return f"{names.get(month.lstrip('0'), month)} {day}" if month else ""
