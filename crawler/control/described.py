"""Which topics are crawled by their description alone."""

from canon.keywords import Role
from catalog.models import Topic
from catalog.search.semantic.model import current_encoder, is_missing, model_name

NO_MODEL = (
    "The sentence model is not on this server yet, or is damaged, and the topic has no keywords to judge by."
    " Add a core keyword, or ask whoever runs the server to run `knowledgebase doctor`."
)


def goes_by_description(topic: Topic) -> bool:
    """With the sentence model, a description stands in for keywords until the first of those is added."""
    if not (topic.traits.needs_keywords and topic.description.strip()):
        return False
    return not topic.keywords.exclude(role=Role.EXCLUDE.value).exists() and bool(model_name())


def awaits_model(topic: Topic) -> bool:
    """For saying how a topic stands. It loads nothing, so it knows of damage only once a worker has met it."""
    return bool(topic.description) and is_missing() and goes_by_description(topic)


def cannot_judge(topic: Topic) -> bool:
    """With neither keywords nor the sentence model, every page would pass. It may load the model, so hold no lock."""
    return goes_by_description(topic) and not current_encoder()
