"""Who stands behind a page: from its tags, its masthead, its window title and its footer."""

import re
from collections.abc import Iterator
from itertools import filterfalse

from crawler.reading.candidates import FieldCandidate
from crawler.reading.evidence import PageSign
from crawler.reading.html.page import HtmlPage, text_of
from crawler.reading.html.title import site_after
from crawler.reading.limits import MAX_NAME_CHARS
from crawler.reading.names import is_organisation, is_organisation_name, people
from crawler.reading.organisations import is_company
from crawler.reading.site_profile import TITLE_SEPARATOR
from crawler.reading.text import one_line, shortened
from crawler.reading.wordlists import pattern, table

_OPENING_LINES = 5
_CLOSING_LINES = 20
_MAX_LINE_CHARS = 400
_MAX_NAME_WORDS = 14
_MARK = re.compile(r"(?:(?:©|ⓒ|\(c\)(?= ?\d)|\bcopyright\b(?=:? ?(?:©|\(c\)|\d|(?-i:[A-Z]))))[\s:]*)+", re.IGNORECASE)
_YEARS = re.compile(r"\b(?:19|20)\d\d\b(?:\s?[-–—,/]\s?(?:\d{4}|\d\d|present|now|today)\b)*", re.IGNORECASE)
_BETWEEN_STATEMENTS = re.compile(r"\s[-–—/]\s|[|·•;©\t]|(?<=[^\W\d]{3}|.\w\))\.(?:\s|$)|,?\s(?=\d{2,}|\+\d)")
_JOINT = re.compile(r"^\W*(?:at )?|[\s:,@-]+$")
_VERSION = re.compile(r" v?\d+(?:\.\d+)+\S*(?= documentation$|$)")


def publisher_candidates(page: HtmlPage, title: str, rights: str) -> Iterator[FieldCandidate]:
    if cited := page.meta(*table("metadata")["publisher"]):
        yield FieldCandidate(shortened(cited, MAX_NAME_CHARS), 0.97, PageSign.CITATION)
    holder = _holder(rights)
    found = [
        *((name, 0.6, PageSign.META_TAG) for name in page.metas("og:site_name")[:1]),
        *((name, 0.55, PageSign.LINKED_DATA) for name in page.site_names[len(page.metas("og:site_name")) :]),
        (holder, 0.2 if is_personal(holder) or not _YEARS.search(rights) else 0.45, PageSign.COPYRIGHT),
        *((name, chance, PageSign.WINDOW) for name, chance in _window_ends(page, title)),
        (_masthead(page), 0.3, PageSign.MASTHEAD),
        *((name, 0.15, PageSign.MARGIN) for name in (*_in_margins(page), *_in_lesser_tags(page))),
    ]
    yield from (FieldCandidate(name, chance, sign) for text, chance, sign in found if (name := site_name(text)))


def site_name(text: str) -> str:
    """A name less its slogan, greeting or version, or nothing if it cannot be a publisher's."""
    parts = (part for part in TITLE_SEPARATOR.split(text)[::2] if not pattern("pages", "home").fullmatch(part))
    name = without_version(pattern("sites", "around_a_name", "{}").sub("", next(parts, ""))).strip(" ,:-–—|!")
    first, *slogan = re.split(r"[,:] ", name, maxsplit=1)
    name = first if slogan and is_organisation(first) and _is_slogan(slogan[0], after=first) else name
    is_name = 0 < len(name.split()) <= _MAX_NAME_WORDS and len(name) <= MAX_NAME_CHARS and any(map(str.isalpha, name))
    return name if is_name and not pattern("sites", "not_a_name", "(?:{})").fullmatch(name) else ""


def without_version(name: str) -> str:
    return _VERSION.sub("", name)


def is_personal(name: str) -> bool:
    return bool(people(name)) and not is_organisation(name)


def is_collective(name: str) -> bool:
    """Whether a name is only "Staff" or "The Kiln team", which says no more than the publisher does."""
    return bool(pattern("sites", "collective").search(name))


def copyright_line(page: HtmlPage) -> str:
    """The page's own, which is at its foot. One with a year is preferred, since photographs' credits have none."""
    footers = (line for footer in page.selected("sites", "footer")[-2:] for line in footer.inner_text.splitlines())
    lines = [*page.lines[-_CLOSING_LINES:][::-1], *map(one_line, footers)]
    lines = [line for line in lines if len(line) <= _MAX_LINE_CHARS and _MARK.search(line)]
    return max(lines, key=lambda line: (bool(_holder(line)), bool(_YEARS.search(line))), default="")


