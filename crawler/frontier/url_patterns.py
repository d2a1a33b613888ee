"""Ends the traps that no single address gives away, such as an endless ?page=N or a new token in every link.

Addresses that differ only in their numbers and query values share a shape. After a long run of them with no new find,
the site's own fruitless pages may add no more. A link from a find or from another site is still followed.
"""

import re
from collections.abc import Iterable

from canon.urls import text_key
from catalog.db.bulk import insert_rows, update_models
from catalog.models import Topic
from crawler.fetching.traps import shape_of
from crawler.models import Shape

MAX_MISSES = 50
REFUSAL = f"{MAX_MISSES} addresses like it in a row brought nothing new, as in a site that makes up pages without end."

_VARIES = re.compile(r"[0-9?]")


def shape(url: str) -> int | None:
    """None for an address that has nothing in it to vary."""
    return shape_of(url) if _VARIES.search(url, url.index("/", len("https://"))) else None


class UrlPatterns:
    """The misses of some addresses' shapes. Use it with the frontier locked."""

    def __init__(self, topic: Topic, urls: Iterable[str]) -> None:
        self._topic = topic
        self._keys = {url: key for url in urls if (key := shape(url))}
        stored = Shape.objects.filter(topic=topic, key__in=set(self._keys.values())) if self._keys else ()
        self._shapes = {each.key: each for each in stored}
        self._changed: dict[int, Shape] = {}

    def is_exhausted(self, url: str) -> bool:
        known = self._shapes.get(self._keys.get(url, 0))
        return known is not None and known.misses >= MAX_MISSES

    def miss(self, url: str) -> None:
        if changing := self._changing(url):
            changing.misses += 1

    def hit(self, url: str, referrer: str, text: str) -> bool:
        """Credit a new find to its shape and its referrer's, unless it only repeats the last with other numbers."""
        if changing := self._changing(url):
            wording = text_key(re.sub(r"\d+", "", text))
            if wording == changing.wording:
                return False
            changing.misses, changing.wording = 0, wording
        if key := referrer and shape(referrer):
            Shape.objects.filter(topic=self._topic, key=key).update(misses=0)
            if key in self._shapes:
                self._shapes[key].misses = 0
        return True

    def save(self) -> None:
        update_models([each for each in self._changed.values() if each.pk], ["misses", "wording"])
        new = [(self._topic.pk, each.key, each.misses, each.wording) for each in self._changed.values() if not each.pk]
        insert_rows(Shape, ["topic", "key", "misses", "wording"], new)

    def _changing(self, url: str) -> Shape | None:
        if (key := self._keys.get(url)) is None:
            return None
        self._changed[key] = self._shapes.setdefault(key, Shape(key=key))
        return self._changed[key]
