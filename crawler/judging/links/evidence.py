"""What the pages that link to an address say about it, gathered into a few bytes."""

import struct
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from canon.keywords import Matcher, Role
from crawler.judging.assessment import Glance
from crawler.reading.document import Document


class Clue(NamedTuple):
    """What one link says about its target."""

    strength: float
    relevance: float
    share: float
    keywords: float


class Evidence(NamedTuple):
    """The clues to one address, pooled."""

    referrers: float = 0
    relevance: float = 0
    best: float = 0
    share: float = 0
    keywords: float = 0


LAYOUT = struct.Struct(f"<{len(Evidence._fields)}f")


def clues(document: Document, glance: Glance, matcher: Matcher) -> list[Clue]:
    """A clue for each of the document's links, in order."""
    share = glance.relevance / max(len(document.links), 1)
    return [
        bare_clue(link.url, link.anchor, glance.relevance, matcher)._replace(share=share) for link in document.links
    ]


def bare_clue(url: str, anchor: str, relevance: float, matcher: Matcher) -> Clue:
    """The clue in a link with no page around it: one from a sitemap, a feed or a search result."""
    found = matcher.count(f"{anchor} . {unquote(urlsplit(url).path).replace('_', ' ')}")
    keywords = sum({Role.CORE: 1, Role.SUBJECT: 0.5}.get(term.role, 0) for term in found)
    return Clue(relevance + keywords, relevance, 0, keywords)


def gather(evidence: bytes, clue: Clue) -> bytes:
    """The evidence with one more link in it."""
    old = _unpack(evidence)
    return LAYOUT.pack(
        old.referrers + 1,
        old.relevance + clue.relevance,
        max(old.best, clue.relevance),
        old.share + clue.share,
        max(old.keywords, clue.keywords),
    )


def revise(evidence: bytes, was: float, now: float) -> bytes:
    """The evidence after a decision changed the relevance of a page that links here."""
    old = _unpack(evidence)
    return LAYOUT.pack(*old._replace(relevance=max(old.relevance + now - was, 0)))


def _unpack(evidence: bytes) -> Evidence:
    return Evidence(*LAYOUT.unpack(evidence)) if len(evidence) == LAYOUT.size else Evidence()
