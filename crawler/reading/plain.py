"""Reads plain text and CSV."""

import re

from crawler.reading.document import Document, Source
from crawler.reading.front_lines import described
from crawler.reading.limits import MAX_TEXT_CHARS
from crawler.reading.text import decoded, ends_sentence, paragraphs
from crawler.reading.titles import as_heading

_SAMPLE_LINES = 20
_MIN_TABLE_ROWS = 3
_WRAPPED_CHARS = range(45, 121)
_RULE = re.compile(r"\s*([-=~*_#^+])\1{2,}\s*")
_LIST_ITEM = re.compile(r"(?:[-*•]|\d{1,3}[.)]) ")
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")
_QUOTED = re.compile(r'"[^"]*"')


def read_plain(source: Source, *, is_csv: bool) -> Document:
    lines = _COLOUR_CODE.sub("", decoded(source)[:MAX_TEXT_CHARS]).splitlines()
    if is_csv or _is_table(lines):
        rows = paragraphs("\n".join(line.strip(",;\t") for line in lines))
        return described(Document(source.url, "csv", _caption(lines), rows), source)
    text = paragraphs("\n".join(_unwrapped(lines)))
    title = as_heading(text.partition("\n")[0].strip("#=* ").removeprefix("Title: "))
    return described(Document(source.url, "text", title, text), source)


def _caption(lines: list[str]) -> str:
    """A first row of one cell, unless it is a comment such as "# Exported on Monday"."""
    row = next(filter(None, (line.strip(",;\t ") for line in lines)), "")
    is_one_cell = _QUOTED.fullmatch(row) or not re.search(r"[,;\t]", row)
    return as_heading(row.strip('"')) if is_one_cell and " " in row and not row.startswith("#") else ""


def _is_table(lines: list[str]) -> bool:
    rows = [_QUOTED.sub("", line) for line in lines[:_SAMPLE_LINES] if line.strip()]
    if len(rows) < _MIN_TABLE_ROWS or any(map(ends_sentence, rows[:1])) or ", " in rows[0]:
        return False
    counts = ({row.strip().count(delimiter) for row in rows} for delimiter in ",;\t")
    return any(len(found) == 1 and 0 not in found for found in counts)


def _unwrapped(lines: list[str]) -> list[str]:
    """Joins the lines of paragraphs that were broken at a fixed width."""
    joined: list[list[str]] = []
    before = ""
    for raw in lines:
        line = "" if _RULE.fullmatch(raw) else raw.strip()
        is_full = len(before) in _WRAPPED_CHARS and (line[:1].islower() or len(before) >= 0.8 * len(line))
        if (
            line
            and is_full
            and not _LIST_ITEM.match(line)
            and (len(joined) > 1 or line[0].islower() or len(joined[0]) > 1)
        ):
            if before.endswith("-") and before[-2].isalpha() and line[0].islower():
                joined[-1][-1] = joined[-1][-1][:-1] + line
            else:
                joined[-1].append(line)
        elif line:
            joined.append([line])
        before = line
    return [" ".join(paragraph) for paragraph in joined]
