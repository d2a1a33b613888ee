"""The bibliography of a file that has lines but no layout: text, Office files and whatever Tika reads."""

from collections.abc import Iterable
from dataclasses import replace

from crawler.reading.bibliography import FRONT_CHARS, abstract_in, doi_in, labelled_keywords
from crawler.reading.candidates import FieldCandidate
from crawler.reading.dates import date_in
from crawler.reading.document import Document, Source
from crawler.reading.links import gathered, written_out
from crawler.reading.names import credited, has_credit, is_organisation, people, without_credit
from crawler.reading.record import with_record
from crawler.reading.text import ends_sentence, squeezed
from crawler.reading.titles import title_from_outside

TABLE_FORMATS = ("csv", "ods", "xls", "xlsx")

_FRONT_LINES = 10
_MAX_LINE_WORDS = 25
_MAX_DATELINE_WORDS = 6


def described(stated: Document, source: Source, targets: Iterable[tuple[str, str]] = ()) -> Document:
    """Completes what a file's properties state. A printed byline or date wins, since properties tell who saved it."""
    text = stated.text
    lines = [line for line in text.split("\n", _FRONT_LINES)[:_FRONT_LINES] if len(line.split()) <= _MAX_LINE_WORDS]
    # A table's rows hold names and dates that are not its own.
    lines = [line for line in lines if line != stated.title and " | " not in line and stated.format != "csv"]
    datelines = [line for line in lines if len(line.split()) <= _MAX_DATELINE_WORDS and not ends_sentence(line)]
    document = replace(
        stated,
        title=stated.title or title_from_outside(source, "" if stated.format in TABLE_FORMATS else text),
        links=gathered([*targets, *written_out(text)], source.url),
        abstract=abstract_in(text) or stated.abstract,
        author_keywords=labelled_keywords(text) or stated.author_keywords,
        doi=stated.doi or next(filter(None, map(doi_in, lines)), ""),
    )
    # A book's properties are written by its publisher, and those of other files by a program.
    trust = 0.85 if stated.format == "epub" else 0.45
    is_printed = squeezed(document.title) in squeezed(text[:FRONT_CHARS]) and bool(stated.title)
    candidates = {
        "title": [FieldCandidate(document.title, 0.8 if is_printed else trust, "heading or properties")],
        "authors": [
            FieldCandidate(credited(_credited_in(lines)), 0.9, "credit"),
            FieldCandidate(credited(_listed_in(lines[:2])), 0.6, "byline"),
            FieldCandidate(stated.authors, trust, "file's properties"),
        ],
        "published": [
            FieldCandidate(next(filter(None, map(date_in, datelines)), ""), 0.9, "dateline"),
            FieldCandidate(stated.published, trust, "file's properties"),
        ],
        "publisher": [FieldCandidate(stated.publisher, 0.85, "file's properties")],
    }
    return with_record(document, {name: tuple(c for c in found if c.value) for name, found in candidates.items()})


def _credited_in(lines: list[str]) -> list[str]:
    for line, following in zip(lines, [*lines[1:], ""], strict=False):
        if has_credit(line):
            byline = without_credit(line) or following
            return people(byline) or ([byline.removeprefix("the ")] if is_organisation(byline) else [])
    return []


def _listed_in(lines: list[str]) -> list[str]:
    """A heading of two words looks like a name, so a byline with no "by" needs an initial or a second name."""
    return next((names for line in lines if len(names := people(line)) > 1 or any("." in name for name in names)), [])
