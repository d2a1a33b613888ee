"""Trains the relevance model, a linear SVM over words, meaning and keywords, and tests how far it can be trusted."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.optimize import minimize

from crawler.judging.assessment import TopicConfig
from crawler.judging.learned import comparison
from crawler.judging.learned.dataset import (
    VECTOR_SCALE,
    Mask,
    Trained,
    TrainingExample,
    balancing_weights,
    folds,
    meaning_columns,
    setting_key,
)
from crawler.judging.learned.features import FeatureBag, Floats, logistic
from crawler.judging.learned.relevance import NAME, RelevanceModel, tempered
from crawler.judging.learned.svm import fit_svm
from crawler.judging.learned.vocabulary import Vocabulary

MAX_FEATURES = 200_000
SOFTNESS = 0.1  # the SVM's C
APPROVAL_WEIGHT = 3.0  # to miss a good page is worse than to show a bad one
KEYWORD_SCALE = 0.25  # the length of the keyword feature, where all the words together have 1
KEYWORD_LESSONS = 10  # the keywords lead the ranking until there are about this many lessons
SLOPE_PENALTY = 1 / 60
SLOPES = (3.0, 8.0)  # bounds on the calibration, which must never flatten or reverse the ranking

# A blank page stands in for a side with no lesson yet, so that likeness to the other side still ranks.
BLANKS = [FeatureBag(np.zeros(0, np.uint32), np.zeros(0, np.float32))] * 2  # an approval and a rejection

MIN_TO_TEST = 5  # approvals, and as many rejections
MIN_TO_TRUST = 15
MAX_LOST_SHARE = 0.02  # of the approvals, that may fall below the threshold in the test
SAFETY_MARGIN = 0.1
MAX_ASIDE_CHANCE = 0.25
MIN_CAUGHT_SHARE = 0.25  # of the rejections
MIN_RANKING = 0.8  # the share of pairs of an approval and a rejection that are put in the right order


def train_relevance(lessons: Sequence[TrainingExample], profile: TopicConfig) -> Trained:
    """There must be at least one lesson."""
    bags = [lesson.bag for lesson in lessons]
    approved = np.array([lesson.on_topic for lesson in lessons])
    vocabulary = Vocabulary.learn(bags, 1, MAX_FEATURES)
    priors = [[one.meaning.relevance if one.meaning else one.keyword_relevance] for one in lessons]
    others = np.hstack([meaning_columns(lessons), KEYWORD_SCALE * np.array(priors)])
    rows, words = vocabulary.matrix(bags + BLANKS, np.pad(others, ((0, len(BLANKS)), (0, 0)))), len(vocabulary.features)

    margins: Floats = np.zeros(len(lessons))
    for held in folds(approved, lessons):
        weights, intercept = _fit(rows, approved, ~held)
        margins[held] = (rows @ weights.astype(rows.dtype))[np.flatnonzero(held)] + intercept
    margins = tempered(margins, np.array([len(bag.features) for bag in bags], float))
    slope, offset = _calibration(margins, approved)
    report = _report(margins, approved, slope, offset)

    weights, intercept = _fit(rows, approved, np.ones_like(approved))
    arrays = {
        **vocabulary.arrays(),
        **comparison.record(lessons, margins, setting_key(profile.terms, profile)),
        "weights": weights[:words].astype(np.float32),
        **({"vector_weights": VECTOR_SCALE * weights[words:-1]} if lessons[0].meaning else {}),
        "keyword_weight": np.array(KEYWORD_SCALE * weights[-1]),
        "intercept": np.array(intercept),
        "approved": approved,
        "sampled": np.array([lesson.is_sampled for lesson in lessons]),
        "calibration": np.array([slope, offset]),
        "aside_below": np.array(report["aside_below"]),
    }
    if not (old := profile.models.get(NAME)):
        return Trained(arrays, report, is_worse=False)
    model = RelevanceModel(old)
    is_worse = comparison.is_worse(
        arrays,
        old,
        lessons,
        lambda lesson: model.margin(lesson.bag, lesson.keyword_relevance, lesson.meaning),
        lambda answers: _ranked_right(answers, approved),
    )
    return Trained(arrays, report, is_worse)


def _fit(rows: Any, approved: Mask, used: Mask) -> tuple[Floats, float]:
    """The weights and the intercept. The last column is the keywords', and the last rows are the blanks."""
    lead = KEYWORD_LESSONS / (KEYWORD_LESSONS + int(used.sum()))
    used = np.append(used, [not approved[used].any(), approved[used].all()])
    approved = np.append(approved, [True, False])
    emphasis = np.zeros(len(used))
    emphasis[used] = balancing_weights(approved[used]) * np.where(approved[used], APPROVAL_WEIGHT, 1)
    weights, intercept = fit_svm(rows, approved, SOFTNESS * emphasis)
    weights[-1] = max(weights[-1], 0) + lead / KEYWORD_SCALE
    return weights, intercept - lead / 2


def _calibration(margins: Floats, approved: Mask) -> tuple[float, float]:
    """The slope and offset that turn a margin into a score. It is too hopeful to be shown as a chance."""
    if min(approved.sum(), (~approved).sum()) < MIN_TO_TEST:
        return SLOPES[0], 0.0
    signs = np.where(approved, 1, -1)

    def log_loss(line: Floats) -> float:
        return float(np.logaddexp(0, -signs * (line[0] * margins + line[1])).sum() + SLOPE_PENALTY * line[0] ** 2)

    slope = float(minimize(log_loss, [SLOPES[0], 0], bounds=[SLOPES, (None, None)]).x[0])
    offsets = np.linspace(-8, 8, 161)
    expected = np.array([logistic(slope * margins + offset).mean() for offset in offsets])
    return slope, float(offsets[np.abs(expected - approved.mean()).argmin()])


def _ranked_right(margins: Floats, approved: Mask) -> Floats:
    """For each lesson, the share of the other side that it is on the right side of. The mean is the ROC area."""
    shares = np.zeros(len(margins))
    for side, sign in ((approved, 1), (~approved, -1)):
        others = np.sort(sign * margins[~side])
        shares[side] = np.searchsorted(others, sign * margins[side]) / max(len(others), 1)
    return shares


def _report(margins: Floats, approved: Mask, slope: float, offset: float) -> dict[str, Any]:
    approvals, rejections = int(approved.sum()), int((~approved).sum())
    report: dict[str, Any] = {"approvals": approvals, "rejections": rejections, "aside_below": 0.0}
    report["wanted"] = [max(0, MIN_TO_TRUST - count) for count in (approvals, rejections)]
    if min(approvals, rejections) < MIN_TO_TEST:
        return report
    report["ranking"] = float(_ranked_right(margins, approved).mean())
    report["precision"] = float(approved[margins >= np.quantile(margins[approved], 0.1, method="lower")].mean())
    lowest = float(np.quantile(margins[approved], MAX_LOST_SHARE, method="lower")) - SAFETY_MARGIN
    threshold = min(float(logistic(slope * lowest + offset)), MAX_ASIDE_CHANCE)
    aside = logistic(slope * margins + offset) < threshold
    if not any(report["wanted"]) and report["ranking"] >= MIN_RANKING and aside[~approved].mean() >= MIN_CAUGHT_SHARE:
        report |= {"aside_below": threshold, "caught": aside[~approved].mean(), "lost": aside[approved].mean()}
    return report
