"""Turns scores, which only put finds in order, into chances.

People review the likeliest first, so their decisions alone make the rest of the queue look far better than it is.
The log-odds of all finds, decided or not, are therefore fitted together as two bell curves, the good and the bad.
A find's verdict is used where it is known, and estimated where it is not (expectation maximisation).
"""

from collections.abc import Sequence

import numpy as np

from canon.chances import ChanceCurve, log_odds
from crawler.judging.assessment import Arrays
from crawler.judging.learned.features import Floats, logistic

MIN_DECISIONS = 30
MIN_OF_EACH = 5  # approvals, and as many rejections
MIN_RANKING = 0.65  # the share of pairs of an approval and a rejection that the test put in the right order
SHARED_SPREAD = 0.5  # how far each curve's variance is drawn towards that of both
ROUNDS = 100


def calibrated(relevance: Arrays, waiting_scores: Sequence[float]) -> ChanceCurve | None:
    """Given the relevance model, and its scores for all that awaits a decision. None if too little is known."""
    if "sampled" not in relevance or not waiting_scores:
        return None
    slope, offset = relevance["calibration"]
    decided = slope * relevance["held_out"][relevance["sampled"]] + offset
    approved = relevance["approved"][relevance["sampled"]]
    if len(approved) < MIN_DECISIONS or min(approved.sum(), (~approved).sum()) < MIN_OF_EACH:
        return None
    if np.searchsorted(np.sort(decided[~approved]), decided[approved]).mean() < MIN_RANKING * (~approved).sum():
        return None
    waiting = np.array([log_odds(score) for score in waiting_scores])
    steepness, good = _mixture(decided, approved.astype(float), waiting)
    return ChanceCurve(steepness, _offset(steepness * waiting, good)) if steepness > 0 else None


def _mixture(decided: Floats, approved: Floats, waiting: Floats) -> tuple[float, float]:
    """How steeply the chance rises with the log-odds, and how many of the waiting are good."""
    odds = np.append(decided, waiting)
    chances: Floats = np.zeros(len(waiting))
    for _ in range(ROUNDS):
        good = np.append(approved, chances)
        sides = np.array([1 - good, good])
        sizes = sides.sum(axis=1)
        means = sides @ odds / sizes
        squares = (sides * (odds - means[:, None]) ** 2).sum(axis=1) + 1e-6
        shared = squares.sum() / len(odds)
        variances = SHARED_SPREAD * shared + (1 - SHARED_SPREAD) * squares / sizes
        fit = np.log(sizes / np.sqrt(variances)) - (waiting[:, None] - means) ** 2 / (2 * variances)
        chances = logistic(fit[:, 1] - fit[:, 0])
    return float((means[1] - means[0]) / shared), float(chances.sum())


def _offset(odds: Floats, total: float) -> float:
    """What to add to the log-odds, so that their chances add up to the total."""
    from scipy.optimize import brentq

    total = min(max(total, 1e-3), len(odds) - 1e-3)
    reach = np.abs(odds).max() + 30
    return float(brentq(lambda offset: logistic(odds + offset).sum() - total, -reach, reach))
