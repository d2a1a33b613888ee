"""A page's words, by multinomial naive Bayes. It starts from the examples in data/, and learns from decisions."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice
from math import log

import numpy as np

from canon.data_files import read_lines
from crawler.judging.assessment import Arrays
from crawler.judging.webcams.detection import Detection
from crawler.judging.webcams.detectors.headings import labels_a_webcam
from crawler.judging.webcams.page import WebcamPage
from crawler.judging.webcams.patterns import DATA

NAME = "text"
MODEL_NAME = "webcam text"
SMOOTHING = 0.1  # k: webcam pages have few words, and a whole |V| would drown them
MAX_WORDS = 100
MIN_PAGES_FOR_A_WORD = 3  # the formula leans to the class with fewer words, and most of all for rare ones
MAX_VOCABULARY_WORDS = 50_000
MAX_HEADINGS = 10
MAX_CHARS = 5_000
MOST_POINTS = 12
FEWEST_POINTS = -8
FEWEST_WITH_A_SECTION = -3  # a club's or weather station's page may be mostly about other things
CHARS_PER_LOST_POINT = 300  # a short page is no article, whatever its few words are
POINTS_PER_NAT = 2

# Scripts that are written without spaces are read two characters at a time.
_WORD = re.compile(r"[\u3040-\u9fff]{1,2}|[^\W\d_\u3040-\u9fff]{3,30}")


def train(decisions: Iterable[tuple[str, bool]]) -> Arrays:
    """Count the words of decided pages, each given as its title and text, and whether it shows a webcam."""
    decisions = list(decisions)
    webcam, other = _count(decisions)
    pages = Counter(word for text, _ in decisions for word in set(_words(text)))
    vocabulary = sorted(word for word, n in pages.most_common(MAX_VOCABULARY_WORDS) if n >= MIN_PAGES_FOR_A_WORD)
    return {
        "words": np.array(vocabulary, dtype=str),
        "webcam": np.array([webcam[word] for word in vocabulary], dtype=np.int32),
        "other": np.array([other[word] for word in vocabulary], dtype=np.int32),
    }


class TextDetector:
    def __init__(self, learned: Arrays | None = None, k: float = SMOOTHING) -> None:
        webcam, other = (counts.copy() for counts in _examples())
        if learned:
            words = learned["words"].tolist()
            webcam.update(dict(zip(words, learned["webcam"].tolist(), strict=True)))
            other.update(dict(zip(words, learned["other"].tolist(), strict=True)))
        vocabulary = webcam.keys() | other.keys()
        # P(word | class) = (n(word, class) + 1) / (n(class) + k·|V|)
        balance = log((other.total() + k * len(vocabulary)) / (webcam.total() + k * len(vocabulary)))
        self._weights = {word: log((webcam[word] + 1) / (other[word] + 1)) + balance for word in vocabulary}

    def log_odds(self, text: str) -> float:
        """Above zero for a webcam page. The classes are taken to be equally likely, and unknown words say nothing."""
        return sum(self._weights.get(word, 0.0) for word in _words(text))

    def detect(self, page: WebcamPage) -> Iterator[Detection]:
        text = text_of(page)
        fewest = max(FEWEST_POINTS, -(len(page.text) // CHARS_PER_LOST_POINT))
        if any(map(labels_a_webcam, page.headings)):
            fewest = max(fewest, FEWEST_WITH_A_SECTION)
        points = max(fewest, min(MOST_POINTS, round(POINTS_PER_NAT * self.log_odds(text))))
        if points:
            known = sorted(
                set(_words(text)) & self._weights.keys(), key=lambda word: (-points * self._weights[word], word)
            )
            verb = "reads like" if points > 0 else "does not read like"
            yield Detection(NAME, points, f"It {verb} a webcam page: {', '.join(known[:5])}.")


def text_of(page: WebcamPage) -> str:
    return " ".join((page.title, *page.headings[:MAX_HEADINGS], page.text))


def _words(text: str) -> list[str]:
    return [
        match[0] for match in islice(_WORD.finditer(unicodedata.normalize("NFKC", text[:MAX_CHARS]).lower()), MAX_WORDS)
    ]


def _count(texts: Iterable[tuple[str, bool]]) -> tuple[Counter[str], Counter[str]]:
    webcam: Counter[str] = Counter()
    other: Counter[str] = Counter()
    for text, is_webcam in texts:
        (webcam if is_webcam else other).update(_words(text))
    return webcam, other


@cache
def _examples() -> tuple[Counter[str], Counter[str]]:
    return _count(
        (line, name == "webcam") for name in ("webcam", "other") for line in read_lines(DATA / f"{name}_texts.txt")
    )
