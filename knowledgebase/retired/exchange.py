from collections.abc import Iterable

from catalog.exchange import references
from catalog.record import Record


def extras_of(record: Record, carried: Iterable[str]) -> dict[str, str]:
    """The cells that a format would lose, if it has fields of its own for those that are `carried`."""
    read_back = {name: _read_back(name, record.get(name)) for name in carried}
    return {name: text for name, text in references.extras_for(record, read_back).items() if text}


def _read_back(name: str, value: str | list[str] | None) -> str | list[str] | None:
    if isinstance(value, list):
        return list(map(references.author if name == "authors" else references.plain, value))
    return value and (next(iter(references.addresses([value])), "") if name == "url" else references.plain(value))
