"""What one row of a corrected file changes in the resource that it names. No resource is changed here."""

from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field
from typing import Any

from django.core.exceptions import ValidationError

from catalog.exchange import dates
from catalog.exchange.categories import CategoryNames
from catalog.exchange.cells import NESTED, Cell, joined, split
from catalog.exchange.correction_sheet import ADDRESS_COLUMNS, sheet_cells
from catalog.exchange.resaved import is_resaved
from catalog.exchange.rows import BadValue, quoted
from catalog.exchange.validate import ValidRow, entry_of
from catalog.models import Category, OwnField, Resource, Topic
from catalog.models.own_field import KEY_PREFIX
from catalog.moderation.edits import PART_FIELDS, edited_columns
from catalog.moderation.names import Spellings

# A changed cell is read together with these others, as they are stored.
_READ_WITH = {
    "corporate_authors": "authors",
    "place_lat": "place_lon",
    "place_lon": "place_lat",
    "part_of_title": "part_of_url",
    "rejection": "status",
}
_LISTS = ("authors", "corporate_authors", "author_keywords", "categories")


@dataclass(slots=True)
class RowUpdate:
    """It holds only what JSON can, since it is kept between the preview and the update."""

    line: int
    resource_id: int
    title: str
    digest: str = ""  # of the resource as it was previewed
    edits: dict[str, Any] = field(default_factory=dict)
    categories: list[str] = field(default_factory=list)  # by name, since some may have to be made
    verdict: list[str] = field(default_factory=list)  # the status and the rejection, if they change
    changes: list[list[str]] = field(default_factory=list)  # each is a column, its old cell and its new one


class RowComparer:
    def __init__(self, topic: Topic) -> None:
        self.own_fields = list(topic.own_fields.all())
        self.category_names = CategoryNames(topic)
        self._categories = topic.categories.in_bulk()
        self._spellings = Spellings(topic.pk)

    def compare(self, line: int, given: Mapping[str, Any], resource: Resource, remarks: list[str]) -> RowUpdate:
        """Raises BadValue."""
        stored = sheet_cells(resource, self.own_fields)
        update = RowUpdate(line, resource.pk, str(resource))
        if not (cells := self._changed_cells(given, stored, remarks)):
            return update
        context = {other: stored[other] for name, other in _READ_WITH.items() if name in cells}
        entry = entry_of({"url": resource.url} | context | cells, resource.status, self.own_fields)
        remarks += entry.remarks
        update.edits = self._edits(entry, cells)
        update.verdict = _verdict(entry, cells, resource, remarks)
        after = self._edited(resource, update, self._named_categories(entry.categories, remarks))
        update.changes = [
            [column, _text(stored[column]), _text(cell)]
            for column, cell in sheet_cells(after, self.own_fields).items()
            if cell != stored[column]
        ]
        return update

    def _changed_cells(
        self, given: Mapping[str, Any], stored: Mapping[str, Cell], remarks: list[str]
    ) -> dict[str, Any]:
        """An empty cell changes nothing."""
        cells = {}
        for column, value in _flat(given, self.own_fields).items():
            is_read = column not in ADDRESS_COLUMNS and (column in stored or column.startswith(KEY_PREFIX))
            if is_read and _text(value).strip() and not _is_as_stored(column, value, _text(stored.get(column))):
                cells[column] = value
        try:
            dates.published(_text(cells.get("published")).strip())
        except dates.AmbiguousDate:
            doubt = f"{quoted(cells.pop('published'))} could be day or month first"
            remarks.append(f"{doubt}, so the date was left as it is. Write 2021-08-31.")
        return cells

    def _edits(self, entry: ValidRow, cells: Mapping[str, Any]) -> dict[str, Any]:
        edits = {name: value for name, value in (entry.details | entry.place).items() if name in cells}
        edits |= {name: entry.part_of[name] for name in PART_FIELDS if name in cells and entry.part_of}
        if entry.corporate_authors:
            edits |= {"authors": entry.details["authors"], "corporate_authors": entry.corporate_authors}
        edits |= {own.key: items for own, items in entry.own_values.items()}
        edits |= self._spellings.respelled(edits)
        return {name: value for name, value in edits.items() if value not in (None, "")}

    def _named_categories(self, names: Sequence[str], remarks: list[str]) -> list[Category]:
        """One that the topic lacks is not saved."""
        categories: list[Category] = []
        for name in names:
            if self.category_names.was_deleted(name):
                remarks.append(f"The category {quoted(name)} was deleted, so it was left out.")
                continue
            category = self._categories.get(self.category_names.find(name) or 0) or Category(name=name)
            if category.name.casefold() not in [other.name.casefold() for other in categories]:
                categories.append(category)
        return categories

    @staticmethod
    def _edited(resource: Resource, update: RowUpdate, categories: list[Category]) -> Resource:
        """A copy of the resource as the update will leave it."""
        try:
            columns = edited_columns(resource, update.edits)
        except ValidationError as error:
            raise BadValue("".join(filter(str.isprintable, " ".join(error.messages)))) from None
        after = copy(resource)
        for column, value in columns.items():
            setattr(after, column, value)
        if categories and categories != resource.categories:
            update.categories = [category.name for category in categories]
            after.primary_category, after.secondary_category = [*categories, None][:2]
        if update.verdict:
            after.status, after.rejection = update.verdict
        return after


def _verdict(entry: ValidRow, cells: Mapping[str, Any], resource: Resource, remarks: list[str]) -> list[str]:
    """An old sheet says "pending" of all that has been decided since, so a verdict is never withdrawn."""
    if entry.status == Resource.Status.PENDING:
        if resource.status != Resource.Status.PENDING:
            remarks.append(f"It has been {resource.status}, and stays so. Bring it back from the list of resources.")
        return []
    rejection = entry.rejection if "rejection" in cells or not resource.rejection else resource.rejection
    wanted = [entry.status, rejection if entry.status == Resource.Status.REJECTED else ""]
    return [] if wanted == [resource.status, resource.rejection] else wanted


def _flat(given: Mapping[str, Any], own_fields: Sequence[OwnField]) -> dict[str, Any]:
    """The values by the sheet's columns, though JSON Lines nests some and an own field may go by its name."""
    cells = dict(given)
    for name, prefix in {**{name: f"{name}_" for name in NESTED}, "fields": KEY_PREFIX}.items():
        if isinstance(nested := given.get(name), Mapping):
            cells |= {f"{prefix}{key}": value for key, value in nested.items()}
    keys = {(KEY_PREFIX + name).casefold(): own.key for own in own_fields for name in (own.name, own.slug)}
    return {keys.get(name.casefold(), name): value for name, value in cells.items()}


def _is_as_stored(column: str, value: object, stored: str) -> bool:
    if column in _LISTS or isinstance(value, list):
        return is_resaved(joined(split(stored)), joined(split(_text(value))))
    return is_resaved(stored, _text(value))


def _text(value: object) -> str:
    return joined(map(str, value)) if isinstance(value, list) else "" if value is None else str(value)
