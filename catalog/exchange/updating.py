"""Replaces the values of known resources with a file's, in two steps: a preview, and then exactly what it showed."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from typing import Any

from django.contrib.auth.models import User

from canon.urls import url_key
from catalog.db.chunks import chunks
from catalog.exchange import values
from catalog.exchange.categories import CategoryNames
from catalog.exchange.correction_sheet import load_for_sheet
from catalog.exchange.importing import MAX_CATEGORIES, ImportReport, import_records
from catalog.exchange.rows import BadRow, BadValue, Row, quoted, unit_of
from catalog.exchange.update_row import RowComparer, RowUpdate
from catalog.exchange.validate import entry_of
from catalog.models import Address, Decision, Resource, Topic
from catalog.moderation import batches
from catalog.moderation.batches import BatchOutcome, Progress
from catalog.moderation.decisions import Conflict, decide, verdict
from catalog.moderation.edits import CATEGORY_FIELDS
from catalog.moderation.selection import is_among
from catalog.moderation.snapshots import digests

_ACTIONS = {"approved": Decision.Action.APPROVE, "rejected": Decision.Action.REJECT}
_CHANGED_SINCE = "It has changed since the preview."


@dataclass(slots=True)
class NewRow:
    """Its address is not known, so it is imported as usual."""

    line: int
    url: str
    title: str
    status: str
    values: dict[str, Any]


@dataclass(slots=True)
class UpdatePlan:
    updates: list[RowUpdate] = field(default_factory=list)
    additions: list[NewRow] = field(default_factory=list)
    summary: str = ""
    problems: list[str] = field(default_factory=list)
    bad: int = 0
    unit: str = "Line"  # what the rows' numbers count

    def as_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "UpdatePlan":
        updates = [RowUpdate(**row) for row in stored["updates"]]
        additions = [NewRow(**row) for row in stored["additions"]]
        return cls(**{**stored, "updates": updates, "additions": additions})

    def rows(self) -> list[RowUpdate | NewRow]:
        """In the order of the file."""
        rows: list[RowUpdate | NewRow] = [*self.updates, *self.additions]
        return sorted(rows, key=lambda row: row.line)

    def __len__(self) -> int:
        return len(self.updates) + len(self.additions)


def plan_update(
    topic: Topic, rows: Iterable[Row | BadRow], status: str, progress: Callable[[ImportReport], None] | None = None
) -> UpdatePlan:
    """Changes no resource. `status` is for new rows that give none."""
    planner = UpdatePlanner(topic, status)
    for chunk in chunks(rows):
        planner.read(chunk)
        if progress:
            progress(planner.report)
    plan, report = planner.plan, planner.report
    plan.summary = (
        f"{report.updated:,} to change, {report.added:,} to add, {report.unchanged:,} unchanged, {report.bad:,} bad."
    )
    if report.new_categories:
        plan.summary += f" New categories: {', '.join(map(quoted, report.new_categories))}."
    plan.problems, plan.bad = report.problems(), report.bad
    return plan


class UpdatePlanner:
    def __init__(self, topic: Topic, status: str) -> None:
        self.plan, self.report = UpdatePlan(), ImportReport()
        self._topic, self._status, self._comparer = topic, status, RowComparer(topic)
        self._updated_at: dict[int, int] = {}  # the line, by the resource's id
        self._added_at: dict[int, int] = {}  # the line, by an address's key

    def read(self, chunk: list[Row | BadRow]) -> None:
        keys = [_keys_of(row.values) if isinstance(row, Row) else [] for row in chunk]
        owners = _owners(self._topic, [key for row_keys in keys for key in row_keys])
        # Taken before the resources are read, so that one which changes meanwhile is left alone.
        earlier_digests = set(digests(set(owners.values())))
        resources = load_for_sheet(owners.values())
        for row, row_keys in zip(chunk, keys, strict=True):
            if isinstance(row, BadRow):
                self.report.refuse(row)
                continue
            self.plan.unit = unit_of(row.line)
            self.report.note(row.remarks)
            remarks: list[str] = []
            try:
                if resource := next((resources.get(owners[key]) for key in row_keys if key in owners), None):
                    if any(owners.get(key) != resource.pk for key in row_keys):
                        remarks.append("A resource's addresses are not updated. Change them on its own page.")
                    self._update(row, resource, earlier_digests, remarks)
                else:
                    self._add(row, row_keys, remarks)
            except BadValue as error:
                self.report.refuse(BadRow(row.line, str(error)))
            else:
                self.report.note(BadRow(row.line, remark) for remark in remarks)

    def _update(self, row: Row, resource: Resource, earlier_digests: set[str], remarks: list[str]) -> None:
        update = self._comparer.compare(row.line, row.values, resource, remarks)
        if not update.changes:
            self.report.unchanged += 1
            return
        if line := self._updated_at.get(resource.pk):
            raise BadValue(f"{unit_of(line)} {line} changes the same resource. Put both in one row.")
        self._note_categories(update.categories)
        self._updated_at[resource.pk] = row.line
        update.digest = next(iter(earlier_digests.intersection(digests([resource.pk]))), "")
        self.plan.updates.append(update)
        self.report.updated += 1

    def _add(self, row: Row, keys: list[int], remarks: list[str]) -> None:
        entry = entry_of(row.values, self._status, self._comparer.own_fields)
        if line := next((self._added_at[key] for key in keys if key in self._added_at), None):
            raise BadValue(f"{unit_of(line)} {line} adds the same resource. Put both in one row.")
        self._note_categories(entry.categories)
        self._added_at |= dict.fromkeys(keys, row.line)
        remarks += entry.remarks
        title = entry.details.get("title", "")
        self.plan.additions.append(NewRow(row.line, entry.urls[0], title, entry.status, dict(row.values)))
        self.report.added += 1

    def _note_categories(self, names: Iterable[str]) -> None:
        known, new = self._comparer.category_names, self.report.new_categories
        for name in names:
            if not (known.find(name) or known.was_deleted(name) or name.casefold() in map(str.casefold, new)):
                if known.count + len(new) >= MAX_CATEGORIES:
                    raise BadValue(f"{quoted(name)} would give the topic more than {MAX_CATEGORIES} categories.")
                new.append(name)


def begin_update(topic: Topic, user: User | None, file_name: str) -> Decision:
    return batches.begin(topic.pk, user, f"Update from {quoted(file_name)}")


def apply_update(plan: UpdatePlan, batch: Decision, progress: Progress = lambda done, total: None) -> BatchOutcome:
    """They are the edits of whoever began the batch. A resource that has changed since the preview is left alone."""
    topic, updates = batch.topic, {update.resource_id: update for update in plan.updates}
    names = CategoryNames(topic)
    for name in dict.fromkeys(name for update in plan.updates for name in update.categories):
        if not (names.find(name) or names.was_deleted(name)):
            names.make(name)
    categories = topic.categories.in_bulk()

    def change(resource: Resource) -> Decision:
        update = updates[resource.pk]
        filed = [categories.get(names.find(name) or 0) for name in update.categories]
        if not is_among(resource, [update.digest]) or None in filed:
            raise Conflict(_CHANGED_SINCE)
        edits = update.edits | (dict(zip(CATEGORY_FIELDS, [*filed, None], strict=False)) if filed else {})
        if not update.verdict:
            return decide(resource, batch.user, Decision.Action.EDIT, {}, edits)
        return decide(resource, batch.user, _ACTIONS[update.verdict[0]], verdict(*update.verdict), edits)

    outcome = batches.carry_out(batch, updates, change, lambda done, _: progress(done, len(plan)))
    rows = _still_new(plan.additions, batch, outcome)
    report = import_records(
        topic,
        rows,
        user=batch.user,
        progress=lambda so_far: progress(len(updates) + so_far.rows, len(plan)),
        batch=batch,
    )
    outcome.done += report.added
    for row in report.bad_rows:
        outcome.skip(f"{plan.unit} {row.line}", row.cause)
    return outcome


def _still_new(additions: list[NewRow], batch: Decision, outcome: BatchOutcome) -> Iterator[Row]:
    for chunk in chunks(additions):
        if Decision.objects.filter(undoes=batch).exists():
            return
        keys = [_keys_of(row.values) for row in chunk]
        owners = _owners(batch.topic, [key for row_keys in keys for key in row_keys])
        added = set(batch.followers.filter(resource__in=owners.values()).values_list("resource", flat=True))
        for row, row_keys in zip(chunk, keys, strict=True):
            if not (known := {owners[key] for key in row_keys if key in owners}):
                yield Row(row.line, row.values | {"status": row.status})
            elif known <= added:  # by a run that was cut short
                outcome.done += 1
            else:
                outcome.skip(row.title or row.url, "It has been found since the preview.")


def _keys_of(given: Mapping[str, Any]) -> list[int]:
    """Of a row's addresses, the main one first. Those that are bad are reported when the row is checked."""
    keys = []
    with suppress(BadValue):
        url, doi = (values.line(name, given.get(name)) for name in ("url", "doi"))
        keys.append(url_key(values.main_address(url, doi)))
        keys += [url_key(values.web_address(other)) for other in values.items("address", given.get("other_urls"))]
    return keys


def _owners(topic: Topic, keys: list[int]) -> dict[int, int]:
    addresses = Address.objects.filter(topic=topic)
    return {
        key: pk
        for chunk in chunks(keys, 900)
        for key, pk in addresses.filter(key__in=chunk).values_list("key", "resource")
    }
