"""The HTML file to which every browser exports its bookmarks."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from lxml import etree

from catalog.exchange.rows import Row
from catalog.exchange.uploads import lines_in

_THE_BROWSERS_OWN = ("place:", "javascript:", "about:", "chrome:", "edge:")


def is_bookmarks(text: str) -> bool:
    return bool(re.match(r"\s*<(!doctype|!--|\?xml[^>]*>\s*<!doctype|html|meta|dl)", text, re.IGNORECASE))


def read(text: str) -> Iterator[Row]:
    collector = _Collector()
    parser = etree.HTMLParser(target=collector, huge_tree=True)  # type: ignore[arg-type]
    for line in lines_in(text):
        collector.line += 1
        parser.feed(line)
    parser.close()
    for mark in collector.bookmarks:
        if not mark.url.startswith(_THE_BROWSERS_OWN):
            title, note = (" ".join("".join(pieces).split()) for pieces in (mark.title, mark.note))
            yield Row(mark.line, {"url": mark.url, "title": title, "synopsis": note, "author_keywords": mark.tags})


@dataclass(frozen=True, slots=True)
class _Bookmark:
    line: int
    url: str
    tags: list[str]
    title: list[str] = field(default_factory=list)
    note: list[str] = field(default_factory=list)


class _Collector:
    """Takes the parser's events. Few of the format's tags close, so a tree would nest too deeply to be built."""

    def __init__(self) -> None:
        self.line = 0
        self.bookmarks: list[_Bookmark] = []
        self._pieces: list[str] = []  # where text goes now
        self._last_tag = ""

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if tag == "a" and "href" in attributes:
            self.bookmarks.append(_Bookmark(self.line, attributes["href"], attributes.get("tags", "").split(",")))
            self._pieces = self.bookmarks[-1].title
        elif tag in ("dd", "dt", "dl"):
            is_note = tag == "dd" and self._last_tag == "a" and self.bookmarks  # a folder can have one too
            self._pieces = self.bookmarks[-1].note if is_note else []
        self._last_tag = tag

    def end(self, tag: str) -> None:
        if tag == "a":
            self._pieces = []

    def data(self, text: str) -> None:
        self._pieces.append(text)

    def close(self) -> None:
        """The parser requires it."""
