"""What a file that a person brought holds: text, or a workbook's sheets."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import IO

from catalog.exchange import workbook
from catalog.exchange.rows import BadFile

Content = str | Mapping[str, Sequence[Sequence[str]]]


def content_of(file: IO[bytes], megabytes: int) -> Content:
    from bs4.dammit import UnicodeDammit

    data = file.read(megabytes * 1_000_000 + 1)
    if len(data) > megabytes * 1_000_000:
        raise BadFile(f"It is larger than {megabytes} MB. Split it into smaller files.")
    if workbook.is_workbook(data):
        return workbook.sheets_of(data)
    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    if "\0" in text[:1000] or text.startswith(("%PDF", "{\\rtf")):
        raise BadFile("It is neither plain text nor a spreadsheet. Save it as text or CSV, in UTF-8.")
    return text


def lines_in(text: str) -> Iterator[str]:
    """Each line with its ending, and no second copy of the whole."""
    return (line[0] for line in re.finditer(r"[^\r\n]*+(?:\r\n?|\n)|[^\r\n]++", text))
