"""Trains the category model, a ridge regression for each category, and tests it category by category."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from crawler.judging.assessment import CategorySpec, TopicConfig
from crawler.judging.learned import comparison
from crawler.judging.learned.category import NAME, CategoryClassifier, blend
from crawler.judging.learned.dataset import (
    VECTOR_SCALE,
    Trained,
    TrainingExample,
    balancing_weights,
    folds,
    meaning_columns,
    setting_key,
)
from crawler.judging.learned.features import DocumentWords, FeatureBag, Floats
from crawler.judging.learned.ridge import fit_ridge
from crawler.judging.learned.vocabulary import Indices, Vocabulary

MAX_WEIGHTS = 1_000_000  # features times categories, which keeps a stored model to about 2 MB
MIN_LESSONS_TO_PRUNE = 100  # from here on, a feature of only one document is noise
DESCRIPTION_LESSONS = 2.0  # what a category's own description counts for
TOLERANCE = 0.01  # of the regression
UNFILED = -1  # the label of an approval that has no category

MIN_EXAMPLES_TO_CORRECT = 3  # of a label, and as many labels
CORRECTION = 0.15
CORRECTION_SOFTNESS = 1_500.0  # the regression's C, times the number of lessons

ENOUGH_EXAMPLES = 10
PLENTY_OF_EXAMPLES = 50
MIN_RECALL = 0.6  # below this, a category needs examples until it has plenty
MAX_LOST_SHARE = 0.03  # of the approvals, that "other" may win in the test


def train_categories(lessons: Sequence[TrainingExample], profile: TopicConfig) -> Trained:
    """There must be at least one lesson and one category. A label is a category's index, and "other" comes last."""
    slugs = [subject.slug for subject in profile.subjects]
    other = len(slugs)
    indices = {slug: index for index, slug in enumerate(slugs)}
    labels = np.array([indices.get(lesson.category, UNFILED) if lesson.on_topic else other for lesson in lessons])
    bags = [*(lesson.bag for lesson in lessons), *map(_bag_of, profile.subjects)]
    vocabulary = Vocabulary.learn(bags, 1 if len(lessons) < MIN_LESSONS_TO_PRUNE else 2, MAX_WEIGHTS // (other + 1))
    vectors = np.pad(meaning_columns(lessons), ((0, other), (0, 0)))  # a description has words only
    rows, words = vocabulary.matrix(bags, vectors), len(vocabulary.features)

    scores, chances = np.zeros((2, len(lessons), other + 1))
    for held in folds(labels, lessons):
        weights, intercepts, examples = _fit(rows, np.where(held, UNFILED, labels), other)
        at = np.flatnonzero(held)
        scores[at] = (rows @ weights.astype(rows.dtype))[at] + intercepts
        for index in at.tolist():
            chances[index] = blend(scores[index], lessons[index].described, examples, lessons[index].meaning)
    answers = chances.argmax(axis=1)
    report = _report(slugs, labels, answers, chances[:, :other].argmax(axis=1))

    weights, intercepts, examples = _fit(rows, labels, other)
    del rows  # to make room for scikit-learn
    mixing, shifts = _correction(scores, labels, examples)
    arrays = {
        **vocabulary.arrays(),
        **comparison.record(lessons, answers, setting_key(profile.subjects, profile)),
        "slugs": np.array(slugs),
        "weights": (weights[:words] @ mixing).astype(np.float16),
        **({"vector_weights": VECTOR_SCALE * weights[words:] @ mixing} if lessons[0].meaning else {}),
        "intercepts": intercepts @ mixing + shifts,
        "examples": examples,
        "may_set_aside": np.array(report["may_set_aside"]),
    }
    if not (old := profile.models.get(NAME)):
        return Trained(arrays, report, is_worse=False)
    model = CategoryClassifier(old, profile.subjects)
    is_worse = comparison.is_worse(
        arrays,
        old,
        lessons,
        lambda lesson: model.chances(lesson.bag, lesson.described, lesson.meaning).argmax(),
        lambda given: np.where(labels == UNFILED, given != other, given == labels).astype(float),
    )
    return Trained(arrays, report, is_worse)


def _bag_of(subject: CategorySpec) -> FeatureBag:
    return DocumentWords(subject.name, ". ".join([*subject.keywords, subject.description])).bag


def _fit(rows: Any, labels: Indices, other: int) -> tuple[Floats, Floats, Floats]:
    """Weights, intercepts and the number of examples, for each label. The last rows are the descriptions."""
    examples = np.bincount(labels[labels != UNFILED], minlength=other + 1).astype(float)
    labels = np.append(labels, np.arange(other))
    used = labels != UNFILED
    emphasis = np.zeros(len(labels))  # rows are left out by their weight, since a copy of the rest would be large
    emphasis[used] = balancing_weights(labels[used])
    emphasis[-other:] *= DESCRIPTION_LESSONS
    targets = np.eye(other + 1, dtype=np.float32)[labels]
    weights = fit_ridge(rows, targets, emphasis, TOLERANCE)
    # Every category scores zero for the average document, so none is favoured for being large.
    return weights, -(rows.T @ (used / used.sum()).astype(rows.dtype)) @ weights, examples


def _correction(scores: Floats, labels: Indices, examples: Floats) -> tuple[Floats, Floats]:
    """A matrix and shifts that mend the scores where the test showed one category being taken for another."""
    mixing, shifts = np.eye(len(examples)), np.zeros(len(examples))
    known = np.flatnonzero(examples >= MIN_EXAMPLES_TO_CORRECT)
    if len(known) < MIN_EXAMPLES_TO_CORRECT:
        return mixing, shifts
    from sklearn.linear_model import LogisticRegression

    usable = np.isin(labels, known)
    # The weights set how hard it is regularised, since scikit-learn 1.10 renamed the argument for that.
    weights = np.full(usable.sum(), CORRECTION_SOFTNESS / usable.sum())
    regression = LogisticRegression(class_weight="balanced", max_iter=300)
    regression.fit(scores[usable][:, known], labels[usable], weights)
    scale = 1 + CORRECTION * max(regression.coef_.diagonal().mean(), 0)  # keeps the scores the size that they were
    mixing[np.ix_(known, known)] = (np.eye(len(known)) + CORRECTION * regression.coef_.T) / scale
    shifts[known] = CORRECTION * regression.intercept_ / scale
    return mixing, shifts


def _report(slugs: Sequence[str], labels: Indices, answers: Indices, primaries: Indices) -> dict[str, Any]:
    """`answers` may be "other". `primaries` are the categories that the lessons would be filed under regardless."""
    rejected = labels == len(slugs)
    filed = ~rejected & (labels != UNFILED)
    lost, caught = (_share(answers[side] == len(slugs)) for side in (~rejected, rejected))
    is_tested = min(rejected.sum(), (~rejected).sum()) >= ENOUGH_EXAMPLES
    return {
        "examples": int(filed.sum()),
        "accuracy": _share(primaries[filed] == labels[filed]),
        "categories": {
            slug: _category_report(labels[filed] == index, primaries[filed] == index)
            for index, slug in enumerate(slugs)
        },
        "rejections": int(rejected.sum()),
        "caught": caught,
        "lost": lost,
        "may_set_aside": bool(is_tested and lost is not None and lost <= MAX_LOST_SHARE),
    }


def _category_report(belongs: Any, is_put: Any) -> dict[str, Any]:
    examples, recall = int(belongs.sum()), _share(is_put[belongs])
    is_weak = examples < PLENTY_OF_EXAMPLES and (recall or 0) < MIN_RECALL
    return {
        "examples": examples,
        "precision": _share(belongs[is_put]),
        "recall": recall,
        "needs_examples": examples < ENOUGH_EXAMPLES or is_weak,
    }


def _share(marks: Any) -> float | None:
    return float(marks.mean()) if len(marks) else None
