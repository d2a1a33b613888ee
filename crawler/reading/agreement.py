"""Whether two pages or files are one work, given that a link or a DOI suggests it."""

import re
from dataclasses import dataclass

from canon.keywords import fold
from crawler.reading.fingerprint import is_near_copy
from crawler.reading.text import squeezed

_MIN_SHARED_TITLE = 0.85
_MIN_MAIN_TITLE_WORDS = 3
_MIN_TITLE_CHARS = 12  # a shorter one turns up on a title page by chance
_TITLE_PAGE_CHARS = 1000
_HEADING_CHARS = 120
_OPENING_CHARS = 6000
_COMPARED_CHARS = 20_000
_RUN_WORDS = 5
_MIN_RUNS = 20
_MIN_SHARE_QUOTED = 0.7
_MAX_SHARE_IF_UNRELATED = 0.3
_SUBTITLE = re.compile(r"[:.?]\s|\s[-–—|(\[]")
_NUMBER = re.compile(r"\d+|\b[ivx]+\b")
_FIRST_CHAPTER = re.compile(
    r"\n(?:(?:table of )?contents\b|inhalt|sommaire|table des matières|[ií]ndice|inhoud"
    r"|(?:chapter|kapitel|chapitre|cap[ií]tulo|capitolo|hoofdstuk) \w|1\.? (?=[^\W\d]))",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Wording:
    """What is compared of a page, a file or a stored resource."""

    title: str
    text: str
    synopsis: str = ""


def titles_agree(one: str, other: str, *, despite_subtitle: bool = False) -> bool:
    """Titles that differ in a number or in one word of a few are of different works."""
    words, others = _words(one), _words(other)
    if not words or not others or _NUMBER.findall(" ".join(words)) != _NUMBER.findall(" ".join(others)):
        return False
    if squeezed(one) == squeezed(other) or len({*words} & {*others}) >= _MIN_SHARED_TITLE * len({*words, *others}):
        return True
    shorter, longer = sorted((one, other), key=len)
    mains = {squeezed(longer[: mark.start()]) for mark in _SUBTITLE.finditer(longer)}
    return despite_subtitle and len(_words(shorter)) >= _MIN_MAIN_TITLE_WORDS and squeezed(shorter) in mains


def texts_agree(one: str, other: str) -> bool:
    return is_near_copy(one, other) or (one == other and len(_runs(one)) >= _MIN_RUNS)


def are_unrelated(one: str, other: str) -> bool:
    """Whether each text is long enough to tell, and they have little in common."""
    shorter, longer = sorted((_runs(one), _runs(other)), key=len)
    return len(shorter) >= _MIN_RUNS and len(shorter & longer) < _MAX_SHARE_IF_UNRELATED * len(shorter)


def opens_with(file: Wording, landing_page: Wording) -> bool:
    """Whether a file begins with the title or abstract that a page gives. Its own title may have been misread.

    A book has its chapters' titles and text too, but not before its contents or first chapter.
    """
    title = squeezed(landing_page.title)
    opening = _FIRST_CHAPTER.split(file.text[:_OPENING_CHARS], maxsplit=1)[0]
    if len(title) >= _MIN_TITLE_CHARS and title in squeezed(opening[:_TITLE_PAGE_CHARS]):
        return True
    start = squeezed(file.title)
    if start and title.startswith(start):  # the rest is a subtitle, or else the name of one of its chapters
        lines = file.text[:_COMPARED_CHARS].split("\n")
        return not any(
            squeezed(line).endswith(title.removeprefix(start)) for line in lines if len(line) < _HEADING_CHARS
        )
    abstract = _runs(landing_page.synopsis)
    return len(abstract) >= _MIN_RUNS and len(abstract & _runs(opening)) >= _MIN_SHARE_QUOTED * len(abstract)


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", fold(text))


def _runs(text: str) -> set[tuple[str, ...]]:
    words = re.findall(r"\w+", text[:_COMPARED_CHARS].casefold())
    return set(zip(*(words[start:] for start in range(_RUN_WORDS)), strict=False))
