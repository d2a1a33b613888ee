"""The fields of a resource's record, in the order in which files and the API give them.

Storing a find, editing, import, export and the API all read this table. To add a plain field, give Resource a column
of the same name and add a line here. The fields that a topic adds for itself are rows of OwnField.
"""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from catalog.models import Resource


class ValueKind(Enum):
    LINE = auto()
    LONG_TEXT = auto()
    NAMES = auto()  # a list of lines
    DATE = auto()  # 2021, 2021-08 or 2021-08-31
    CHOICE = auto()  # one of its column's choices
    SUCCESSOR = auto()  # the address of a newer resource, which visitors see only once that is approved
    SPECIAL = auto()  # not a plain column, so the record, imports and the API each have code for it


@dataclass(frozen=True, slots=True)
class ResourceField:
    name: str
    kind: ValueKind
    noun: str = ""  # what a message calls one value, where the name will not do
    crawled: bool = False  # the crawler fills it, from the Document attribute of the same name
    # Tags that hold the value as it is. The first is written, and all are read. A field without one is either
    # written by that format's own code, or travels in a "kb-" extra.
    ris: tuple[str, ...] = ()
    bibtex: tuple[str, ...] = ()  # not for a list of names

    @property
    def column(self) -> Any:
        """The model's field, which has the label, the greatest length and the choices."""
        return Resource._meta.get_field(self.name)

    @property
    def choices(self) -> list[str]:
        return [value for value, _ in self.column.choices or ()]


FIELDS = (
    ResourceField("url", ValueKind.SPECIAL),
    ResourceField("other_urls", ValueKind.SPECIAL),
    ResourceField("title", ValueKind.LINE, crawled=True),
    ResourceField("authors", ValueKind.NAMES, noun="author", crawled=True),
    ResourceField("published", ValueKind.DATE, noun="date", crawled=True),
    ResourceField("synopsis", ValueKind.LONG_TEXT, crawled=True, ris=("AB", "N2")),
    ResourceField("publisher", ValueKind.LINE, crawled=True),
    ResourceField("doi", ValueKind.LINE, noun="DOI", crawled=True, ris=("DO",)),
    ResourceField("language", ValueKind.LINE, crawled=True, ris=("LA",), bibtex=("language", "langid")),
    ResourceField("type", ValueKind.CHOICE, crawled=True),
    ResourceField("categories", ValueKind.SPECIAL),
    ResourceField("keywords", ValueKind.SPECIAL),
    ResourceField("author_keywords", ValueKind.NAMES, noun="author's keyword", crawled=True, ris=("KW",)),
    ResourceField("referrals", ValueKind.SPECIAL),
    ResourceField("place", ValueKind.SPECIAL),
    ResourceField("part_of", ValueKind.SPECIAL),
    ResourceField("corporate_authors", ValueKind.SPECIAL),  # those of the authors that are organisations
    ResourceField("volume", ValueKind.LINE, ris=("VL",), bibtex=("volume",)),
    ResourceField("issue", ValueKind.LINE, ris=("IS",), bibtex=("number", "issue")),
    ResourceField("pages", ValueKind.LINE),
    ResourceField("reader_note", ValueKind.LONG_TEXT, noun="note to readers"),
    ResourceField("superseded_by", ValueKind.SUCCESSOR),
)

FIELD_NAMES = tuple(field.name for field in FIELDS)
PLAIN_FIELDS = tuple(field for field in FIELDS if field.kind is not ValueKind.SPECIAL)
CRAWLED_NAMES = tuple(field.name for field in PLAIN_FIELDS if field.crawled)
