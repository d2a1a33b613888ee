"""What the pages that link to an address say about it, gathered into a few bytes.

With a sentence model, the vector of one link's text may follow those bytes.
"""

import operator
import struct
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import numpy.typing as npt

from canon.keywords import Matcher
from crawler.judging.assessment import GateResult
from crawler.judging.links.keyword_hits import KeywordFinder, KeywordHits
from crawler.judging.links.wording import name
from crawler.reading.document import Document, PageLink

PADDING_LINKS = 5  # added to a page's links, so that the only link of a page does not drown all others
TYPICAL_LINKS = 30  # assumed to stand beside a link that comes without a page
COLD_WARMTH = 0.1  # below this, the text around a link is about something else
CACHED_TOPICS = 16


class LinkFeatures(NamedTuple):
    """What one link, or all the links to an address, have shown."""

    # Summed over the links.
    referrers: float = 0
    relevance: float = 0
    doubt: float = 0  # counts the referrers that are off topic: a general page is linked from everywhere
    attention: float = 0  # each page divides 1 among its links
    share: float = 0  # each page divides its relevance among its links
    in_text: float = 0  # the links that stand in a main text, not in a menu or a footer
    warmth: float = 0
    cold: float = 0
    decided: float = 0  # what decisions have added to the referrers' relevance
    # The highest of any link.
    warmest: float = 0
    core: float = 0
    subject: float = 0
    excluded: float = 0


_SUMS = LinkFeatures._fields.index("warmest")
_LAYOUT = struct.Struct(f"<{len(LinkFeatures._fields)}f")


class LinkObservation(NamedTuple):
    strength: float  # compares links to one address: the strongest is the best account of why it was fetched
    evidence: LinkFeatures
    vector: bytes = b""  # of its text: see likeness.py


def clues(document: Document, links: Sequence[PageLink], glance: GateResult, matcher: Matcher) -> list[LinkObservation]:
    """A clue for each of these links of the document, in order."""
    if not links:
        return []
    spotter = _spotter(matcher)
    warmths = spotter.warmths(document.text, [link.anchor for link in links])
    return [
        _clue(link.anchor, glance.relevance, len(document.links), warmth, spotter.signs(name(link.anchor, link.url)))
        for link, warmth in zip(links, warmths, strict=True)
    ]


def bare_clue(url: str, anchor: str, relevance: float, matcher: Matcher) -> LinkObservation:
    """The clue in a link with no page around it: one from a sitemap, a feed or a search result."""
    return _clue(anchor, relevance, TYPICAL_LINKS, None, _spotter(matcher).signs(name(anchor, url)))


def gather(evidence: bytes, clue: LinkObservation, *, is_best: bool = False) -> bytes:
    """The evidence with one more link in it. Empty bytes are no evidence yet. The best link's vector is kept."""
    if not evidence:
        return _LAYOUT.pack(*clue.evidence) + clue.vector
    old, new = _LAYOUT.unpack_from(evidence), clue.evidence
    vector = clue.vector if is_best and clue.vector else vector_in(evidence) or clue.vector
    return _LAYOUT.pack(*map(operator.add, old[:_SUMS], new), *map(max, old[_SUMS:], new[_SUMS:])) + vector


def vector_in(evidence: bytes) -> bytes:
    return evidence[_LAYOUT.size :]


def revise(evidence: bytes, was: float, now: float) -> bytes:
    """The evidence after a decision changed the relevance of a page that links here. Swap the two to undo it."""
    if not evidence:
        return evidence
    old = LinkFeatures(*_LAYOUT.unpack_from(evidence))
    return _LAYOUT.pack(*old._replace(decided=old.decided + now - was)) + vector_in(evidence)


def columns(evidence: Sequence[bytes]) -> dict[str, npt.NDArray[np.float64]]:
    """Each field of Evidence, for many addresses at once."""
    packed = b"".join([one[: _LAYOUT.size] or bytes(_LAYOUT.size) for one in evidence])
    rows = np.frombuffer(packed, "<f4").reshape(len(evidence), len(LinkFeatures._fields))
    return dict(zip(LinkFeatures._fields, rows.T.astype(np.float64), strict=True))


def _clue(anchor: str, relevance: float, links: int, warmth: float | None, signs: KeywordHits) -> LinkObservation:
    attention = 1 / (links + PADDING_LINKS)
    in_text, cold = warmth is not None, warmth is not None and warmth < COLD_WARMTH
    warmth = warmth or 0
    doubt, share = (1 - relevance) ** 2, relevance * attention
    # The arguments go by position, which is twice as quick as by name.
    evidence = LinkFeatures(1, relevance, doubt, attention, share, in_text, warmth, cold, 0, warmth, *signs)
    strength = relevance + warmth / 2 + signs.core + signs.subject / 2
    return LinkObservation(strength if anchor else strength / 2, evidence)


@lru_cache(CACHED_TOPICS)
def _spotter(matcher: Matcher) -> KeywordFinder:
    return KeywordFinder(matcher.terms)
