"""With a sentence model: the vectors of links' texts, and their likeness to the links that led to relevant pages.

A link's vector is stored with its evidence, so any process can weigh it again without the model.
"""

import re
from collections import OrderedDict
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

import numpy as np
import numpy.typing as npt

from canon.encoder import Encoder, Floats, packed, unit
from crawler.judging.links.wording import MAX_WORDS, name

CACHED_TEXTS = 10_000  # about 6 MB
FIRST_TEXTS = 600  # may be encoded at once, since the first pages' links are all that there is to choose from
TEXTS_PER_PAGE = 8  # after those. Each takes a millisecond or two
TAG_BYTES = 4  # before each vector, to say which model made it
TOPIC_PAGES = 3  # the topic's own words count as this many pages among those that were fetched

_WORD = re.compile(r"[^\W\d_]{2,30}")
_FILE_ENDING = re.compile(r"(?:\bindex)?\.\w{2,5}(?:\?.*)?$")


def link_text(anchor: str, url: str) -> str:
    """Each word of the anchor and of the file's name, once. "Download" says nothing, but its address may."""
    words = _WORD.findall(_FILE_ENDING.sub("", name(anchor, url)).lower())
    return " ".join(list(dict.fromkeys(words))[:MAX_WORDS])


def tag_of(encoder: Encoder) -> bytes:
    return crc32(encoder.name.encode()).to_bytes(TAG_BYTES)


class LinkEncoder:
    """Encodes the texts of the most promising links, within an allowance that each page adds to."""

    def __init__(self, encoder: Encoder, topic_words: str) -> None:
        self._encoder, self._cache = encoder, _cache_of(encoder)
        self._allowance = FIRST_TEXTS
        self.tag = tag_of(encoder)
        self.topic_vector = encoder.page("", topic_words)

    def vectors(self, texts: Sequence[str], pages: int) -> list[bytes]:
        """For the texts of the links on so many pages, given the best first. One that is not afforded gets no bytes."""
        self._allowance = min(self._allowance + TEXTS_PER_PAGE * pages, FIRST_TEXTS)
        cache = self._cache
        if new := [text for text in dict.fromkeys(texts) if text and text not in cache][: self._allowance]:
            self._allowance -= len(new)
            cache.update(zip(new, (self.tag + packed(row) for row in self._encoder.phrases(new)), strict=True))
        found = [cache.get(text, b"") for text in texts]
        for text in filter(cache.__contains__, texts):
            cache.move_to_end(text)
        while len(cache) > CACHED_TEXTS:
            cache.popitem(last=False)
        return found


@lru_cache(1)
def _cache_of(_encoder: Encoder) -> OrderedDict[str, bytes]:
    """Shared by a process's topics and shifts."""
    return OrderedDict()


class Prototype(NamedTuple):
    """What the text of a good link is like."""

    tag: bytes
    vector: Floats
    usual: float = 0  # the likeness of the links that were followed, on average

    def likenesses(self, vectors: Sequence[bytes]) -> npt.NDArray[np.float64]:
        """How much more alike than usual each is. It is 0 for a link with no vector, or with another model's."""
        rows, matrix = _opened(vectors, self.tag, len(self.vector))
        found = np.zeros(len(vectors))
        found[rows] = matrix @ self.vector - self.usual
        return found


def fit_prototype(encoder: LinkEncoder, vectors: Sequence[bytes], outcomes: Sequence[float]) -> Prototype:
    """Rocchio's method: towards the links that led to relevant pages, and away from those that did not."""
    topic = encoder.topic_vector
    rows, matrix = _opened(vectors, encoder.tag, len(topic))
    relevance = np.array([outcomes[row] for row in rows])
    good, bad = relevance**2, (1 - relevance) ** 2
    towards = (TOPIC_PAGES * topic + good @ matrix) / (TOPIC_PAGES + good.sum())
    away = bad @ matrix / (TOPIC_PAGES + bad.sum())
    vector = unit(towards - away)
    return Prototype(encoder.tag, vector, float((matrix @ vector).mean()) if rows else 0)


def _opened(vectors: Sequence[bytes], tag: bytes, size: int) -> tuple[list[int], Floats]:
    """The places of those that this model made, and a row for each."""
    rows = [row for row, one in enumerate(vectors) if len(one) == TAG_BYTES + size and one.startswith(tag)]
    joined = b"".join([vectors[row][TAG_BYTES:] for row in rows])
    return rows, unit(np.frombuffer(joined, np.int8).reshape(len(rows), size).astype(np.float32))
