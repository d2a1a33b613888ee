"""Tells a real title from what a program left in its place, and finds one when a file has none."""

import re
from pathlib import PurePosixPath
from urllib.parse import unquote

from canon.urls import site_of
from crawler.reading.document import Source
from crawler.reading.lexicon import is_ordinary
from crawler.reading.limits import MAX_TITLE_CHARS
from crawler.reading.text import ends_sentence, one_line, shortened, word_count
from crawler.reading.wordlists import pattern, words

_MAX_HEADING_WORDS = 25
_OPENING_CHARS = 80
_LONGEST_ACRONYM = 5
_ACRONYM_IN_TEXT = re.compile(r"(?:[a-z] |\()([A-Z]{2,6})(?= [a-z]|[),.’'])")
_WORD = re.compile(r"\b[^\W\d_]+(?:[’']S)?\b")
_FILE_DETAILS = re.compile(r"[(\[][^()\[\]]{0,30}\b(?:pdf|docx?|pptx?|xlsx?|csv|[km]b)\b[^()\[\]]{0,30}[)\]]", re.I)


def real_title(text: str) -> str:
    """The text as a title, or nothing if it is the likes of "Microsoft Word - final2.doc"."""
    title = shortened(one_line(text), MAX_TITLE_CHARS)
    return "" if pattern("headings", "junk_title", "(?:{})").fullmatch(title) else title


def is_label(text: str) -> bool:
    """Whether a heading names a kind of work or a part of one, as "Research article" and "Contents" do."""
    return bool(pattern("headings", "label", r"\W{0,3}(?:{})\W{0,3}").fullmatch(text))


def is_generic(title: str) -> bool:
    """Whether a title says what kind of work it is and nothing of its subject, as "2020 Annual Report" does."""
    parts = re.findall(r"[^\W\d_]{2,}", title.lower())
    is_kind = pattern("headings", "kind_of_work").fullmatch
    return all(is_kind(part) or part in words("headings", "generic_words") for part in parts)


def as_heading(line: str) -> str:
    """The line, if it has the shape of a title and not of a sentence."""
    is_sentence = line.endswith((".", "。")) and ends_sentence(line)
    return "" if is_sentence or word_count(line) > _MAX_HEADING_WORDS or is_label(line) else real_title(line)


def in_title_case(text: str, context: str = "") -> str:
    """A text in capitals, with them only where a title or a name has them. `context` shows which words keep theirs."""
    if not text.isupper() or " " not in text:
        return text
    kept = set(_ACRONYM_IN_TEXT.findall(context))

    def recased(match: re.Match[str]) -> str:
        word, is_first = match[0], not text[: match.start()].strip() or text[: match.start()].endswith(": ")
        if word.lower() in words("organisations", "links") | words("language", "joining_words") and len(word) < 5:
            return word.capitalize() if is_first or text[match.end() :].startswith(".") else word.lower()
        is_word = is_ordinary(word) or f" {word.lower()} " in context or len(word) > _LONGEST_ACRONYM
        return word.capitalize() if is_word and word not in kept else word

    return _WORD.sub(recased, text)


def title_from_outside(source: Source, text: str) -> str:
    """The last resorts: the link that led to a file, its name, its first words and its site."""
    anchor = real_title(_FILE_DETAILS.sub("", source.anchor))
    if anchor and not pattern("headings", "empty_anchor", "(?:{})").fullmatch(anchor):
        return anchor
    name = one_line(re.sub(r"[-_+]+", " ", PurePosixPath(file_name(source)).stem))[:MAX_TITLE_CHARS]
    opening = shortened(text.partition("\n")[0], _OPENING_CHARS)
    named = real_title(name[:1].upper() + name[1:]) if " " in name else ""
    return named or opening or name or (site_of(source.url) if source.url else "Untitled")


def file_name(source: Source) -> str:
    return source.filename or unquote(source.url.partition("?")[0].split("/", 3)[-1].rpartition("/")[2])
