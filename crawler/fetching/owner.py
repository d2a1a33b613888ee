"""Who holds a domain, as a registry tells it."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from canon.data_files import read_lines

_REDACTED = re.compile(r"redacted|not disclosed|not available|masked|gdpr", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Owner:
    name: str = ""
    city: str = ""
    region: str = ""
    country: str = ""  # a code or a name

    @property
    def is_stand_in(self) -> bool:
        """A name that is only "redacted for privacy" still comes with the owner's true region and country."""
        return is_listed("not_owners.txt", re.sub(r"redacted for privacy", "", self.name.lower()))

    @property
    def locality(self) -> str:
        return ", ".join(part for part in (self.city, self.region) if part and not _REDACTED.search(part))


def is_listed(filename: str, name: str) -> bool:
    return any(word in name.lower() for word in _list(filename))


@cache
def _list(filename: str) -> list[str]:
    return read_lines(Path(__file__).parent / "data" / filename)
