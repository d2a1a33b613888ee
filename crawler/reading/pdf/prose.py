"""Turns the printed lines of a PDF back into paragraphs."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property

from crawler.reading.text import ends_sentence, one_line

# What pdfium gives for a hyphen that ends a line, and the soft hyphen.
LINE_END_HYPHENS = "\x02\ufffe\xad"

# TeX's older fonts name no characters, so their ligatures arrive as control codes.
TEX_LIGATURES = dict(zip("\x1b\x1c\x1d\x1e\x1f", ("ff", "fi", "fl", "ffi", "ffl"), strict=True))

_EDGE_LINES = 3
_MIN_REPEATS = 3
_VOCABULARY_CHARS = 200_000
_MIN_COLUMN_CHARS = 30
_HYPHEN_MARK = re.compile("[\x02\ufffe]")
_TEX_LIGATURE = re.compile("[\x1b-\x1f]")
_LIGATURE = re.compile("[\ufb00-\ufb06\U0001d400-\U0001d7ff]")
_ACCENTS = {"´": "\u0301", "`": "\u0300", "¨": "\u0308", "˜": "\u0303", "ˆ": "\u0302", "ˇ": "\u030c", "˚": "\u030a"}
_LOOSE_ACCENT = re.compile("([´¨˜ˆˇ˚])([aeiouyıncszrAEIOUCSZ])|(`)(?<=[a-z]`)([aeiou])")
_LIST_ITEM = re.compile(r"[•▪■●◦‣–*] ?|\(?\d{1,2}[.)] |\[\d+\] ")
_LEAD_IN = re.compile(r"(?:Abstract|ABSTRACT|Key ?[Ww]ords|KEY ?WORDS|Fig(?:ure|\.) ?\d+[.:]|Table \d+[.:]|©)")
_DIGITS = re.compile(r"\d+")
_STRAY_MARKS = ".,;:()“”\"'!?"


def legible(line: str) -> str:
    """A printed line in ordinary characters. A hyphen that ends it is kept as "-"."""
    if not line.isascii():
        line = line.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
        line = _LIGATURE.sub(lambda match: unicodedata.normalize("NFKC", match[0]), line)
        line = _LOOSE_ACCENT.sub(_accented, line).replace("‑", "-").replace("‐", "-")
    line = line.rstrip()
    return unicodedata.normalize("NFC", one_line(line[:-1] + "-" if line.endswith(tuple(LINE_END_HYPHENS)) else line))


def _accented(match: re.Match[str]) -> str:
    accent, letter = filter(None, match.groups())
    return letter.replace("ı", "i") + _ACCENTS[accent]


def printed_lines(page: str) -> list[str]:
    page = _TEX_LIGATURE.sub(lambda match: TEX_LIGATURES[match[0]], _HYPHEN_MARK.sub("-\n", page))
    return list(filter(None, map(legible, page.splitlines())))


class Dehyphenator:
    """Joins lines. Whether a hyphen at a line's end is part of the word is learnt from the rest of the document."""

    def __init__(self, pages: Sequence[Sequence[str]]) -> None:
        self._pages = pages

    def joined(self, lines: Sequence[str]) -> str:
        pieces = list(lines[:1])
        for line in lines[1:]:
            before = pieces[-1]
            if not before.endswith(("-", "–", "/")) or before[-2:-1] == " " or line.startswith(("and ", "or ")):
                pieces.append(" ")
            elif before.endswith("-") and not self._is_compound(before[:-1].rpartition(" ")[2], line.partition(" ")[0]):
                pieces[-1] = before[:-1]
            pieces.append(line)
        return "".join(pieces)

    def _is_compound(self, start: str, end: str) -> bool:
        if not start[-1:].isalpha() or not end[:1].isalpha() or start[-1].isupper() != end[0].isupper():
            return True
        start, end = start.strip(_STRAY_MARKS).lower(), end.strip(_STRAY_MARKS).lower()
        if start + end in self._vocabulary:
            return False
        are_words = min(len(start), len(end)) > 3 and start in self._vocabulary and end in self._vocabulary
        return are_words or f"{start}-{end}" in self._vocabulary or "/" in start

    @cached_property
    def _vocabulary(self) -> set[str]:
        text = "\n".join(line for page in self._pages for line in page)[:_VOCABULARY_CHARS].lower()
        # The ends of broken words must not count as words.
        return {word.strip(_STRAY_MARKS) for word in set(text.replace("-\n", "\0").split())}


def running_heads(pages: Sequence[Sequence[str]]) -> set[str]:
    """The lines that come again and again at the top or foot of pages, with their figures taken out."""
    counts = Counter(line for page in pages for line in {_DIGITS.sub("", line).strip() for line in _edges(page)})
    return {line for line, count in counts.items() if count >= _MIN_REPEATS and not _is_sentence(line)}


def reflowed(pages: Sequence[Sequence[str]], mender: Dehyphenator) -> str:
    """The text with a line for each paragraph. Running heads are kept only on the first page."""
    heads = running_heads(pages)
    paragraphs: list[list[str]] = []
    for number, page in enumerate(pages):
        inner = range(_EDGE_LINES, len(page) - _EDGE_LINES) if number else range(len(page))
        lines = [line for at, line in enumerate(page) if at in inner or _DIGITS.sub("", line).strip() not in heads]
        found = list(_paragraphs(lines))
        if found and paragraphs and found[0][0][0].islower() and not ends_sentence(paragraphs[-1][-1]):
            paragraphs[-1] += found.pop(0)
        paragraphs += found
    return "\n".join(map(mender.joined, paragraphs))


def _edges(page: Sequence[str]) -> list[str]:
    return [*page[:_EDGE_LINES], *page[-_EDGE_LINES:]]


def _is_sentence(line: str) -> bool:
    return ends_sentence(line) and line[:1].islower()


def _paragraphs(lines: Sequence[str]) -> Iterator[list[str]]:
    lengths = [len(line) for line in lines]
    start = 0
    for number, line in enumerate(lines[:-1]):
        # The nearest lines tell how wide the column is.
        column = max(_MIN_COLUMN_CHARS, *lengths[max(start, number - 2) : number + 3])
        if _ends_paragraph(line, lines[number + 1], fullness=len(line) / column):
            yield list(lines[start : number + 1])
            start = number + 1
    if lines:
        yield list(lines[start:])


def _ends_paragraph(line: str, following: str, fullness: float) -> bool:
    if _LEAD_IN.match(following) or (_LIST_ITEM.match(following) and not line.endswith(("-", ","))):
        return True
    if line.endswith(("-", ",")):
        return False
    if following[0].islower():
        return fullness < 0.35 and len(line) > 2 and line[0].isupper() and not line[-1].isdigit()
    if ends_sentence(line):
        return fullness < 0.9 or len(following) < 0.6 * len(line) * (not ends_sentence(following))
    return fullness < 0.7 or (len(line) < 45 > len(following) and line.istitle())
