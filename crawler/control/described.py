"""Which topics are crawled by their description alone."""

from canon.keywords import Role
from catalog.models import Topic
from catalog.search.semantic.model import is_missing, model_name


def goes_by_description(topic: Topic) -> bool:
    """With the sentence model, a description stands in for keywords until the first of those is added."""
    if not (topic.traits.needs_keywords and topic.description.strip()):
        return False
    return not topic.keywords.exclude(role=Role.EXCLUDE.value).exists() and bool(model_name())


def awaits_model(topic: Topic) -> bool:
    """With neither keywords nor the sentence model, every page would be queued."""
    return bool(topic.description) and is_missing() and goes_by_description(topic)
