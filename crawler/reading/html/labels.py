"""Reads what a page states under labels, as in a table with rows for "Author", "Publisher" and "Year"."""

from collections.abc import Iterator
from itertools import chain, takewhile

from crawler.reading.dates import date_of
from crawler.reading.html.sign_off import opening_name
from crawler.reading.names import is_surely_person, people
from crawler.reading.organisations import name_at_start
from crawler.reading.wordlists import pattern

_MAX_LINE_CHARS = 300
_MAX_DATE_WORDS = 5
_MAX_LISTED = 30


def labelled_authors(lines: list[str]) -> tuple[str, ...]:
    """In one line, one to a line, or each with a line of biography. A list of works gives none."""
    found = set()
    for value, at in _labelled(lines, "authors_label"):
        following = (people(line) or opening_name(line) for line in lines[at : at + _MAX_LISTED])
        names = people(value) if value else list(chain.from_iterable(takewhile(bool, following)))
        if any(map(is_surely_person, names)):
            found.add(tuple(dict.fromkeys(names)))
    return found.pop() if len(found) == 1 else ()


def labelled_publisher(lines: list[str]) -> str:
    return _sole(map(name_at_start, _values(lines, "publisher_label")))


def labelled_year(lines: list[str]) -> str:
    """With its month and day, if it has them."""
    return _sole(date_of(value) for value in _values(lines, "date_label") if len(value.split()) <= _MAX_DATE_WORDS)


def _labelled(lines: list[str], key: str) -> Iterator[tuple[str, int]]:
    """What follows each label in its line, and the number of the next line. Only a space parts a row's cells."""
    labelled = pattern("pages", key, r"(?:{})(?: ?: ?|$| (?=(?-i:[^\Wa-z])))").match
    for at, line in enumerate(lines, 1):
        if len(line) <= _MAX_LINE_CHARS and (label := labelled(line)):
            yield line[label.end() :], at


def _values(lines: list[str], key: str) -> Iterator[str]:
    return (value or "".join(lines[at : at + 1]) for value, at in _labelled(lines, key))


def _sole(values: Iterator[str]) -> str:
    found = set(values) - {""}
    return found.pop() if len(found) == 1 else ""
