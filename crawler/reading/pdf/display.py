"""Tells what a line of display type is: a date, a credit, an issuer, an entry of the contents, or part of a phrase."""

import re
from collections import Counter

from crawler.reading.dates import date_in, without_dates
from crawler.reading.names import has_credit, is_organisation_name, is_surely_person, people
from crawler.reading.pdf.layout import Line, Sheet
from crawler.reading.text import word_count
from crawler.reading.wordlists import pattern, words

SERIES_NUMBER = re.compile(
    r"\b(?:vol(?:ume)?|issue|no|number|issn|isbn|doi|pp|fax|tel|(?:tele)?phone)\b\W{0,2}\d|@|www\.|https?:", re.I
)

_MAX_ORGANISATION_WORDS = 10
_LEADER = re.compile(r"(?:\. ?){5}|…{2}")
_MIN_ENTRIES = 3


def is_detail(text: str) -> bool:
    """Whether the text is a date, a number, a version or an address, which may be set just like a title."""
    is_date = date_in(text) and word_count(without_dates(text)) < 2
    return bool(is_date or SERIES_NUMBER.search(text) or pattern("headings", "edition", "(?:{})").match(text))


def is_issuer(text: str) -> bool:
    """Whether the text is no more than a name such as "Department of Forestry" or "Sample University"."""
    is_short = len(text.split()) <= _MAX_ORGANISATION_WORDS and ":" not in text
    return is_short and is_organisation_name(text) and not pattern("headings", "subject_or_work").search(text)


def is_role(text: str) -> bool:
    """Whether the text introduces people or a body, as "Prepared by" and "Supervisor" do."""
    return has_credit(text) or bool(
        pattern("names", "other_role", r"(?:{})\s?(?::|$)").match(text)
        or pattern("organisations", "made_by", "(?:{})").match(text)
        or pattern("organisations", "published_by", "(?:{})").match(text)
    )


def is_byline(text: str) -> bool:
    """Whether the text is mostly names, or begins with one that can be nothing else."""
    names = people(text)
    return bool(names) and (is_surely_person(names[0]) or 2 * word_count(" ".join(names)) > word_count(text))


def is_joining(word: str) -> bool:
    return word.lower() in words("language", "joining_words")


def ends_open(text: str) -> bool:
    return text.endswith((":", ",", "-", "–", "—")) or is_joining(text.rpartition(" ")[2])


def begins_open(text: str) -> bool:
    """Whether the text begins in the middle of a phrase, as "for Small Farms" does."""
    first = text.partition(" ")[0]
    return (first.isalpha() and first.islower()) or first.lower() in words("headings", "never_first")


def contents_of(sheet: Sheet) -> set[Line]:
    """The lines of a table of contents, which have dots or a page number after them."""
    numbers = [line for line in sheet.lines if line.text.isdigit() and len(line.text) <= 3]
    entries = {
        line
        for line in sheet.lines
        if _LEADER.search(line.text) or any(abs(n.y - line.y) < 2 and n.left > line.right for n in numbers)
    }
    return entries if len(entries) >= _MIN_ENTRIES else set()


def body_size(sheet: Sheet) -> float:
    sizes: Counter[float] = Counter()
    for line in sheet.lines:
        sizes[line.size] += len(line.text)
    return sizes.most_common(1)[0][0]
