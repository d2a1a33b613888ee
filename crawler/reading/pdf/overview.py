"""Finds where a work that has no abstract says what it is about."""

from crawler.reading.bibliography import MIN_ABSTRACT_WORDS
from crawler.reading.text import ends_sentence, word_count
from crawler.reading.wordlists import pattern

_SEARCHED_CHARS = 40_000
_KEPT_CHARS = 8000


def descriptive_text(text: str) -> str:
    """The text from the work's summary or introduction on, or else from its start, less disclaimers and thanks."""
    lines = text[:_SEARCHED_CHARS].split("\n")
    start = _under_heading(lines, "overview") or _under_heading(lines, "introduction")
    kept = "\n".join(lines[start:])[:_KEPT_CHARS].split("\n")
    return "\n".join(line for line in kept if not pattern("headings", "notice").search(line))


def _under_heading(lines: list[str], label: str) -> int:
    """In a table of contents, no paragraph follows the heading."""
    is_heading = pattern("headings", label, r"(?:[\dIV.]+ )?(?:{}):?").fullmatch
    starts = (number for number, line in enumerate(lines, 1) if is_heading(line))
    return next((start for start in starts if any(map(_is_paragraph, lines[start : start + 2]))), 0)


def _is_paragraph(line: str) -> bool:
    return word_count(line) >= MIN_ABSTRACT_WORDS and (ends_sentence(line) or ". " in line) and "..." not in line
