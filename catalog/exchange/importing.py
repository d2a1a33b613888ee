"""Loads resources as they are: nothing is fetched, judged or merged. Importing the same rows again changes nothing."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any

from django.contrib.auth.models import User
from django.db import IntegrityError

from canon.keywords import Matcher, Role
from canon.urls import url_key
from catalog.exchange.categories import CategoryNames
from catalog.exchange.merge_row import PreparedRow, may_be_filed
from catalog.exchange.rows import BadRow, BadValue, Row, quoted
from catalog.exchange.storing import RowOutcome, store
from catalog.exchange.successors import SuccessorLinks
from catalog.exchange.validate import ValidRow, entry_of
from catalog.models import Address, Decision, NameField, Topic
from catalog.moderation.names import Spellings

MAX_LISTED_ROWS = 1000
MAX_CATEGORIES = 500
CHUNK_WRITES = 500  # rows of any table; a resource with its address, text and decision weighs as much as ten
CHUNK_TEXT_CHARS = 2_000_000


@dataclass(slots=True)
class ImportReport:
    added: int = 0
    updated: int = 0
    unchanged: int = 0
    bad: int = 0
    bad_rows: list[BadRow] = field(default_factory=list)  # the first MAX_LISTED_ROWS of them
    remarks: list[BadRow] = field(default_factory=list)  # likewise, about values that were left out of good rows
    new_categories: list[str] = field(default_factory=list)

    @property
    def rows(self) -> int:
        return self.added + self.updated + self.unchanged + self.bad

    def __str__(self) -> str:
        summary = f"{self.added:,} added, {self.updated:,} updated, {self.unchanged:,} unchanged, {self.bad:,} bad."
        names = ", ".join(map(quoted, self.new_categories))
        return f"{summary} New categories: {names}." if names else summary

    def refuse(self, row: BadRow) -> None:
        self.bad += 1
        if self.bad <= MAX_LISTED_ROWS:
            self.bad_rows.append(row)

    def note(self, remarks: Iterable[BadRow]) -> None:
        self.remarks += islice(remarks, MAX_LISTED_ROWS - len(self.remarks))

    def count(self, line: int, outcome: RowOutcome) -> None:
        self.added += not outcome.was_known
        self.updated += outcome.was_known and outcome.changed
        self.unchanged += not outcome.changed
        if outcome.kept:
            names = ", ".join(outcome.kept).replace("_", " ")
            self.note([BadRow(line, f"A resource has this address already, and keeps its own: {names}.")])

    def problems(self) -> list[str]:
        """The bad rows and the remarks, in the order of the file."""
        lines = [str(row) for row in sorted(self.bad_rows + self.remarks, key=lambda row: row.line)]
        is_cut = self.bad > MAX_LISTED_ROWS or len(self.remarks) == MAX_LISTED_ROWS
        return [*lines, f"Only the first {MAX_LISTED_ROWS:,} bad rows and remarks are listed."] if is_cut else lines


def import_records(
    topic: Topic,
    rows: Iterable[Row | BadRow | Mapping[str, Any]],
    status: str = "pending",
    user: User | None = None,
    progress: Callable[[ImportReport], None] | None = None,
    batch: Decision | None = None,
) -> ImportReport:
    """Load what `files.read_records` gives, or plain records. A row's own status wins over `status`.

    Call this outside any transaction: it commits as it goes, and tells `progress` each time.
    """
    report, categories, spellings = ImportReport(), CategoryNames(topic), Spellings(topic.pk)
    for unfiled in _chunks(_prepared_rows(topic, rows, status, report, spellings)):
        chunk = list(_filed(topic, unfiled, categories, report))
        for offer, outcome in zip(chunk, _stored(topic, chunk, user, batch), strict=True):
            report.count(offer.line, outcome)
            if outcome.resource and (names := offer.respelled.keys() & outcome.filled & {*NameField.values}):
                spellings.apply(outcome.resource, names)
        if progress:
            progress(report)
    return report


def _prepared_rows(
    topic: Topic,
    rows: Iterable[Row | BadRow | Mapping[str, Any]],
    status: str,
    report: ImportReport,
    spellings: Spellings,
) -> Iterator[PreparedRow]:
    matcher, own_fields = Matcher(topic.terms()), list(topic.own_fields.all())
    successors = SuccessorLinks(topic)
    for number, given in enumerate(rows, start=1):
        row = given if isinstance(given, Row | BadRow) else Row(number, given)
        if isinstance(row, BadRow):
            report.refuse(row)
            continue
        report.note(row.remarks)
        try:
            entry = successors.checked(entry_of(row.values, status, own_fields))
        except BadValue as error:
            report.refuse(BadRow(row.line, str(error)))
            continue
        report.note(BadRow(row.line, remark) for remark in entry.remarks)
        addresses: dict[int, str] = {}
        for url in entry.urls:
            addresses.setdefault(url_key(url), url)
        counted = {} if entry.keywords else _counted(matcher, entry)
        respelled = spellings.respelled(entry.details | {"corporate_authors": entry.corporate_authors})
        yield PreparedRow(row.line, entry, addresses, (), counted, respelled=respelled)


def _counted(matcher: Matcher, entry: ValidRow) -> dict[str, int]:
    counts = matcher.count(entry.details.get("title", ""))
    counts += matcher.count(entry.text or entry.details.get("synopsis", ""))
    return {term.text: times for term, times in counts.most_common() if term.role != Role.EXCLUDE}


def _chunks(offers: Iterable[PreparedRow]) -> Iterator[list[PreparedRow]]:
    """As many rows as can be written while other writers wait, which depends on how much each holds."""
    chunk: list[PreparedRow] = []
    fullness = 0.0
    for offer in offers:
        chunk.append(offer)
        writes = 9 + len(offer.addresses) + len(offer.entry.keywords or offer.counted)
        fullness += writes / CHUNK_WRITES + len(offer.entry.text) / CHUNK_TEXT_CHARS
        if fullness >= 1:
            yield chunk
            chunk, fullness = [], 0.0
    if chunk:
        yield chunk


def _stored(topic: Topic, chunk: list[PreparedRow], user: User | None, batch: Decision | None) -> list[RowOutcome]:
    try:
        return store(topic, chunk, user, batch)
    except IntegrityError:
        # A crawler stored one of the addresses a moment ago. This time it will be found.
        return store(topic, chunk, user, batch)


def _filed(
    topic: Topic, chunk: list[PreparedRow], categories: CategoryNames, report: ImportReport
) -> Iterator[PreparedRow]:
    """The rows with their categories. One that the topic lacks is made only if a resource will be filed under it."""
    lacking = [offer for offer in chunk if not all(map(categories.find, offer.entry.categories))]
    settled = _settled_lines(topic, lacking)
    for offer in chunk:
        names = offer.entry.categories
        try:
            if offer.line not in settled:
                _make_categories(offer, categories, report)
        except BadValue as error:
            report.refuse(BadRow(offer.line, str(error)))
            continue
        ids = list(dict.fromkeys(filter(None, map(categories.find, names))))
        yield replace(offer, category_ids=ids, lacks_category=offer.line in settled)


def _settled_lines(topic: Topic, offers: list[PreparedRow]) -> set[int]:
    """Of the rows whose resource is known, and keeps its own categories."""
    known = Address.objects.filter(topic=topic, key__in=[key for offer in offers for key in offer.addresses])
    keys = {address.key for address in known.select_related("resource") if not may_be_filed(address.resource)}
    return {offer.line for offer in offers if not keys.isdisjoint(offer.addresses)}


def _make_categories(offer: PreparedRow, categories: CategoryNames, report: ImportReport) -> None:
    for name in offer.entry.categories:
        if categories.was_deleted(name):
            remark = f"The category {quoted(name)} was deleted, so it was left out. To use it, add it to the topic."
            report.note([BadRow(offer.line, remark)])
        elif not categories.find(name):
            if categories.count >= MAX_CATEGORIES:
                raise BadValue(f"{quoted(name)} would give the topic more than {MAX_CATEGORIES} categories.")
            categories.make(name)
            report.new_categories.append(name)
