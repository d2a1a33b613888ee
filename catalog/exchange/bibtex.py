"""BibTeX, in UTF-8."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any
from urllib.parse import quote

from django.utils.text import slugify

from canon.publications import PublicationType as Type
from catalog.exchange import references
from catalog.exchange.dates import MONTHS
from catalog.exchange.latex import from_latex, to_latex
from catalog.exchange.rows import BadRow, BadValue, Row
from catalog.exchange.uploads import lines_in
from catalog.exchange.vocabulary import meaning
from catalog.fields import PLAIN_FIELDS
from catalog.moderation.edits import MAX_LINE_CHARS
from catalog.record import Record

# For each type, the kind of entry and the field in which that kind expects the publisher.
_ENTRIES = {
    Type.JOURNAL_ARTICLE: ("article", "journal"),
    Type.MAGAZINE: ("article", "journal"),
    Type.NEWSPAPER: ("article", "journal"),
    Type.REPORT: ("techreport", "institution"),
    Type.GUIDE: ("manual", "organization"),
    Type.THESIS: ("phdthesis", "school"),
    Type.BOOK: ("book", "publisher"),
    Type.CONFERENCE_PAPER: ("inproceedings", "booktitle"),
}
_WITH_TAGS = tuple(field for field in PLAIN_FIELDS if field.bibtex)
_CARRIED = (
    *("title", "authors", "published", "synopsis", "publisher", "author_keywords"),
    *(field.name for field in _WITH_TAGS),
)
_PUBLISHER_FIELDS = (
    *("journal", "journaltitle", "booktitle", "institution", "school", "university", "publisher", "organization"),
)
START = re.compile(r"[ \t\ufeff]*+@[A-Za-z]++[ \t]*+[{(]")
_NO_KEY = re.compile(r"(?i)\A(\W*+(?!string)\w++\s*+[{(])(?=\s*+[\w-]++\s*+=)")  # as EndNote writes unlabelled entries
_FIELD = re.compile(r"^[ \t,]*+[\w-]++[ \t]*+=", re.MULTILINE)
_INVALID = "This entry is not valid BibTeX. Look for a missing or surplus brace, comma or quotation mark."
_LINK = re.compile(r"https?://[^\s{}]+")


def write(records: Iterable[Record]) -> Iterator[str]:
    uses: Counter[str] = Counter()
    for record in records:
        kind, publisher_field = _ENTRIES.get(record["type"], ("misc", "publisher"))
        if kind == "book" and references.work_title(record):
            kind = "incollection"
        key = _citation_key(record)
        uses[key] += 1
        lines = [f"  {name} = {{{value}}},\n" for name, value in _fields(record, publisher_field).items()]
        if month := (record["published"] or "")[5:7]:
            lines.append(f"  month = {MONTHS[int(month) - 1]},\n")
        yield f"@{kind}{{{key}{f'-{uses[key]}' if uses[key] > 1 else ''},\n{''.join(lines)}}}\n\n"


def _fields(record: Record, publisher_field: str) -> dict[str, str]:
    date = record["published"] or ""
    verbatim = {name: record[name] or "" for name in ("url", "doi")}
    safe = {name: re.sub(r"[{}\\\s]", lambda found: quote(found[0]), text) for name, text in verbatim.items()}
    extras = references.extras_of(record, (*_CARRIED, *(name for name in safe if safe[name] == verbatim[name])))
    organisations = set(record.get("corporate_authors", ()))
    names = [
        f"{{{to_latex(name)}}}" if name in organisations else _item(name, r"(?i)\band\b|,.*,|^others$")
        for name in record["authors"]
    ]
    if any(map(_is_braced, names)):  # a person's name may need braces too, and must not come back as an organisation
        extras.setdefault("corporate_authors", "")
    fields = {
        "title": f"{{{to_latex(record['title'])}}}" if record["title"] else "",  # the braces keep its capitals
        "author": " and ".join(names),
        **({} if publisher_field == "booktitle" else {"booktitle": to_latex(references.work_title(record))}),
        "type": "Poster" if record["type"] == Type.POSTER else "",
        publisher_field: to_latex(record["publisher"] or ""),
        "year": date[:4],
        "date": date if "-" in date else "",
        **safe,
        **{field.bibtex[0]: to_latex(record.get(field.name) or "") for field in _WITH_TAGS},
        "keywords": ", ".join(_item(keyword, "[,;]") for keyword in record["author_keywords"]),
        "abstract": to_latex(record["synopsis"] or ""),
    }
    return {name: value for name, value in fields.items() if value} | {
        f"kb-{name}": value for name, value in extras.items()
    }


def _is_braced(name: str) -> bool:
    """BibTeX marks an organisation with braces round its whole name, unlike those in {Jan} {de Vries}."""
    return name.startswith("{") and name.endswith("}") and len(_split(name, r"[^{}]")) == 1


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


def read(text: str) -> Iterator[Row | BadRow]:
    from bibtexparser import model
    from bibtexparser.entrypoint import parse_string

    strings: dict[str, str] = {}
    for start, piece in _pieces(text):
        # The library's own later steps would skip an entry that repeats a key or a field, as merged libraries do.
        blocks = parse_string(_NO_KEY.sub(r"\1key,", piece), parse_stack=[]).blocks
        ends_early = any(isinstance(block, model.ImplicitComment) and _FIELD.search(block.comment) for block in blocks)
        for block in blocks:
            line = start + (block.start_line or 0)
            entry = block.ignore_error_block if isinstance(block, model.ParsingFailedBlock) else block
            try:
                if isinstance(entry, model.String):  # cut short, since each could be twice as long as the last
                    strings[entry.key.lower()] = _bare(entry.value, strings)[:MAX_LINE_CHARS]
                elif isinstance(entry, model.Entry) and not ends_early:
                    fields = {field.key.lower(): _bare(field.value, strings) for field in reversed(entry.fields)}
                    yield Row(line, _values(entry.entry_type, fields))
                elif entry is None or isinstance(entry, model.Entry):
                    yield BadRow(line, _INVALID)
            except BadValue as error:
                yield BadRow(line, str(error))


def _pieces(text: str) -> Iterator[tuple[int, str]]:
    """An entry at a time with its first line, since a whole library, once parsed, is many times its own size."""
    start, lines = 1, list[str]()
    for number, line in enumerate(lines_in(text), start=1):
        if START.match(line):
            yield start, "\n".join(lines)
            start, lines = number, []
        lines.append("" if re.match(r"\s*+%+\s*+@", line) else line.rstrip("\r\n"))
    yield start, "\n".join(lines)


def _bare(value: str, strings: Mapping[str, str]) -> str:
    """A field's value, with its abbreviations written out and without the braces or quotes round it."""
    if len(_split(value, "=", quotes=True)) > 1:  # it has run on into the next field
        raise BadValue(_INVALID)
    return "".join(
        part[1:-1] if part[0] + part[-1] in ("{}", '""') else strings.get(part.lower(), part)
        for part in _split(value, "#", quotes=True)
    )


