"""What a judge knows about a topic, and what it says about a document."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Protocol

import numpy.typing as npt

from canon.cameras import CameraKind
from canon.encoder import Encoder
from canon.keywords import Matcher, Term
from canon.places.place import Place
from canon.url_causes import UrlCause
from crawler.reading.document import Document

Arrays = Mapping[str, npt.NDArray[Any]]
"""A trained model as it is stored: named arrays of numbers or strings, never objects."""


@dataclass(frozen=True, slots=True)
class CategorySpec:
    """A category, as the curator described it."""

    slug: str
    name: str
    description: str = ""
    keywords: tuple[str, ...] = ()


@dataclass(frozen=True)
class TopicConfig:
    """Everything that judging needs to know about a topic."""

    kind: str = "documents"
    terms: tuple[Term, ...] = ()
    subjects: tuple[CategorySpec, ...] = ()
    min_core: int = 1
    min_further: int = 2
    webcam_threshold: int = 30
    find_places: bool = False
    learned_aside: bool = True  # whether the trained models may set pages aside
    models: Mapping[str, Arrays] = field(default_factory=dict)  # by name, such as "subject" or "relevance"
    encoder: Encoder | None = None  # None while no sentence model is on
    description: str = ""  # the topic's name and introduction, for that model


class Verdict(StrEnum):
    QUEUE = "queue"  # a moderator should see it
    ASIDE = "aside"  # kept as a resource, out of the queue
    OFF_TOPIC = "off topic"  # not kept


class AsideCause(StrEnum):
    EXCLUSION_KEYWORD = "keyword"
    OTHER_SUBJECT = "subject"
    UNLIKELY = "relevance"


@dataclass(frozen=True, slots=True)
class Signal:
    """One sign that a page shows a webcam."""

    name: str
    points: int
    evidence: str


@dataclass(frozen=True, slots=True)
class DetectedCamera:
    url: str  # as written, if the page is a local file
    kind: CameraKind
    label: str = ""


@dataclass(frozen=True, slots=True)
class GateResult:
    """The cheap verdict, given to every page."""

    passes: bool  # it deserves the full reading and an assessment
    reason: str
    relevance: float  # 0 to 1: how much the page is about the topic, which is what its links inherit
    near_miss: bool = False
    is_hub: bool = False  # worth keeping for its links, whatever its own worth
    cause: UrlCause = UrlCause.UNKNOWN
    exclusion_keywords: tuple[str, ...] = ()  # those that kept it out


@dataclass(frozen=True, slots=True)
class Assessment:
    """The full verdict. It holds best guesses even for a page that is off topic."""

    verdict: Verdict
    reason: str
    score: float  # 0 to 1: the chance that a moderator approves it
    aside_cause: AsideCause | None = None
    keywords: tuple[tuple[str, int], ...] = ()  # each core or subject keyword with its count, the commonest first
    categories: tuple[str, ...] = ()  # at most two slugs, the primary first
    weighty_terms: tuple[str, ...] = ()  # the words that weighed most
    signals: tuple[Signal, ...] = ()
    place: Place | None = None
    cameras: tuple[DetectedCamera, ...] = ()
    wanted_images: tuple[str, ...] = ()  # addresses to look at before the verdict on a webcam page is final
    url_cause: UrlCause = UrlCause.ON_TOPIC  # or why it is off topic
    vector: bytes = b""  # with a sentence model: Encoder.packed_page, which canon.encoder.unpacked opens
    vector_key: int = 0  # Encoder.page_key
    refresh_seconds: int | None = None  # how often a webcam page reloads its pictures


class Judge(Protocol):
    matcher: Matcher

    def glance(self, document: Document) -> GateResult:
        """Judge a skimmed document."""

    def assess(self, document: Document) -> Assessment:
        """Judge a studied document."""

    def reconsider(self, title: str, text: str, signals: Sequence[Signal] = (), *, gated: bool = True) -> Assessment:
        """Judge again from what is stored. Unless it is `gated`, only the models can hold anything against it."""
