"""Follows the redirects that the crawl has met, by the keys of their addresses."""

from catalog.models import Topic
from crawler.fetching.redirects import MAX_REDIRECTS
from crawler.models import Url

MAX_SOURCES = 100  # of one address, at each step back


def keys_leading_from(topic: Topic, key: int) -> list[int]:
    """An address, and each that it is known to lead to in turn."""
    keys = [key]
    while len(keys) <= MAX_REDIRECTS:
        step = Url.objects.filter(topic=topic, key=keys[-1], state=Url.State.REDIRECTED)
        if (target := step.values_list("redirect__key", flat=True).first()) is None or target in keys:
            break
        keys.append(target)
    return keys


def keys_leading_to(topic: Topic, key: int) -> list[int]:
    """An address, and all that are known to lead to it."""
    keys, latest = [key], [key]
    for _ in range(MAX_REDIRECTS):
        sources = Url.objects.filter(redirect__topic=topic, redirect__key__in=latest).values_list("key", "state")
        latest = [each for each, state in sources[:MAX_SOURCES] if state == Url.State.REDIRECTED and each not in keys]
        if not latest:
            break
        keys += latest
    return keys
