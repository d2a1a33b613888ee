"""The parts of a PDF that tell what it is: its first pages, its last, its running heads and its properties."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from crawler.reading.citation import SuggestedCitation, citation_in
from crawler.reading.pdf.layout import Block, Sheet
from crawler.reading.pdf.properties import PdfProperties
from crawler.reading.pdf.prose import Dehyphenator
from crawler.reading.pdf.title import COVER_WORDS, Title
from crawler.reading.text import squeezed
from crawler.reading.wordlists import pattern

_OPENING_PAGES = 5
_PAGES_FOR_HEADS = 12
_EDGE_LINES = 2
_PROSE_WORDS = 4
_MAX_PAGE_LINES = 300
_MAX_LINE_CHARS = 400
_MIN_REFERENCES = 3
_QUOTABLE_CHARS = 8_000
_REFERENCE = re.compile(r"\((?:19|20)\d\d[a-z]?\)|[.,] (?:19|20)\d\d[a-z]?[.:] ")


@dataclass
class FrontMatter:
    pages: Sequence[Sequence[str]]  # the printed lines of every page that has any
    sheets: Sequence[Sheet]  # the first few, laid out
    title: Title | None
    properties: PdfProperties
    mender: Dehyphenator
    is_scan: bool
    has_picture_cover: bool = False  # the first page has no text, and so is not among these

    @property
    def title_page(self) -> Sheet:
        return self.sheets[self.title.page if self.title else 0]

    @property
    def has_cover(self) -> bool:
        return self.title_page.words <= COVER_WORDS

    @cached_property
    def opening(self) -> list[str]:
        """The lines of the pages where an imprint may be."""
        return [line for page in self.pages[:_OPENING_PAGES] for line in _bounded(page)]

    @cached_property
    def back(self) -> list[str]:
        """The lines of the last page, unless it is the only one or is full of other works."""
        lines = _bounded(self.pages[-1]) if len(self.pages) > 1 else []
        is_headed = any(map(pattern("headings", "references", r"[\d. ]*(?:{})").fullmatch, lines))
        return [] if is_headed or len(_REFERENCE.findall(" ".join(lines))) >= _MIN_REFERENCES else lines

    @cached_property
    def running_heads(self) -> list[str]:
        """The lines that come again at the top or foot of pages, less the page's number."""
        counts = Counter(
            head
            for page in self.pages[:_PAGES_FOR_HEADS]
            for head in dict.fromkeys(
                re.sub(r"^\d{1,3}\b|(?<![\d/.-])\d{1,3}$", "", line[:_MAX_LINE_CHARS]).strip(" |-–")
                for line in [*page[:_EDGE_LINES], *page[-_EDGE_LINES:]]
            )
        )
        return [head for head, count in counts.items() if head and count > 1]

    def quotes(self, phrase: str) -> bool:
        """Whether the phrase is in the properties, a running head, the suggested citation or a sentence."""
        return squeezed(phrase) in self._quotable

    @cached_property
    def _quotable(self) -> str:
        pages = self.pages[(self.title.page if self.title else 0) + 1 : _PAGES_FOR_HEADS]
        prose = " ".join(line for page in pages for line in _bounded(page) if line.count(" ") > _PROSE_WORDS + 2)
        cited = self.citation.title if self.citation else ""
        return "|".join(map(squeezed, [self.properties.title, cited, *self.running_heads, prose[:_QUOTABLE_CHARS]]))

    @cached_property
    def citation(self) -> SuggestedCitation | None:
        return citation_in([*self.opening, *self.back])


def is_prose(block: Block) -> bool:
    """Whether a block is running text, and not display type such as a name, an address or a date."""
    lower = [sum(word.islower() and len(word) > 3 for word in line.text.split()) for line in block]
    return max(lower) >= _PROSE_WORDS or (len(block) > 2 and sum(lower) >= 1.5 * len(block))


def _bounded(page: Sequence[str]) -> list[str]:
    return [line[:_MAX_LINE_CHARS] for line in page[:_MAX_PAGE_LINES]]