def rights_holders(rights: str) -> tuple[str, ...]:
    """The people that a copyright line names."""
    holder = _holder(rights)
    return () if is_organisation(holder) else tuple(people(holder))


def _holder(rights: str) -> str:
    if not (mark := _MARK.search(rights)) or pattern("sites", "of_a_picture", r"\W*(?:{})\b").match(rights):
        return ""
    before = _BETWEEN_STATEMENTS.split(_YEARS.sub("", rights[: mark.start()]))
    after = _BETWEEN_STATEMENTS.split(_YEARS.sub("|", _MARK.sub("", rights[mark.end() :])))
    for statement in [*after[:4], *before[-1:]]:
        name = pattern("sites", "after_a_holder", r"(?:^|\W)(?:{})\b.*").sub("", one_line(statement))
        name = _without_address(re.sub(r"^(?:by|par|por|von|door) ", "", name.strip(" .,:-–—")))
        if site_name(name) and (not name.islower() or " " not in name):
            return name
    return ""


def _without_address(name: str) -> str:
    """After a body's name and a comma, only more of the name or a parent body belongs to it."""
    first, _, rest = name.partition(", ")
    goes_on = is_organisation(rest) or is_company(name) or re.search(r" (?:and|&|y|e|et|und|en) ", rest)
    return first if is_organisation(first) and not goes_on else name


def _window_ends(page: HtmlPage, title: str) -> Iterator[tuple[str, float]]:
    """Either end may be the site's name. The site's other pages will tell."""
    parts = TITLE_SEPARATOR.split(one_line(page.tree.title or ""))[::2]
    if len(parts) > 2 and _is_slogan(parts[-1], after=parts[-2]) and not _is_slogan(parts[-2]):
        del parts[-1]
    if len(parts) > 1:
        yield parts[-1], 0.45 if site_after(title, page) else 0.09
        yield parts[0], 0.35 if "".join(parts[1:]) == title else 0.05
        return
    yield parts[0].partition(": ")[0], 0.05
    for heading in [title, *map(text_of, page.select("h1")[:2])]:
        if rest := _beside(heading, parts[0]):
            yield rest, 0.35 if parts[0] == f"{rest}: {title}" else 0.09


def _beside(title: str, window: str) -> str:
    """The rest of a window title, whatever joins the two."""
    is_at_an_end = title and (window.startswith(title) or window.endswith(title))
    rest = _JOINT.sub("", window.replace(title, "")) if is_at_an_end else ""
    return rest if "(" in rest else rest.removesuffix(")")


def _is_slogan(text: str, after: str = "") -> bool:
    """After the name of a body, one plain word is sign enough."""
    plain_words = sum(word.islower() and len(word) > 3 for word in text.split())
    return plain_words > (0 if is_organisation(after) else 1) and not is_organisation(text)


def _masthead(page: HtmlPage) -> str:
    for element in page.selected("sites", "masthead")[:4]:
        labels = [image.getattr("alt") or "" for image in [element, *page.select("img[alt]", element)[:1]]]
        labels.append(element.getattr("aria-label") or "")
        if name := next(filter(site_name, [*element.inner_text.strip().splitlines()[:1], *labels]), ""):
            return one_line(name)
    return ""


def _in_margins(page: HtmlPage) -> list[str]:
    """Organisations that are named on lines of their own at the head or the foot."""
    lines = [*page.lines[:_OPENING_LINES], *page.lines[-_CLOSING_LINES // 2 :]]
    named = (pattern("sites", "before_a_publisher", "^(?:{}) ").sub("", line) for line in lines if len(line) < 120)
    statements = (_BETWEEN_STATEMENTS.split(re.sub(r"^\d{4} ", "", line))[0] for line in named)
    names = (re.split(r" is an? ", statement)[0].strip() for statement in statements)
    bodies = (name for name in names if 1 < len(name.split()) <= _MAX_NAME_WORDS and is_organisation_name(name))
    return list(filterfalse(is_collective, bodies))[:2]


def _in_lesser_tags(page: HtmlPage) -> list[str]:
    """Tags that a theme's maker may have filled in, and the title of a feed such as "Mill Notes » Feed"."""
    feed = page.attribute("link[rel=alternate][type*=xml][title*='»']", "title")
    return [page.meta("publisher", "application-name", "apple-mobile-web-app-title"), feed]
