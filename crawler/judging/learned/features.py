"""A document as the models see it: weighted features of its title and opening."""

import struct
from dataclasses import dataclass
from functools import lru_cache
from zlib import crc32

import numpy as np
import numpy.typing as npt

from canon.normalise import spaced
from canon.plurals import singular
from crawler.judging.wordlists import word_list

MAX_TITLE_CHARS = 500
MAX_TEXT_CHARS = 5_000  # a text has shown what it is about by then
TITLE_WEIGHT = 12.0
OPENING_WEIGHT = 6.0  # what the first word counts for beyond a late one
OPENING_WORDS = 25  # how soon half of that is gone
AFFIX_CHARS = 5
MAX_WEIGHTY_TERMS = 8

Floats = npt.NDArray[np.floating]
Features = npt.NDArray[np.uint32]

_NO_FEATURES = bytes(12)


@dataclass(frozen=True, slots=True)
class FeatureBag:
    features: Features  # hashes, each once, in order
    weights: Floats


class DocumentWords:
    """The words of one document, from which its bag is made and its scores are explained."""

    def __init__(self, title: str, text: str) -> None:
        in_title = spaced(title[:MAX_TITLE_CHARS]).casefold().split()
        in_text = spaced(text[:MAX_TEXT_CHARS]).casefold().split()
        self._words = in_title + in_text
        self._features = np.frombuffer(b"".join(map(_packed_features, self._words)), "<u4").reshape(-1, 3)
        fading = 1 + OPENING_WEIGHT * OPENING_WORDS / (OPENING_WORDS + np.arange(len(in_text)))
        weights = np.concatenate([np.full(len(in_title), TITLE_WEIGHT), fading])
        features, self._places = np.unique(self._features.ravel(), return_inverse=True)
        totals = np.log1p(np.bincount(self._places, weights.repeat(3)), dtype=np.float32)
        self._real = features != 0
        self.bag = FeatureBag(features[self._real], totals[self._real])

    def weightiest(self, effects: Floats) -> tuple[str, ...]:
        """The words whose features add up to the most, given an effect for each feature in the bag."""
        padded = np.zeros(len(self._real))
        padded[self._real] = effects
        by_word = padded[self._places].reshape(-1, 3).sum(axis=1)
        firsts = np.unique(self._features[:, 0], return_index=True)[1]
        ranked = (self._words[at] for at in firsts[np.argsort(-by_word[firsts])[:50]] if by_word[at] > 0)
        return tuple(word for word in ranked if not word.isdigit())[:MAX_WEIGHTY_TERMS]


def logistic(odds: Floats | float) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(odds / 2))


def features_of(word: str) -> list[int]:
    """What a word in lower case adds to a bag."""
    return [feature for feature in struct.unpack("<3I", _packed_features(word)) if feature]


def forget_words() -> None:
    """Empty the caches that reading many documents has filled."""
    _packed_features.cache_clear()
    singular.cache_clear()


@lru_cache(maxsize=100_000)
def _packed_features(word: str) -> bytes:
    """Three hashes: of the word, its start and its end. Those stand in for stemming, and work in any language."""
    if word in word_list("stop_words") or (len(word) == 1 and word.isascii()):
        return _NO_FEATURES
    if word.isdigit():  # only a number's size and first digits tell anything, such as a year's century
        return struct.pack("<3I", crc32(f"{word[:2]}#{len(word)}".encode()), 0, 0)
    word = singular(word)
    forms = (word, f"{word[:AFFIX_CHARS]}-", f"-{word[-AFFIX_CHARS:]}")
    return struct.pack("<3I", *(crc32(form.encode()) for form in forms))
