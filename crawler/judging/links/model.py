"""Learns during the crawl which links lead to relevant pages.

It is a logistic regression on an address's evidence and on the words of its best link. Training fits only the
difference from weights that were set by reasoning, or by the words of approved pages, so a few pages move it a little
and many move it far. With a sentence model, the likeness of the link's text to earlier good ones is one more signal.
"""

import operator
from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import numpy.typing as npt

from crawler.judging.assessment import Arrays
from crawler.judging.learned.words import ApprovedWords
from crawler.judging.links.features import columns, vector_in
from crawler.judging.links.likeness import LinkEncoder, Prototype, fit_prototype
from crawler.judging.links.wording import known_words, traits

Floats = npt.NDArray[np.float64]


class Weight(NamedTuple):
    prior: float  # in log odds
    freedom: float = 0.6  # about how far training may move it


WEIGHTS = {
    "any link": Weight(-3.0, freedom=2),
    "mean relevance": Weight(1.2),
    "relevance by attention": Weight(1.0),
    "share of relevance": Weight(0.3),
    "referrers": Weight(0.4),
    "off-topic referrers": Weight(-0.4),
    "mean warmth": Weight(2.2),
    "total warmth": Weight(0.6),
    "greatest warmth": Weight(0.3),
    "cold links": Weight(-0.2),
    "core keyword": Weight(2.0),
    "subject keyword": Weight(1.3),
    "exclusion keyword": Weight(-2.0),
    "decisions": Weight(1.0, freedom=0.1),  # a moderator's word should count, whatever the crawl has seen
}
LIKENESS = Weight(5.0)  # with much more, the crawl keeps to one corner of its topic
TRAIT_FREEDOM = 3.0
MAX_TRAITS = 5000  # the commonest are learned
CACHED_TRAITS = 20_000
NEWTON_STEPS = 3
MIN_CURVATURE = 0.08  # keeps a step short where the model is sure and wrong

_PRIOR, _FREEDOM = np.array(list(WEIGHTS.values())).T


class LinkCandidate(NamedTuple):
    """An address, and what is known of it before it is fetched."""

    evidence: bytes
    anchor: str
    url: str


class LinkModel:
    def __init__(self, arrays: Arrays | None, approved: ApprovedWords) -> None:
        self._weights, learned = _PRIOR, known_words()
        self._prototype, self._likeness_weight = None, 0.0
        if arrays is not None and "prototype" in arrays:
            usual, self._likeness_weight = arrays["likeness"].tolist()
            self._prototype = Prototype(arrays["encoder"].tobytes(), arrays["prototype"], usual)
        if arrays is not None:
            self._weights = arrays["weights"]
            learned = learned | dict(zip(arrays["traits"].tolist(), arrays["trait_weights"].tolist(), strict=True))
        self._weigh = lru_cache(CACHED_TRAITS)(lambda trait: learned.get(trait, 0) + _approval(trait, approved))

    def priorities(self, leads: Sequence[LinkCandidate]) -> list[float]:
        """Each lead's chance of being on topic. One with no evidence was chosen by a person, and comes first."""
        wording = [_wording(lead, self._weigh) for lead in leads]
        log_odds = _features(leads) @ self._weights + wording
        if self._prototype:
            log_odds += self._likeness_weight * self._prototype.likenesses(_vectors(leads))
        chances = _chance(log_odds).tolist()
        return [chance if lead.evidence else 1.0 for lead, chance in zip(leads, chances, strict=True)]


