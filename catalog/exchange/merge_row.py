"""What an imported row may change. It fills gaps, and never undoes a person's work."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from catalog.exchange.validate import ValidRow
from catalog.models import Resource
from catalog.moderation.decisions import FLAG, verdict
from catalog.moderation.edits import CATEGORY_FIELDS, PLACE_FIELDS, filed_as

_PART_FIELDS = ("part_of_title", "part_of_url")
_WORDS = {"title", "synopsis", "text"}  # where keywords are counted


@dataclass(frozen=True, slots=True)
class PreparedRow:
    """An entry, with all that can be worked out before the write lock is taken."""

    line: int
    entry: ValidRow
    addresses: Mapping[int, str]  # by key, the main one first
    category_ids: Sequence[int]
    counted: Mapping[str, int]  # the topic's keywords in its words, if it gives none of its own
    lacks_category: bool = False  # it names one that was not made for it
    respelled: Mapping[str, Any] = field(default_factory=dict)  # its names, where the topic's merges change them


def may_be_filed(resource: Resource) -> bool:
    """Whether a row may give it categories. A verdict also settles the categories that it had at the time."""
    if resource.merged_into_id or not set(CATEGORY_FIELDS).isdisjoint(resource.edited_fields):
        return False
    return resource.status == Resource.Status.PENDING or resource.primary_category_id is None


@dataclass(slots=True)
class Draft:
    """A resource, stored or new, and what is yet to be written for it."""

    resource: Resource
    has_text: bool = False
    has_keywords: bool = False
    was_undone: bool = False  # a person took back a decision on it
    is_new: bool = False
    before: dict[str, Any] = field(default_factory=dict)  # of the columns that changed
    addresses: dict[int, str] = field(default_factory=dict)
    keywords: Mapping[str, int] = field(default_factory=dict)
    text: str = ""
    changes: int = 0

    def take(self, offer: PreparedRow, free_addresses: Mapping[int, str]) -> bool:
        """Take from a row what the resource lacks, and say whether there was anything."""
        entry, changes = offer.entry, self.changes
        is_first_row = self.is_new and not self.changes
        filled, can_be_filed = self._fill(entry), may_be_filed(self.resource)
        confirmed = self._decide(entry)
        if can_be_filed:
            self._file(offer.category_ids, confirmed)
        if is_first_row:
            is_pending = self.resource.status == Resource.Status.PENDING
            self._set({"doubtful": entry.doubtful, "aside": entry.set_aside if is_pending else ""})
        keywords = entry.keywords or (offer.counted if filled & _WORDS else {})
        if keywords and not self.has_keywords:
            self.keywords, self.has_keywords = keywords, True
            self._set({}, owned=["found_keywords"] if entry.keywords else [])
            self.changes += 1
        self.addresses |= free_addresses
        self.changes += len(free_addresses)
        return self.changes > changes

    def keeps(self, offer: PreparedRow) -> list[str]:
        """Once it has taken from a row, the fields in which it still differs from it."""
        resource, entry = self.resource, offer.entry
        merged = offer.respelled
        names = [n for n, value in entry.details.items() if getattr(resource, n) not in (value, merged.get(n, value))]
        organisations = {*resource.corporate_authors}
        names += [own.name for own, items in entry.own_values.items() if own.items_in(resource.own_values) != items]
        differs = {
            "categories": offer.lacks_category or (offer.category_ids and self._differs(filed_as(offer.category_ids))),
            "corporate_authors": not organisations.issuperset(entry.corporate_authors)
            and not organisations.issuperset(merged.get("corporate_authors", entry.corporate_authors)),
            "part_of": entry.part_of and self._differs({name: entry.part_of[name] for name in _PART_FIELDS}),
            "place": self._differs(entry.place),
            "status": entry.status not in (resource.status, Resource.Status.PENDING),
        }
        return names + [name for name, found in differs.items() if found]

    def _fill(self, entry: ValidRow) -> set[str]:
        resource = self.resource
        gaps = {name for name in entry.details if not getattr(resource, name)} - {*resource.edited_fields}
        self._set({name: entry.details[name] for name in gaps}, owned=sorted(gaps))
        self._set({"doubtful": [name for name in resource.doubtful if name not in gaps]})
        for own, items in entry.own_values.items():
            if own.stored_as not in resource.own_values and not self._owns([own.key]):
                self._set({"own_values": resource.own_values | {own.stored_as: items}}, owned=[own.key])
        if entry.place and not resource.has_place and not self._owns(PLACE_FIELDS):
            self._set(entry.place | {"place_confidence": 1.0}, owned=PLACE_FIELDS)
        if entry.part_of and not resource.part_of_url and not self._owns(_PART_FIELDS):
            self._set(entry.part_of, owned=_PART_FIELDS)
        is_unmarked = not resource.corporate_authors and not self._owns(["corporate_authors"])
        if entry.corporate_authors and is_unmarked and resource.authors == entry.details["authors"]:
            self._set({"corporate_authors": entry.corporate_authors}, owned=["corporate_authors"])
        if not resource.referrals:
            self._set({"referrals": entry.referrals})
        if entry.text and not self.has_text:
            self.text, self.has_text = entry.text, True
            self.changes += 1
            gaps.add("text")
        return gaps

    def _decide(self, entry: ValidRow) -> bool:
        # A moderator who put it back in the queue, or undid a verdict, has decided that it should wait there.
        is_open = self.resource.status == Resource.Status.PENDING and not self.resource.keep_in_queue
        if not is_open or self.was_undone or entry.status == Resource.Status.PENDING:
            return False
        changes = verdict(entry.status, entry.rejection if entry.status == Resource.Status.REJECTED else "")
        self._set({name: value for name, value in changes.items() if name != FLAG})
        return True

    def _file(self, category_ids: Sequence[int], confirmed: bool) -> None:
        """A person's categories replace the machine's. Its own guess, read back from an export, stays a guess."""
        if not category_ids:
            return
        columns = filed_as(category_ids)
        if confirmed or self._differs(columns):
            self._set(columns, owned=CATEGORY_FIELDS)

    def _differs(self, columns: Mapping[str, Any]) -> bool:
        return any(getattr(self.resource, name) != value for name, value in columns.items())

    def _owns(self, names: Sequence[str]) -> bool:
        return any(name in self.resource.edited_fields for name in names)

    def _set(self, columns: Mapping[str, Any], owned: Sequence[str] = ()) -> None:
        if owned:
            columns = {**columns, "edited_fields": sorted({*self.resource.edited_fields, *owned})}
        for name, value in columns.items():
            if (old := getattr(self.resource, name)) != value:
                self.before.setdefault(name, old)
                setattr(self.resource, name, value)
                self.changes += 1
