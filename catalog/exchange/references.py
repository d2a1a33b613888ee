"""What reference managers do alike in every format that they write."""

import re
from collections.abc import Iterable
from contextlib import suppress

from catalog.exchange.dates import published
from catalog.exchange.rows import BadValue

_NOT_ON_THE_WEB = re.compile(r"<Go to ISI>\S*|\b(?:file|internal-pdf|zotero):/.*", re.IGNORECASE)
_BETWEEN_ADDRESSES = re.compile(r"[;,]?\s++(?=https?://|www\.)|;(?=https?://)")


def addresses(fields: Iterable[str]) -> list[str]:
    """EndNote puts several in one field, among links to its own databases and to files."""
    lines = (line for field in fields for line in _NOT_ON_THE_WEB.sub("", field).split("\n"))
    return [address for line in lines for part in _BETWEEN_ADDRESSES.split(line) if (address := part.strip(" ;"))]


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
    """EndNote marks an organisation with a comma at the end."""
    return name.strip().removesuffix(",")
