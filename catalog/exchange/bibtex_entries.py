"""The entries of a BibTeX file, with their abbreviations written out and with the fields that they inherit."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache

from catalog.exchange.rows import BadRow, BadValue, quoted
from catalog.exchange.uploads import lines_in
from catalog.moderation.edits import MAX_LINE_CHARS

MAX_ANCESTORS = 50  # of one entry

START = re.compile(r"[ \t\ufeff]*+@[A-Za-z]++[ \t]*+[{(]")
_NO_KEY = re.compile(r"(?i)\A(\W*+(?!string)\w++\s*+[{(])(?=\s*+[\w-]++\s*+=)")  # as EndNote writes unlabelled entries
_FIELD = re.compile(r"^[ \t,]*+[\w-]++[ \t]*+=", re.MULTILINE)
_COMMENTED_OUT = re.compile(r"\s*+%+\s*+@")
_REFERENCE = re.compile(r'(?i)\b(?:crossref|xdata)\s*+=\s*+[{"]*+([^{}"=]*+)')
_INVALID = "This entry is not valid BibTeX. Look for a missing or surplus brace, comma or quotation mark."
_NOT_WORKS = ("xdata", "set")
# With its parent's address, a chapter would be taken for the book itself.
_NOT_INHERITED = ("url", "doi", "howpublished", "note", "subtitle", "type", "entrysubtype", "crossref", "xdata")
_DATE_FIELDS = ("year", "date")


@dataclass(frozen=True, slots=True)
class BibtexEntry:
    line: int
    kind: str  # in lower case, as are the key and the fields' names
    key: str
    fields: Mapping[str, str]  # LaTeX
    parent: "BibtexEntry | None" = None  # which its crossref names
    is_parent: bool = False
    remarks: tuple[BadRow, ...] = ()


def entries_in(text: str) -> Iterator[BibtexEntry | BadRow]:
    """A parent may stand before or after its children, so a file that names any is read twice."""
    named = {key for keys in _REFERENCE.findall(text) for key in _keys(keys)}
    parents: dict[str, BibtexEntry] = {}
    for entry in _parsed(text) if named else ():
        if isinstance(entry, BibtexEntry) and entry.key in named:
            parents.setdefault(entry.key, entry)
    for entry in _parsed(text):
        if isinstance(entry, BadRow):
            yield entry
        elif entry.kind in _NOT_WORKS:
            continue
        elif not named:
            yield entry
        else:
            yield replace(_with_inherited(entry, parents, {entry.key}), is_parent=entry.key in parents)


def _with_inherited(entry: BibtexEntry, parents: Mapping[str, BibtexEntry], seen: set[str]) -> BibtexEntry:
    """Its own fields win, then those of its xdata, and then its crossref's. `seen` ends a circle of references."""
    fields, parent, remarks = dict(entry.fields), None, []
    named = [(way, key) for way in ("xdata", "crossref") for key in _keys(entry.fields.get(way, ""))]
    for way, key in named:
        if key in seen:
            continue
        if key not in parents or len(seen) > MAX_ANCESTORS:
            fault = f"is one of more than {MAX_ANCESTORS}" if key in parents else "is not in the file"
            remarks.append(BadRow(entry.line, f"Nothing was inherited from {quoted(key)}, which {fault}."))
            continue
        seen.add(key)
        source = _with_inherited(parents[key], parents, seen)
        remarks += [replace(remark, line=entry.line) for remark in source.remarks]
        if way == "crossref":
            parent = source
        inherited = _passed_down(source, entry.kind) if way == "crossref" else source.fields
        has_date = not fields.keys().isdisjoint(_DATE_FIELDS)
        fields = {name: value for name, value in inherited.items() if not (has_date and name in _DATE_FIELDS)} | fields
    return replace(entry, fields=fields, parent=parent, remarks=tuple(remarks))


def _passed_down(parent: BibtexEntry, kind: str) -> dict[str, str]:
    """As in biblatex, the parent's title becomes that of the child's book or journal."""
    fields = {name: value for name, value in parent.fields.items() if not name.startswith((*_NOT_INHERITED, "kb-"))}
    if parent.kind != kind and (title := fields.get("title")):
        fields.setdefault("journal" if kind == "article" else "booktitle", title)
    return fields


def _keys(text: str) -> list[str]:
    return [key for part in text.lower().split(",") if (key := part.strip("{} \t\n"))]


def _parsed(text: str) -> Iterator[BibtexEntry | BadRow]:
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
                    yield BibtexEntry(line, entry.entry_type.lower(), entry.key.lower(), fields)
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
        lines.append("" if _COMMENTED_OUT.match(line) else line.rstrip("\r\n"))
    yield start, "\n".join(lines)


def _bare(value: str, strings: Mapping[str, str]) -> str:
    """A field's value, with its abbreviations written out and without the braces or quotes round it."""
    if "=" in value and len(split_latex(value, "=", quotes=True)) > 1:  # it has run on into the next field
        raise BadValue(_INVALID)
    return "".join(
        part[1:-1] if part[0] + part[-1] in ("{}", '""') else strings.get(part.lower(), part)
        for part in split_latex(value, "#", quotes=True)
    )


def split_latex(latex: str, separator: str, quotes: bool = False) -> list[str]:
    """The parts between those separators that stand outside all braces, and if asked, outside quotes."""
    alone, among_marks = _patterns(separator)
    if not alone.search(latex):
        return [text] if (text := latex.strip()) else []
    parts, depth, start, in_quotes = [], 0, 0, False
    for found in among_marks.finditer(latex):
        depth += {"{": 1, "}": -1}.get(found[0], 0)
        in_quotes ^= quotes and not depth and found[0] == '"'
        if found[1] and not depth and not in_quotes:
            parts.append(latex[start : found.start()])
            start = found.end()
    return [part.strip() for part in (*parts, latex[start:]) if part.strip()]


@cache
def _patterns(separator: str) -> tuple[re.Pattern[str], re.Pattern[str]]:
    return re.compile(separator, re.IGNORECASE), re.compile(rf'\\.|[{{}}"]|({separator})', re.IGNORECASE)
