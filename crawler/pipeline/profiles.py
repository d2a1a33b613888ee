"""Loads what the judges, which know no database, need to know about a topic."""

from canon.encoder import Encoder
from catalog.models import Topic
from catalog.search.semantic.model import current_encoder
from crawler.judging.assessment import CategorySpec, TopicConfig


def encoder_for(topic: Topic) -> Encoder | None:
    """Webcams' pages have too little text to be judged by its meaning."""
    return current_encoder() if topic.traits.is_bibliographic else None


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
        encoder=encoder_for(topic),
        description=f"{topic.name}. {topic.description}",
    )
