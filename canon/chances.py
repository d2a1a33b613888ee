"""A find's score puts it in order. Only a curve that was fitted to decisions makes that score a chance."""

import math
from typing import NamedTuple

SMALLEST_SCORE = 1e-9


class ChanceCurve(NamedTuple):
    slope: float
    offset: float

    def chance(self, score: float) -> float:
        return 0.5 + 0.5 * math.tanh((self.slope * log_odds(score) + self.offset) / 2)

    def score(self, chance: float) -> float:
        return 0.5 + 0.5 * math.tanh((log_odds(chance) - self.offset) / self.slope / 2)


def log_odds(score: float) -> float:
    score = min(max(score, SMALLEST_SCORE), 1 - SMALLEST_SCORE)
    return math.log(score / (1 - score))
