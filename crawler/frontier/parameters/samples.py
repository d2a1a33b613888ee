"""Enough of a page to tell later whether another address gave the same one."""

import re
from collections.abc import Sequence
from typing import NamedTuple
from zlib import crc32

from canon.urls import text_key
from crawler.frontier.parameters.facets import facets_of
from crawler.frontier.parameters.parsing import has_parameters
from crawler.reading.document import Document

MAX_ADDRESS_CHARS = 500
MIN_TEXT_CHARS = 100  # pages with less may look alike only because scripts or pictures carry their content
MAX_TEXT_CHARS = 50_000
SKETCHED_SENTENCES = 32
MIN_SHARE_OF_A_COPY = 0.8

_SENTENCE = re.compile(r"[^.!?。\n]{25,}")


class PageSample(NamedTuple):
    address: str
    title: int  # a hash
    digest: int  # a hash of its title, text and links, or 0 if it has too little text to compare
    sentences: Sequence[int]  # the smallest of their hashes
    facets: Sequence[str]  # the parameters by which it offers to filter itself
    resource_id: int | None = None

    def share_in(self, other: "PageSample") -> float:
        """About how much of its text the other has too."""
        return len(set(self.sentences).intersection(other.sentences)) / max(len(self.sentences), 1)

    def is_same_as(self, other: "PageSample") -> bool:
        """The catalogue also joins the pages of one article, so to be one resource is not enough."""
        if self.digest and self.digest == other.digest:
            return True
        return self.resource_id is not None and self.resource_id == other.resource_id and self._resembles(other)

    def differs_from(self, other: "PageSample") -> bool:
        """Pages that differ by a line, such as the time of day, are neither the same nor different."""
        if self.is_same_as(other):
            return False
        return self.title != other.title or self.resource_id != other.resource_id or not self._resembles(other)

    def _resembles(self, other: "PageSample") -> bool:
        return min(self.share_in(other), other.share_in(self)) >= MIN_SHARE_OF_A_COPY


def sample_of(document: Document) -> PageSample | None:
    """None for most pages: those that have no parameters, and do not link to themselves with any."""
    url, with_query = document.url, document.url + "?"
    is_variable = has_parameters(url) or any(link.url.startswith(with_query) for link in document.links)
    if not url or not is_variable or len(url) > MAX_ADDRESS_CHARS:
        return None
    anchors = [link.anchor for link in document.links]
    digest = text_key("\n".join([document.title, document.text, *anchors]))
    hashes = {_short_hash(sentence.strip()) for sentence in _SENTENCE.findall(document.text[:MAX_TEXT_CHARS])}
    return PageSample(
        url,
        _short_hash(document.title),
        digest if len(document.text) >= MIN_TEXT_CHARS else 0,
        sorted(hashes)[:SKETCHED_SENTENCES],
        facets_of(url, [link.url for link in document.links]),
    )


def _short_hash(text: str) -> int:
    return crc32(text.encode(errors="replace")) >> 12