def _values(kind: str, fields: Mapping[str, str]) -> dict[str, Any]:
    def first(*names: str) -> str:
        return references.plain(from_latex(next((fields[name] for name in names if fields.get(name)), "")))

    def verbatim(name: str) -> str:
        return re.sub(r"\\url|\\(?=[_%&#$~])|[{}]", "", fields.get(name, ""))

    urls = references.addresses([verbatim("url")]) or _LINK.findall(verbatim("howpublished"))
    keywords = fields.get("keywords", "")
    # EndNote gives each keyword a line; other programs wrap a long list wherever they like.
    separator = next((mark for mark in ";," if len(_split(keywords, mark)) > 1), "\n")
    names = _split(fields.get("author", ""), r"(?<=\s)and(?=\s)")
    extras = {name.removeprefix("kb-"): value for name, value in fields.items() if name.startswith("kb-")}
    is_in_a_work = "part_of_url" in extras and kind != "inproceedings"
    return {
        "url": next(iter(urls), None),
        "other_urls": urls[1:],
        "title": first("title"),
        "authors": [references.author(from_latex(name)) for name in names if name != "others"],
        "corporate_authors": [references.author(from_latex(name)) for name in names if _is_braced(name)],
        "published": references.dated(first("year"), first("date") or _month_and_day(first("month"), first("day"))),
        "synopsis": first("abstract"),
        "publisher": first(*(name for name in _PUBLISHER_FIELDS if name != "booktitle" or not is_in_a_work)),
        "doi": verbatim("doi"),
        **{field.name: first(*field.bibtex) for field in _WITH_TAGS},
        "type": meaning("types", first("type")) or meaning("types", kind),
        "author_keywords": [from_latex(keyword) for keyword in _split(keywords, separator)],
    } | references.from_extras(extras)


def _month_and_day(month: str, day: str) -> str:
    names = {str(number): name for number, name in enumerate(MONTHS, start=1)}
    return f"{names.get(month.lstrip('0'), month)} {day}" if month else ""


def _split(latex: str, separator: str, quotes: bool = False) -> list[str]:
    """The parts between those separators that stand outside all braces, and if asked, outside quotes."""
    parts, depth, start, in_quotes = [], 0, 0, False
    for found in re.finditer(rf'\\.|[{{}}"]|({separator})', latex, re.IGNORECASE):
        depth += {"{": 1, "}": -1}.get(found[0], 0)
        in_quotes ^= quotes and not depth and found[0] == '"'
        if found[1] and not depth and not in_quotes:
            parts.append(latex[start : found.start()])
            start = found.end()
    return [part.strip() for part in (*parts, latex[start:]) if part.strip()]
