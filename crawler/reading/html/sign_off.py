"""Finds writers who are named after the text or beside it, and not in a byline."""

import re
from itertools import pairwise, takewhile

from crawler.reading.html.near_title import MAX_BYLINE_CHARS, is_prose
from crawler.reading.html.page import HtmlPage, text_of
from crawler.reading.html.title_block import introduces_others
from crawler.reading.names import is_surely_person, people
from crawler.reading.wordlists import pattern, table

AFTER_NAME = re.compile(
    r"\s(?:[|•·–—/-]|on|in|am|le|el|at|(?-i:op|il|em|d\.)|posted|published|updated)\s|[|•·]|,?\s\d", re.IGNORECASE
)

_CLOSING_LINES = 12
_SIGNATURE_LINES = 3
_MAX_PROFILES = 3
_MAX_HEADING_CHARS = 30
_MAX_SIGNATURE_CHARS = 100
_MIN_TEXT_CHARS = 800
_SENTENCE_END = re.compile(r"(?<=\w{3})\.(?: |$)|©")
_CONTACT_DETAILS = re.compile(r"@|\d{3}[ ).-]+\d{3}|\b(?:e-?mail|phone|tel)\b", re.IGNORECASE)


def signed(page: HtmlPage) -> list[str]:
    """The people that a line at the foot of the page credits with writing it."""
    return _credited_in(page.lines[-_CLOSING_LINES:])


def boxed(page: HtmlPage) -> list[str]:
    """A blog may name its one writer only in the sidebar."""
    return next(filter(None, (people(text_of(box)) for box in page.selected("pages", "author_box")[:2])), [])


def profiled(page: HtmlPage) -> list[str]:
    """A talk's speaker, or a writer with a note under "About the author"."""
    profiles = page.shown(", ".join(table("pages")["profile"]))
    if 0 < len(profiles) <= _MAX_PROFILES:
        return [name for profile in profiles for name in people(text_of(profile))]
    is_heading = pattern("pages", "about_the_author", "(?:{}):?").fullmatch
    notes = (note for line, note in pairwise(page.lines) if len(line) < _MAX_HEADING_CHARS and is_heading(line))
    return opening_name(next(notes, ""))


def signing_off(text: str) -> list[str]:
    """Who ends a text with a credit, a signature or a note such as "Ann Example is a forester"."""
    if len(text) < _MIN_TEXT_CHARS:
        return []
    lines = text.rsplit("\n", _SIGNATURE_LINES + 1)[-_SIGNATURE_LINES - 1 :]
    if names := _credited_in(lines):
        return names if text.count("\nby ") + text.count("\nBy ") <= 1 else []  # or else it ends a list of works
    for before, line in pairwise(lines):
        note = pattern("pages", "biography", r"(.{5,50}?) (?:{})\b").match(line)
        is_short = len(line) <= _MAX_SIGNATURE_CHARS and not line.endswith(".")
        is_signature = is_short and _closes_a_text(before) and not is_prose(lines[-1])
        names = people(note[1]) if note else people(line.lstrip("-–—~ ")) if is_signature else []
        if len(names) == 1 and is_surely_person(names[0]) and text.count(names[0].split()[-1]) <= 2:
            return [] if any(introduces_others(line) or _CONTACT_DETAILS.search(line) for line in lines) else names
    return []


def opening_name(note: str) -> list[str]:
    """The person whom a line of biography opens with."""
    return people(" ".join(takewhile(lambda word: not word.islower(), note.split())))


def _closes_a_text(line: str) -> bool:
    """A name under a quotation is the speaker's."""
    is_farewell = pattern("pages", "farewell", "(?:{})[,!.]?").fullmatch(line)
    return bool(is_farewell) or (is_prose(line) and line[-1] in ".!?")


def _credited_in(lines: list[str]) -> list[str]:
    credit = pattern("pages", "signed", r"(?:{})\s(.+)").search
    credited_to = (match[1] for line in lines if len(line) <= MAX_BYLINE_CHARS and (match := credit(line)))
    return next(filter(None, (people(AFTER_NAME.split(_SENTENCE_END.split(text)[0])[0]) for text in credited_to)), [])
