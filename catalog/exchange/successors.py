"""Keeps an import from making a loop of "superseded by", among its own rows or with what is stored."""

from dataclasses import replace

from canon.urls import url_key
from catalog.exchange.validate import ValidRow
from catalog.models import Topic
from catalog.moderation.successors import MAX_EDITIONS, resource_at


class SuccessorLinks:
    def __init__(self, topic: Topic) -> None:
        self._topic = topic
        self._links: dict[int, str] = {}  # those of earlier rows, which may not be stored yet, by the key of an address

    def checked(self, entry: ValidRow) -> ValidRow:
        """The row, less a successor that would lead back to it."""
        if not (url := entry.details.get("superseded_by")):
            return entry
        own_keys = {key for address in entry.urls for key in self._look_up(address)[0]}
        if not self._leads_to(own_keys, url):
            self._links |= dict.fromkeys(own_keys, url)
            return entry
        details = {name: value for name, value in entry.details.items() if name != "superseded_by"}
        remark = "“Superseded by” was left out, since it would make a loop."
        return replace(entry, details=details, remarks=[*entry.remarks, remark])

    def _leads_to(self, own_keys: set[int], url: str) -> bool:
        for _ in range(MAX_EDITIONS):
            keys, stored = self._look_up(url)
            if keys & own_keys:
                return True
            if not (url := stored or next((self._links[key] for key in keys if key in self._links), "")):
                return False
        return True

    def _look_up(self, url: str) -> tuple[set[int], str]:
        """The keys of this address and of its resource's main one, and that resource's successor."""
        if found := resource_at(self._topic.pk, url):
            return {url_key(url), url_key(found.url)}, found.superseded_by
        return {url_key(url)}, ""
