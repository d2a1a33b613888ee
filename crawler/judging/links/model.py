"""Learns during the crawl which links lead to relevant pages."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import numpy.typing as npt

from crawler.judging.assessment import Arrays
from crawler.judging.links.evidence import LAYOUT

PRIOR = np.array([-3.0, 4.0, 0.5, 0.5, 0.0, 1.5])


class Lead(NamedTuple):
    """An address, and what is known of it before it is fetched."""

    evidence: bytes
    anchor: str
    url: str


class LinkModel:
    def __init__(self, arrays: Arrays | None) -> None:
        self._weights = PRIOR if arrays is None else arrays["weights"]

    def priorities(self, leads: Sequence[Lead]) -> list[float]:
        """The relevance to expect of each lead's page, from 0 to 1."""
        return [float(priority) for priority in 1 / (1 + np.exp(-_features(leads) @ self._weights))]


def train_links(leads: Sequence[Lead], outcomes: Sequence[float], weights: Sequence[float]) -> Arrays:
    """Fit a model to how relevant fetched pages turned out to be."""
    from sklearn.linear_model import Ridge

    if not leads:
        return {"weights": PRIOR}
    features, clipped = _features(leads), np.clip(outcomes, 0.02, 0.98)
    missed = np.log(clipped / (1 - clipped)) - features @ PRIOR
    return {"weights": PRIOR + Ridge(alpha=3, fit_intercept=False).fit(features, missed, np.array(weights)).coef_}


def _features(leads: Sequence[Lead]) -> npt.NDArray[np.float64]:
    packed = b"".join(lead.evidence.ljust(LAYOUT.size, b"\0")[: LAYOUT.size] for lead in leads)
    referrers, relevance, best, share, keywords = np.frombuffer(packed, "<f4").reshape(-1, 5).T.astype(float)
    mean = relevance / np.maximum(referrers, 1)
    return np.column_stack([np.ones(len(leads)), mean, best, np.log1p(10 * share), np.log1p(referrers), keywords])
