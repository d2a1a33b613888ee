"""JSON from outside, in which anything may be missing or of another type."""

from dataclasses import dataclass

from canon.urls import address
from crawler.fetching.html_fragments import plain_line


@dataclass(frozen=True, slots=True)
class Json:
    """A part that is missing, or not of the type that is asked for, reads as empty."""

    value: object

    def __getitem__(self, key: str | int) -> "Json":
        if isinstance(self.value, list) and isinstance(key, int) and key < len(self.value):
            return Json(self.value[key])
        return Json(self.value.get(key) if isinstance(self.value, dict) else None)

    @property
    def elements(self) -> list["Json"]:
        return [Json(element) for element in self.value] if isinstance(self.value, list) else []

    @property
    def members(self) -> dict[str, "Json"]:
        return {key: Json(member) for key, member in self.value.items()} if isinstance(self.value, dict) else {}

    @property
    def text(self) -> str:
        return plain_line(self.value) if isinstance(self.value, str) else ""

    @property
    def url(self) -> str:
        return (address(self.value) if isinstance(self.value, str) else None) or ""
