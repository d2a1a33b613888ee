"""The sheet that a curator corrects and imports again. It has the columns that an update can change."""

from collections.abc import Iterable, Iterator, Sequence

from catalog.db.chunks import chunks
from catalog.exchange.cells import COLUMNS, Cell, cells_of
from catalog.models import OwnField, Resource
from catalog.record import record_of

ADDRESS_COLUMNS = ("url", "other_urls")  # they say which resource a row is
_FOUND_BY_THE_CRAWLER = ("keywords", "referrals", "place_source")


def sheet_columns(own_fields: Iterable[OwnField]) -> list[str]:
    columns = [column for column in COLUMNS if column not in _FOUND_BY_THE_CRAWLER]
    return [*columns, *(own.key for own in own_fields), "status", "rejection"]


def sheet_cells(resource: Resource, own_fields: Sequence[OwnField]) -> dict[str, Cell]:
    record = record_of(resource, [address.url for address in resource.other_addresses], (), own_fields)
    private = {"superseded_by": resource.superseded_by, "status": resource.status, "rejection": resource.rejection}
    cells = cells_of(record | private)
    return {column: cells[column] for column in sheet_columns(own_fields)}


def sheet_rows(ids: Iterable[int], own_fields: Sequence[OwnField]) -> Iterator[Iterable[Cell]]:
    for chunk in chunks(ids):
        resources = load_for_sheet(chunk)
        yield from (sheet_cells(resources[pk], own_fields).values() for pk in chunk if pk in resources)


def load_for_sheet(ids: Iterable[int]) -> dict[int, Resource]:
    resources = Resource.objects.filter(merged_into=None).select_related("primary_category", "secondary_category")
    return resources.prefetch_related("addresses").in_bulk(list(ids))
