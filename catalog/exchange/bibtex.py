"""BibTeX, in UTF-8."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from urllib.parse import quote

from django.utils.text import slugify

from canon.publications import PublicationType as Type
from catalog.exchange.cells import extras_of
from catalog.exchange.dates import MONTHS
from catalog.exchange.latex import to_latex
from catalog.record import Record

# For each type, the kind of entry and the field in which that kind expects the publisher.
_ENTRIES = {
    Type.JOURNAL_ARTICLE: ("article", "journal"),
    Type.MAGAZINE: ("article", "journal"),
    Type.NEWSPAPER: ("article", "journal"),
    Type.REPORT: ("techreport", "institution"),
    Type.THESIS: ("phdthesis", "school"),
    Type.BOOK: ("book", "publisher"),
    Type.CONFERENCE_PAPER: ("inproceedings", "booktitle"),
}
_CARRIED = ("title", "authors", "published", "synopsis", "publisher", "language", "author_keywords")


def write(records: Iterable[Record]) -> Iterator[str]:
    uses: Counter[str] = Counter()
    for record in records:
        kind, publisher_field = _ENTRIES.get(record["type"], ("misc", "publisher"))
        key = _citation_key(record)
        uses[key] += 1
        lines = [f"  {name} = {{{value}}},\n" for name, value in _fields(record, publisher_field).items() if value]
        if month := (record["published"] or "")[5:7]:
            lines.append(f"  month = {MONTHS[int(month) - 1]},\n")
        yield f"@{kind}{{{key}{f'-{uses[key]}' if uses[key] > 1 else ''},\n{''.join(lines)}}}\n\n"


def _fields(record: Record, publisher_field: str) -> dict[str, str]:
    date = record["published"] or ""
    verbatim = {name: record[name] or "" for name in ("url", "doi")}
    safe = {name: re.sub(r"[{}\\\s]", lambda found: quote(found[0]), text) for name, text in verbatim.items()}
    extras = extras_of(record, (*_CARRIED, *(name for name in safe if safe[name] == verbatim[name])))
    return (
        {
            "title": f"{{{to_latex(record['title'])}}}" if record["title"] else "",  # the braces keep its capitals
            "author": " and ".join(_item(name, r"(?i)\band\b|,.*,|^others$") for name in record["authors"]),
            publisher_field: to_latex(record["publisher"] or ""),
            "year": date[:4],
            "date": date if "-" in date else "",
            **safe,
            "language": to_latex(record["language"] or ""),
            "keywords": ", ".join(_item(keyword, "[,;]") for keyword in record["author_keywords"]),
            "abstract": to_latex(record["synopsis"] or ""),
        }
        | {f"kb-{name}": value for name, value in extras.items()}
    )


def _item(text: str, separator: str) -> str:
    """One of a list, in braces if it would otherwise be taken for two."""
    latex = to_latex(text)
    return f"{{{latex}}}" if re.search(separator, latex) else latex


def _citation_key(record: Record) -> str:
    """Such as doe2021urban."""
    family_name = _words(next(iter(record["authors"]), "").partition(",")[0])[-1:]
    first_word = [word for word in _words(record["title"] or "") if len(word) > 3][:1]
    return "".join([*family_name, (record["published"] or "")[:4], *first_word])[:60] or "resource"


def _words(text: str) -> list[str]:
    return re.findall("[a-z0-9]+", slugify(text))
