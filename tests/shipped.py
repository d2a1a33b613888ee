"""The topics that ship with the product, loaded as an installation loads them."""

from importlib.resources import files

from crawler.pipeline.profiles import profile_of
from crawler.topic_file import import_topic


def shipped_file(slug):
    return files("knowledgebase") / "topics" / f"{slug}.toml"


def shipped_profile(slug):
    topic, _notes = import_topic(shipped_file(slug))
    return profile_of(topic)
