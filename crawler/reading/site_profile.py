"""What a sample of a site's pages shows: the names, dates and lines that belong to the site and to no one page."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from functools import cached_property
from zlib import crc32

from canon.publications import PageRole
from crawler.reading.candidates import FieldCandidate, Value
from crawler.reading.evidence import DECLARED_SIGNS, Evidence, PageSign, folder_of, without_index
from crawler.reading.text import squeezed

MIN_REPEATS = 3
MIN_SHARE = 0.4  # of the sampled pages, for something to count as the site's
EDGE_LINES = 20  # compared at each end of a text
TITLE_SEPARATOR = re.compile(r"(\s(?:[-–—|·•»«›‹~/>←→⋆✦♦]|::|--|//|\|\|)\s|\s?[|｜]\s?)")

_MIN_NOTICE_CHARS = 60
_MIN_OVERRULED = 2


class SiteProfile:
    def __init__(self, samples: Iterable[Evidence] = ()) -> None:
        self._by_address = {without_index(sample.url): sample for sample in samples}
        # One page at several addresses counts once.
        self.pages = list({(each.titles, each.lines): each for each in self._by_address.values()}.values())

    @property
    def is_known(self) -> bool:
        """Whether there are enough pages to say that something does not repeat."""
        return len(self.pages) > MIN_REPEATS

    def page_at(self, url: str) -> Evidence | None:
        return self._by_address.get(without_index(url))

    def contents_listing(self, url: str) -> tuple[Evidence, int] | None:
        """The page that lists an address as a chapter, and its position there."""
        return self._chapters.get(url)

    def imprints_of(self, front: str) -> list[Evidence]:
        """The title page, copyright page and the like of the book that opens at an address."""
        pages = (page for page in self.pages if page.is_imprint)
        return [page for page in pages if page.book and without_index(page.book.front) == without_index(front)]

    def repeats_name(self, text: str) -> bool:
        """Whether a text begins or ends many pages' window titles."""
        return self._is_common(("name", squeezed(text)))

    def repeats_heading(self, text: str) -> bool:
        """Even on a few pages, it is a section's banner or a box beside the text."""
        return self._counts["heading", squeezed(text)] >= MIN_REPEATS

    def repeats_role(self, role: PageRole) -> bool:
        return self._is_common(role)

    def is_unique_line(self, line: str) -> bool:
        return self.is_known and self._counts[line_hash(line)] <= 1

    def repeats(self, field: str, candidate: FieldCandidate) -> bool:
        return self._is_common(_key(field, candidate))

    def share_of(self, field: str, candidate: FieldCandidate) -> float:
        return self._counts[_key(field, candidate)] / max(len(self.pages), 1)

    def repeats_line(self, line: str) -> bool:
        return self._is_common(line_hash(line))

    def common(self, field: str, url: str = "") -> list[FieldCandidate]:
        """The candidates that many pages offer. What only one folder's pages offer does not hold outside it."""
        return [each for each, folder in self._common.get(field, []) if not url or url.startswith(folder)]

    def is_uploader(self, candidate: FieldCandidate) -> bool:
        """Whether pages that carry this name in their metadata keep printing other people's."""
        return self._counts["uploader", value_key(candidate.value)] >= _MIN_OVERRULED

    def repeats_in_titles(self, text: str) -> bool:
        """Whether a text begins or ends several window titles, as the name of a section does."""
        return self._counts["name", squeezed(text)] > MIN_REPEATS

    def repeats_any(self, hashes: Iterable[int]) -> bool:
        return any(map(self._is_common, hashes))

    def own_text(self, text: str) -> str:
        """A text less the site's menus at its ends, and its notices. Short labels within it are the page's own."""
        lines = text.split("\n")
        is_own = [not self.repeats_line(line) for line in lines]
        if True not in is_own:
            return text
        start, end = is_own.index(True), len(lines) - is_own[::-1].index(True)
        return "\n".join(lines[at] for at in range(start, end) if is_own[at] or len(lines[at]) < _MIN_NOTICE_CHARS)

    def _is_common(self, key: Hashable) -> bool:
        return self._counts[key] >= max(MIN_REPEATS, MIN_SHARE * len(self.pages))

    @cached_property
    def _counts(self) -> Counter[Hashable]:
        return Counter(key for page in self.pages for key in set(_keys(page)))

    @cached_property
    def _common(self) -> dict[str, list[tuple[FieldCandidate, str]]]:
        """Each with the folder that holds all the pages that offer it."""
        found: dict[str, dict[Hashable, tuple[FieldCandidate, str]]] = {}
        for page in self.pages:
            for field, offered in page.candidates.items():
                known = found.setdefault(field, {})
                for each in (each for each in offered if self.repeats(field, each)):
                    _, folder = known.get(_key(field, each), (each, folder_of(page.url)))
                    known[_key(field, each)] = each, _shared_folder(folder, page.url)
        return {field: list(offered.values()) for field, offered in found.items()}

    @cached_property
    def _chapters(self) -> dict[str, tuple[Evidence, int]]:
        """Where a menu lists them on many pages, the fullest list wins, and then the page that heads a folder."""
        listings = sorted(self.pages, key=lambda page: (len(page.chapters), without_index(page.url).endswith("/")))
        return {url: (page, at) for page in listings for at, url in enumerate(page.chapters, 1)}


def line_hash(line: str) -> int:
    return crc32(line.encode(errors="replace"))


def line_hashes(text: str, description: str) -> tuple[int, ...]:
    ends = [*text.split("\n", EDGE_LINES)[:EDGE_LINES], *text.rsplit("\n", EDGE_LINES)[-EDGE_LINES:], description]
    return tuple(map(line_hash, dict.fromkeys(filter(None, ends))))


def title_ends(title: str) -> list[str]:
    """What a window title begins and ends with: one part, or two."""
    pieces = TITLE_SEPARATOR.split(title)
    return list(dict.fromkeys([pieces[-1], pieces[0], "".join(pieces[-3:]), "".join(pieces[:3])]))


def value_key(value: Value) -> str:
    return squeezed("".join(value))


def _shared_folder(folder: str, url: str) -> str:
    while not url.startswith(folder):
        folder = folder_of(folder[:-1])
    return folder


def _key(field: str, candidate: FieldCandidate) -> Hashable:
    return field, str(candidate.evidence), value_key(candidate.value)


def _keys(page: Evidence) -> Iterator[Hashable]:
    yield from page.lines
    yield from (_key(field, candidate) for field, offered in page.candidates.items() for candidate in offered)
    yield page.role
    authors = page.candidates.get("authors", ())
    if printed := {value_key(each.value) for each in authors if each.evidence in (PageSign.BYLINE, PageSign.DATELINE)}:
        declared = {value_key(each.value) for each in authors if each.evidence in DECLARED_SIGNS}
        yield from (("uploader", name) for name in declared - printed)
    if titles := page.titles:
        names = [*title_ends(titles.window), titles.window, titles.window.partition(": ")[0], *titles.shared]
        yield from (("name", squeezed(name)) for name in names if name)
        yield from (("heading", squeezed(text)) for text in (*titles.main, *titles.lesser, *titles.makeshift))