def train_links(
    leads: Sequence[LinkCandidate],
    outcomes: Sequence[float],
    approved: ApprovedWords,
    encoder: LinkEncoder | None = None,
) -> Arrays:
    """Fit a model to how relevant fetched pages turned out to be."""
    from scipy import sparse

    rows = [row for row, lead in enumerate(leads) if lead.evidence]
    leads, outcomes = [leads[row] for row in rows], [outcomes[row] for row in rows]
    prototype = fit_prototype(encoder, _vectors(leads), outcomes) if encoder else None
    likenesses = prototype.likenesses(_vectors(leads)) if prototype else np.zeros(len(leads))
    names, wording = _trait_matrix(leads)
    design = sparse.hstack([sparse.csr_array(np.column_stack([_features(leads), likenesses])), wording], format="csr")
    prior = np.concatenate([_PRIOR, [LIKENESS.prior], [known_words().get(name, 0) for name in names]])
    freedom = np.concatenate([_FREEDOM, [LIKENESS.freedom], np.full(len(names), TRAIT_FREEDOM)])
    fitted = prior
    if rows:
        offsets = design @ prior + wording @ np.array([_approval(name, approved) for name in names])
        fitted = prior + freedom * _fit(design @ sparse.diags_array(freedom), offsets, np.array(outcomes))
    weights, (likeness_weight,), trait_weights = np.split(fitted, [len(WEIGHTS), len(WEIGHTS) + 1])
    arrays = {"weights": weights, "traits": np.array(names, str), "trait_weights": trait_weights}
    if prototype:
        arrays["encoder"] = np.frombuffer(prototype.tag, np.uint8)
        arrays["prototype"] = prototype.vector
        arrays["likeness"] = np.array([prototype.usual, likeness_weight])
    return arrays


def _vectors(leads: Sequence[LinkCandidate]) -> list[bytes]:
    return [vector_in(lead.evidence) for lead in leads]


def _wording(lead: LinkCandidate, weigh: Callable[[str], float]) -> float:
    found = traits(lead.anchor, lead.url)
    return float(sum(map(operator.mul, map(weigh, found), found.values())))


def _approval(trait: str, approved: ApprovedWords) -> float:
    return 0 if ":" in trait else approved.weight(trait)


def _features(leads: Sequence[LinkCandidate]) -> Floats:
    """A row for each lead, and a column for each of WEIGHTS."""
    seen = columns([lead.evidence for lead in leads])
    referrers = np.maximum(seen["referrers"], 1)
    features = {
        "any link": np.ones(len(leads)),
        "mean relevance": seen["relevance"] / referrers,
        "relevance by attention": seen["share"] / np.maximum(seen["attention"], 1e-9),
        "share of relevance": np.log1p(20 * seen["share"]),
        "referrers": np.log(referrers),
        "off-topic referrers": np.log1p(seen["doubt"]),
        "mean warmth": seen["warmth"] / (seen["in_text"] + 0.5),
        "total warmth": np.log1p(seen["warmth"]),
        "greatest warmth": seen["warmest"],
        "cold links": np.log1p(seen["cold"]),
        "core keyword": seen["core"],
        "subject keyword": seen["subject"],
        "exclusion keyword": seen["excluded"],
        "decisions": seen["decided"] / referrers,
    }
    return np.array([features[name] for name in WEIGHTS]).T


def _trait_matrix(leads: Sequence[LinkCandidate]) -> tuple[list[str], Any]:
    """The commonest traits, and a sparse matrix with a row for each lead and a column for each of them."""
    from scipy import sparse

    found = [traits(lead.anchor, lead.url) for lead in leads]
    names = [name for name, _ in Counter(name for one in found for name in one).most_common(MAX_TRAITS)]
    column = {name: index for index, name in enumerate(names)}
    cells = [(row, column[name], one[name]) for row, one in enumerate(found) for name in one if name in column]
    rows, cols, amounts = np.array(cells).reshape(-1, 3).T
    return names, sparse.csr_array((amounts, (rows.astype(int), cols.astype(int))), shape=(len(leads), len(names)))


def _fit(design: Any, offsets: Floats, targets: Floats) -> Floats:
    """Logistic regression by Newton's method. scikit-learn's takes neither offsets nor soft targets."""
    from scipy import sparse
    from scipy.sparse.linalg import lsqr

    fitted = np.zeros(design.shape[1])
    for _ in range(NEWTON_STEPS):
        shift = design @ fitted
        chances = _chance(offsets + shift)
        curvature = np.maximum(chances * (1 - chances), MIN_CURVATURE)
        working = shift + (targets - chances) / curvature
        scale = np.sqrt(curvature)
        fitted = lsqr(sparse.diags_array(scale) @ design, scale * working, damp=1, atol=1e-4, btol=1e-4)[0]
    return fitted


def _chance(log_odds: Floats) -> Floats:
    return np.exp(-np.logaddexp(0, -log_odds))
