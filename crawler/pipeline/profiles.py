"""Loads what the judges, which know no database, need to know about a topic."""

from catalog.models import Topic
from catalog.search.semantic.model import current_encoder
from crawler.judging.assessment import CategorySpec, TopicConfig


def profile_of(topic: Topic) -> TopicConfig:
    return TopicConfig(
        kind=topic.kind,
        terms=topic.terms(),
        subjects=tuple(
            CategorySpec(category.slug, category.name, category.description, tuple(category.keywords))
            for category in topic.categories.all()
        ),
        min_core=topic.min_core,
        min_further=topic.min_further,
        webcam_threshold=topic.webcam_threshold,
        find_places=topic.find_places,
        learned_aside=topic.learned_aside,
        models={model.name: arrays for model in topic.trained_models.all() if (arrays := model.arrays())},
        encoder=current_encoder() if topic.traits.is_bibliographic else None,
    )
