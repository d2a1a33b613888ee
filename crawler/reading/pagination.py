"""Page numbers in addresses and titles."""

import re
from dataclasses import dataclass
from functools import cache

from crawler.reading.wordlists import table

MAX_PAGES = 100  # of one article


@dataclass(frozen=True, slots=True)
class Paging:
    """The signs that a page is one of an article's several."""

    title: str  # less any page number
    number: int  # 0 for a first page that has none
    stem: str  # its address less the number, which the other pages usually share
    others: tuple[str, ...]  # the addresses of those that it links to
    is_sure: bool  # otherwise it could as well be a chapter or a post, and only another page can tell


@dataclass(frozen=True, slots=True)
class NumberedAddress:
    stem: str
    number: int = 0
    says_page: bool = False  # as "?page=2" does, and "/2/" does not
    is_suffix: bool = False  # as in "/notes-2/", which is how blogs name a second post of the same title


def numbered(url: str) -> NumberedAddress:
    for form, says_page in _address_forms():
        if (match := form.search(url, url.find("/", len("https://")))) and int(match[1]) <= MAX_PAGES:
            is_suffix = match[0].startswith("-") and not url.startswith(".", match.end())
            return NumberedAddress(
                _stem(url[: match.start()] + url[match.end() :]), int(match[1]), says_page, is_suffix
            )
    return NumberedAddress(_stem(url))


def page_number_in(title: str) -> int:
    """2 for "Drying slabs (page 2 of 3)", or 0."""
    match = _title_mark().search(title)
    return int(match["number"] or 0) if match else 0


def without_page_number(title: str) -> str:
    return _title_mark().sub("", title).strip(" -–—|:,") or title


def _stem(url: str) -> str:
    path, _, query = url.partition("?")
    path = re.sub(r"(?:/index)?\.(?:s?html?|php|aspx?)$", "", path).rstrip("/")
    return "?".join([path, *sorted(filter(None, query.split("&")))])


def _words(*keys: str) -> str:
    return "(?:{})".format("|".join(word for key in keys for word in table("pagination")[key]))


@cache
def _address_forms() -> list[tuple[re.Pattern[str], bool]]:
    named, ending = _words("page", "parameters"), r"(?=/?(?:\.[a-z]{3,5})?(?:$|\?))"
    forms = [
        (rf"(?<=[?&]){named}=(\d{{1,3}})(?=&|$)", True),
        (rf"[-_/,.]{named}[-_/]?(\d{{1,3}}){ending}", True),
        (rf"(?<=[?&]){_words('vague_parameters')}=(\d{{1,3}})(?=&|$)", False),
        (rf"[-_/,]p?(\d{{1,2}}){ending}", False),
    ]
    return [(re.compile(form, re.IGNORECASE), says_page) for form, says_page in forms]


@cache
def _title_mark() -> re.Pattern[str]:
    """It must be set off or give a total, since "Turn to page 2" has no page number."""
    page, total = _words("page"), rf"\s?{_words('of')}\s?\d{{1,3}}"
    start = rf"(?:\s?[-–—|:,·»]\s?|\s?[(\[]|^|\s(?={page} \d+{total}))"
    mark = rf"{start}{page} (?P<number>\d{{1,3}})(?:{total})?(?:[)\]]|(?=$|\s?[-–—|:·»]))"
    return re.compile(rf"{mark}|\s?\(\d\d?/\d\d?\)$", re.IGNORECASE)
