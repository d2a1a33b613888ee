"""Trains whichever models a topic has the lessons for."""

from collections.abc import Sequence
from dataclasses import replace
from pkgutil import resolve_name

from canon.kinds import KINDS
from crawler.judging.assessment import TopicConfig
from crawler.judging.learned import category, meaning, relevance, words
from crawler.judging.learned.category_training import train_categories
from crawler.judging.learned.dataset import Trained, TrainingExample, UndecidedFind
from crawler.judging.learned.meaning_training import train_meaning
from crawler.judging.learned.relevance_training import train_relevance
from crawler.judging.learned.words_training import train_words


def train_models(
    lessons: Sequence[TrainingExample], profile: TopicConfig, finds: Sequence[UndecidedFind] = ()
) -> dict[str, Trained]:
    # A copy of a lesson would be tested on its twin, and flatter the report.
    lessons = list({lesson.key: lesson for lesson in lessons}.values())
    trained = {}
    if profile.encoder and (lessons or finds):
        trained[meaning.NAME] = train_meaning(lessons, finds, profile.encoder, profile)
        model = meaning.MeaningModel(
            profile.encoder, replace(profile, models={meaning.NAME: trained[meaning.NAME].arrays})
        )
        lessons = [with_meaning(lesson, model) for lesson in lessons]
    if lessons:
        trained[relevance.NAME] = train_relevance(lessons, profile)
    if lessons and profile.subjects:
        trained[category.NAME] = train_categories(lessons, profile)
    if approvals := sum(lesson.on_topic for lesson in lessons):
        trained[words.NAME] = Trained(train_words(lessons), {"approvals": approvals}, is_worse=False)
    if lessons and (trainer := KINDS[profile.kind].trainer):
        trained |= resolve_name(trainer)(lessons)
    return trained


def with_meaning(lesson: TrainingExample, model: meaning.MeaningModel) -> TrainingExample:
    assert lesson.vector is not None
    return replace(lesson, meaning=model.read(lesson.vector, lesson.keyword_relevance, lesson.described))
