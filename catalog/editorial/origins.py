"""The sites that may frame a topic's embeds. Each goes into a response header, so it is checked strictly."""

import re

from canon.urls import origin_of, typed_address
from catalog.models import EmbedOrigin, Topic
from catalog.models.editorial import MAX_ORIGIN_CHARS

# What a content security policy can name, without wildcards.
_ORIGIN = re.compile(r"https?://[a-z0-9-]+(\.[a-z0-9-]+)*(:[0-9]{1,5})?")


def typed_origin(text: str) -> str:
    """The origin of a site's name, or of any address on it. Raises ValueError."""
    origin = origin_of(typed_address(text))
    if re.search(r"\s", text.strip()) or len(origin) > MAX_ORIGIN_CHARS or not _ORIGIN.fullmatch(origin):
        raise ValueError("Give one site by its full name, such as https://library.example.edu.")
    return origin


def allow_origin(topic: Topic, text: str) -> str:
    """Says which origin is now allowed. Raises ValueError."""
    origin, allowed = typed_origin(text), allowed_origins(topic)
    if origin not in allowed:
        if len(allowed) >= EmbedOrigin.MAX_IN_TOPIC:
            raise ValueError(f"A topic can name {EmbedOrigin.MAX_IN_TOPIC} sites. Remove one first.")
        topic.embed_origins.create(origin=origin)
    return origin


def allowed_origins(topic: Topic) -> list[str]:
    return list(topic.embed_origins.values_list("origin", flat=True))
