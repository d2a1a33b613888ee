"""Whether a new model tests worse than the old one.

A model looks perfect on what it was trained on. So each is stored with its held-out answer for every lesson, and the
old model is asked afresh only about the lessons that it never saw.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import numpy.typing as npt

from crawler.judging.assessment import Arrays
from crawler.judging.learned.dataset import TrainingExample
from crawler.judging.learned.features import Floats

MIN_LESSONS = 30
TOLERANCE = 0.02  # a fall in mean merit that is not worth ignoring new decisions for
STANDARD_ERRORS = 2.0

Answers = npt.NDArray[Any]


def record(lessons: Sequence[TrainingExample], held_out: Answers, setting: int) -> Arrays:
    """What to store with a model, so that its successor can be compared with it."""
    keys = np.array([lesson.key for lesson in lessons], np.int64)
    return {"lessons": keys, "held_out": held_out, "setting": np.array(setting, np.int64)}


def is_worse(
    new: Arrays,
    old: Arrays,
    lessons: Sequence[TrainingExample],
    ask_old: Callable[[TrainingExample], Any],
    merit: Callable[[Answers], Floats],
) -> bool:
    """`merit` gives each answer from 0 to 1. A model that learned from a verdict since withdrawn is never kept."""
    answered = dict(zip(old["lessons"].tolist(), old["held_out"].tolist(), strict=True))
    if len(answered) < MIN_LESSONS or new["setting"] != old["setting"] or answered.keys() - new["lessons"].tolist():
        return False
    answers = np.array([answered[lesson.key] if lesson.key in answered else ask_old(lesson) for lesson in lessons])
    loss = merit(answers) - merit(new["held_out"])
    return bool(loss.mean() > max(TOLERANCE, STANDARD_ERRORS * loss.std() / np.sqrt(len(loss))))
