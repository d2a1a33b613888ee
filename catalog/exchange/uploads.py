"""The bytes and the text of a file that a person brought."""

from typing import IO

from catalog.exchange.rows import Unreadable


def bytes_of(file: IO[bytes], megabytes: int) -> bytes:
    limit = megabytes * 1_000_000
    data = file.read(limit + 1)
    if len(data) > limit:
        raise Unreadable(f"It is larger than {megabytes} MB. Split it into smaller files.")
    return data


def text_of(data: bytes) -> str:
    from bs4.dammit import UnicodeDammit

    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup if data else ""
    if text is None or "\0" in text[:1000] or text.startswith(("%PDF", "{\\rtf")):
        raise Unreadable("It is neither plain text nor a spreadsheet. Save it as text or CSV, in UTF-8.")
    return text.replace("\r\n", "\n").replace("\r", "\n")
