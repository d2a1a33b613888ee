"""The parts of a bibliography that are written alike in every format: DOI, keywords, abstract and language."""

import re
from collections.abc import Iterable
from typing import cast
from urllib.parse import unquote

from resiliparse.parse.lang import detect_fast

from crawler.reading.limits import MAX_ABSTRACT_CHARS, MAX_KEYWORDS
from crawler.reading.text import ends_sentence, one_line, shortened, word_count
from crawler.reading.wordlists import pattern, table, words

FRONT_CHARS = 6000
MIN_ABSTRACT_WORDS = 15

_MAX_KEYWORD_CHARS = 80
_LANGUAGE_SAMPLE_CHARS = 1500
_MIN_LANGUAGE_CHARS = 60
_CLOSE_SECOND = 1.15
_RIVAL_LANGUAGES = 3
_ALL_LANGUAGES = 200
_DOI = re.compile(r"\b10\.\d{4,9}/[^\s\"?#&,]{2,200}")
_WORD = re.compile(r"[^\W\d_]{3,}")
_STRONG_SEPARATOR = re.compile(r"[;·•|；\n]| [.–—/] ")


def doi_in(text: str) -> str:
    """The first DOI, in lower case, which is how DOIs are compared."""
    if not (match := _DOI.search(unquote(text))):
        return ""
    doi = match[0].rstrip(".;:'’]>")
    if doi.count(")") > doi.count("("):
        doi = doi[: doi.rindex(")")].rstrip(".")
    return "" if doi.endswith(("/", "-")) else doi.lower()


def keywords_in(lists: Iterable[str]) -> tuple[str, ...]:
    found: dict[str, str] = {}
    for listed in lists:
        for entry in _STRONG_SEPARATOR.split(listed) if _STRONG_SEPARATOR.search(listed) else re.split("[,，]", listed):
            keyword = one_line(entry).strip(' .,"“”').removeprefix("and ")
            if 1 < len(keyword) <= _MAX_KEYWORD_CHARS:
                found.setdefault(keyword.casefold(), keyword)
    return tuple(found.values())[:MAX_KEYWORDS]


def after_label(line: str, label: str) -> str | None:
    """What follows a heading such as "Abstract:", which may be nothing, or None if the line has no such heading."""
    match = pattern("headings", label, r"(?:\d\.? )?(?:{})(?:\s?[:.：—–|-]+\s?|$| (?=(?-i:[^a-z])))").match(line)
    return line[match.end() :] if match else None


def tidy_abstract(text: str) -> str:
    text = one_line(text[: 2 * MAX_ABSTRACT_CHARS])
    text = re.split(r"(?<=[.!?]) (?:©|ⓒ|Copyright ©|Key ?[Ww]ords? ?:)", after_label(text, "abstract") or text)[0]
    return shortened(text, MAX_ABSTRACT_CHARS) if word_count(text) >= MIN_ABSTRACT_WORDS else ""


def abstract_in(text: str) -> str:
    """The paragraphs under an "Abstract" heading near the start of a text."""
    lines = text[: FRONT_CHARS + MAX_ABSTRACT_CHARS].split("\n")
    for number, line in enumerate(lines[: text.count("\n", 0, FRONT_CHARS) + 1]):
        if (rest := after_label(line, "abstract")) is not None:
            is_run_in = bool(rest) and after_label(rest, "abstract_part") is None
            if abstract := tidy_abstract(rest if is_run_in else " ".join(_section([rest, *lines[number + 1 :]]))):
                return abstract
    return ""


def labelled_keywords(text: str) -> tuple[str, ...]:
    """The list after "Keywords" near the start of a text."""
    lines = text[: FRONT_CHARS + MAX_ABSTRACT_CHARS].split("\n")
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        if (rest := after_label(line, "keywords")) is not None and len(found := keywords_in([rest or following])) > 1:
            return found
    return ()


def language_of(text: str, declared: str = "") -> str:
    """Templates declare English on pages in any language, so a declaration counts only if the text may bear it out."""
    tag = re.split(r"[-_,\s]", declared.strip().lower())[0]
    declared = str(table("language")["codes"].get(tag, tag if re.fullmatch("[a-z]{2}", tag) else ""))
    start = max(0, min(len(text) // 4, len(text) - _LANGUAGE_SAMPLE_CHARS))
    sample = text[start : start + _LANGUAGE_SAMPLE_CHARS]
    if sum(map(len, _WORD.findall(sample))) < _MIN_LANGUAGE_CHARS:
        return declared
    # Program code fits many languages equally badly, so English that has its small words may come far down the list.
    reads_as_english = declared == "en" and not words("language", "english_words").isdisjoint(sample.lower().split())
    considered = _ALL_LANGUAGES if reads_as_english else _RIVAL_LANGUAGES
    distances = dict(cast(list[tuple[str, int]], detect_fast(sample, n_results=considered)))
    close = [code for code, distance in distances.items() if distance <= _CLOSE_SECOND * min(distances.values())]
    return declared if declared in close or not close else close[0]


def _section(lines: list[str]) -> Iterable[str]:
    parts_seen = 0
    for line in filter(None, lines):
        if after_label(line, "keywords") is not None or pattern("headings", "small_print", "(?:{})").match(line):
            return
        if after_label(line, "abstract_part") == "" and parts_seen >= 0 and not line[0].isdigit():
            if parts_seen and after_label(line, "opening") == "":
                return
            parts_seen += 1
            yield line.rstrip(":.") + ":"
        elif ends_sentence(line):
            parts_seen = parts_seen or -1  # it has no parts, so the next heading is the end
            yield line
        else:
            return
