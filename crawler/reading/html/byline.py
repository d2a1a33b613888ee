"""Who wrote a page: from its metadata, and then from what it shows."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise, takewhile

from resiliparse.parse.html import ElementNode

from crawler.reading.candidates import FieldCandidate, scaled
from crawler.reading.dates import date_in, is_dateline, without_dates
from crawler.reading.evidence import DECLARED_SIGNS, PageSign
from crawler.reading.html.page import HtmlPage, raw_text, text_of
from crawler.reading.html.title_block import NO_BLOCK, TitleBlock, introduces_others, title_block
from crawler.reading.lexicon import is_only_a_word
from crawler.reading.names import (
    credited,
    has_credit,
    is_organisation,
    is_surely_person,
    people,
    without_asides,
    without_credit,
)
from crawler.reading.text import ends_sentence, one_line
from crawler.reading.wordlists import pattern, table

MAX_BYLINE_CHARS = 200

_MAX_BIOGRAPHY_CHARS = 1500
_MAX_HANDLE_WORDS = 3
_MAX_UNSTOPPED_WORDS = 8
_LINES_NEAR_TITLE = 8
_BLOCK_LINES = 20
_MASTHEAD_LINES = 3
_MAX_PROFILES = 3
_CLOSING_LINES = 12
_AFTER_NAME = re.compile(r"\s(?:[|•·–—/-]|on|in|am|le|el|at|posted|published|updated)\s|[|•·]|,?\s\d", re.IGNORECASE)
_BY = re.compile(r"\b(?:[Bb]y|[Vv]on|[Pp]ar|[Pp]or):? (?=[^\Wa-z\d])")
_SENTENCE_END = re.compile(r"(?<=\w{3})\.(?: |$)|©")
_NEXT_SENTENCE = re.compile(r"(?<=[^\W\d]{3})(?<!Prof)(?<!Mrs)(?<!Dra)(?<!Ing)(?<!Rev)(?<!Dipl)(?<!Assoc)\. (?=\w\w)")
_PLACE_FIRST = re.compile(r",[\W]*$|, \w")
_NEXT_AUTHOR = re.compile(r";|,? (?:and|&) ")
_INITIALS_LAST = re.compile(r"(\w{2}[\w'’ -]*?) ((?:[A-Z]\.[ -]?){1,3}[A-Z]?)")
_AFFILIATION = re.compile(r" (?=(?:Universi|D[eé]part[ae]?ment|Institut[eo]|Facul)\w* \w+ \w)")


def author_candidates(page: HtmlPage, near_title: list[str], block: TitleBlock = NO_BLOCK) -> list[FieldCandidate]:
    if cited := credited(page.metas(*table("metadata")["cited_author"])):
        return [FieldCandidate(cited, 0.95 * _likeness(cited[0], page) ** 0.5, PageSign.CITATION)]
    found = [
        FieldCandidate(credited(page.linked("author") or page.linked("creator")), 0.85, PageSign.LINKED_DATA),
        *(FieldCandidate(_tagged(page, name), 0.8, PageSign.META_TAG) for name in table("metadata")["author"]),
        *(FieldCandidate(names, 0.75, PageSign.BYLINE) for names in (*_marked(page), *_written(near_title))),
        FieldCandidate(credited(block.authors), 0.72 if block.date and block.body else 0.55, PageSign.TITLE_BLOCK),
    ]
    found = [each for each in found if each.value]
    if not any(_is_in_print(each, page) for each in found):
        printed = [
            FieldCandidate(credited(_signed(page)), 0.6, PageSign.MARGIN),
            _beside_a_date(near_title),
            *([] if found else [FieldCandidate(credited(_boxed(page)), 0.5, PageSign.AUTHOR_BOX)]),
            *([] if found else [_under_the_title(near_title)]),
        ]
        found += [each for each in printed if each.value]
    if any(each.evidence not in DECLARED_SIGNS and each.chance >= 0.5 and people(each.value[0]) for each in found):
        # The account that posted a page gives way to the person whom the page names.
        found = [each if _is_in_print(each, page) else scaled(each, 0.4) for each in found]
    return list(_weighed(found, page))


def _is_in_print(candidate: FieldCandidate, page: HtmlPage) -> bool:
    return candidate.evidence not in DECLARED_SIGNS or candidate.value[0].split()[-1] in page.whole_text


def _tagged(page: HtmlPage, tag: str) -> tuple[str, ...]:
    return credited(map(_without_affiliation, page.metas(tag)))


def _without_affiliation(text: str) -> str:
    """For a name that runs into its university with no comma between."""
    name, *rest = _AFFILIATION.split(text, maxsplit=1)
    return name if rest and any(map(is_surely_person, people(name))) else text


def _weighed(found: list[FieldCandidate], page: HtmlPage) -> Iterator[FieldCandidate]:
    """Many sites put their own name or an account's on everything, and the writer's only on the page."""
    named = [
        tuple(name for name in each.value if not _is_house_name(name, page)) or tuple(each.value) for each in found
    ]
    first_shown: tuple[str, ...] = ()
    for names, each in zip(named, found, strict=True):
        fullest = next((others for others in named if _is_fuller(others, names)), names)
        chance = each.chance * _likeness(fullest[0], page)
        if each.evidence is PageSign.BYLINE and not _is_house_name(fullest[0], page):
            first_shown = first_shown or fullest
            chance *= 1 if fullest == first_shown else 0.25  # a name further on may be a commenter's
        yield FieldCandidate(fullest, chance, each.evidence)


def lines_near_title(page: HtmlPage, title: str) -> list[str]:
    """The short lines just under the title and just above it, where a byline would be."""
    lines, (at, title) = page.lines, _heading_line(page, title)
    near = [*lines[at + 1 : at + 1 + _LINES_NEAR_TITLE], *lines[max(0, at - 2) : at + 1]]
    near = [line for line in near if len(line) <= MAX_BYLINE_CHARS and line != title]
    return [line for line in near if not _is_prose(line) or _is_long_byline(line)]


def block_under_title(page: HtmlPage, title: str) -> TitleBlock:
    """A hand-written page may open with a title that is worded unlike its window's."""
    starts = [_heading_line(page, title)[0] + 1, *([] if title in page.lines else [1])]
    openings = (takewhile(lambda line: not _is_prose(line), page.lines[at : at + _BLOCK_LINES]) for at in starts)
    return next((block for block in map(title_block, openings) if block.authors), NO_BLOCK)


def _is_long_byline(line: str) -> bool:
    return line[0].isupper() and has_credit(line) and any(map(is_surely_person, people(_first_sentence(line))))


def _heading_line(page: HtmlPage, title: str) -> tuple[int, str]:
    """The number of the line that heads the text, and the heading."""
    lines = page.lines
    places = [number for number, line in enumerate(lines) if line == title]
    # Menus and trails repeat the title, but only the heading has the text close behind it.
    at = _before_prose(lines, places)
    if at is None and max(places, default=0) < _MASTHEAD_LINES:  # what was taken for the title is the site's name
        headings = set(map(text_of, page.shown("h1, h2, h3")))
        at = _before_prose(lines, (number for number, line in enumerate(lines) if line in headings))
        title = title if at is None else lines[at]
    if at is None:
        at = places[-1] if 0 < len(places) < 4 else 0
    return at, title


def _before_prose(lines: list[str], places: Iterable[int]) -> int | None:
    return next((at for at in places if any(map(_is_prose, lines[at + 1 : at + 1 + _LINES_NEAR_TITLE]))), None)


def _is_prose(line: str) -> bool:
    return (ends_sentence(line) or line.endswith(":")) and len(line.split()) > _MAX_UNSTOPPED_WORDS


def _likeness(name: str, page: HtmlPage) -> float:
    """How much a name looks like an author's, and not like an account's or the site's."""
    if _is_house_name(name, page):
        return 0.45
    if people(name):
        return 1
    return 0.8 if is_organisation(name) or may_be_person(name) else 0.45


def may_be_person(name: str) -> bool:
    """In a byline, a name such as "Rusty Miller" will do, though elsewhere it would be taken for a phrase."""
    parts = name.split()
    is_shaped_so = 1 < len(parts) <= _MAX_HANDLE_WORDS and all(part.isalpha() and part.istitle() for part in parts)
    return is_shaped_so and not is_only_a_word(parts[-1])


def _is_house_name(name: str, page: HtmlPage) -> bool:
    return page.is_site(name) or bool(pattern("names", "house").fullmatch(name))


def _is_fuller(names: tuple[str, ...], others: tuple[str, ...]) -> bool:
    """Whether these are the same authors with a family name or a co-author more."""
    if names == others or not all(map(people, names)):
        return False
    if people(others[0]):
        return set(names) > set(others)
    ours, theirs = (re.findall(r"\w+", " ".join(group).lower()) for group in (names, others))
    return bool(theirs) and ours[: len(theirs)] == theirs


def _marked(page: HtmlPage) -> Iterator[tuple[str, ...]]:
    for selector in table("pages")["byline"]:
        if shown := [(element, names) for element in page.shown(selector) if (names := _named(element))]:
            # Co-authors stand side by side; a name elsewhere on the page is another article's.
            byline = _grandparent(shown[0][0])
            yield credited(name for element, names in shown if _grandparent(element) == byline for name in names)


def _written(near_title: list[str]) -> Iterator[tuple[str, ...]]:
    for line, following in zip(near_title, [*near_title[1:], ""], strict=False):
        if has_credit(line):
            yield credited(_names_in(without_credit(line) or following))
        elif credit := pattern("pages", "credit_within", r"\W?(?:{}):? ").match(line):
            yield credited(filter(people, _names_in(line[credit.end() :])))
        elif (by := _BY.search(line)) and is_dateline(line):
            yield credited(_names_in(line[by.end() :]))


def _beside_a_date(near_title: list[str]) -> FieldCandidate:
    """With no "by", a name counts only if its line is otherwise a date. Before a comma, it may well be a place."""
    for rest in (without_dates(line).strip() for line in near_title if is_dateline(line)):
        if names := people(rest.strip(" ,|•·–—/-")):
            is_place = not any(map(is_surely_person, names)) and bool(_PLACE_FIRST.search(rest))
            return FieldCandidate(credited(names), 0.2 if is_place else 0.5, PageSign.DATELINE)
    return FieldCandidate((), 0, PageSign.DATELINE)


def _signed(page: HtmlPage) -> list[str]:
    """The people that a line at the foot of the page credits with writing it."""
    lines = (line for line in page.lines[-_CLOSING_LINES:] if len(line) <= MAX_BYLINE_CHARS)
    signed = (match[1] for line in lines if (match := pattern("pages", "signed", r"(?:{})\s(.+)").search(line)))
    return next(filter(None, (people(_AFTER_NAME.split(_SENTENCE_END.split(text)[0])[0]) for text in signed)), [])


def _boxed(page: HtmlPage) -> list[str]:
    """A blog may name its one writer only in the sidebar, and a talk its speaker only in a profile."""
    boxed = next(filter(None, (people(text_of(box)) for box in page.selected("pages", "author_box")[:2])), [])
    if boxed:
        return boxed
    profiles = page.shown(", ".join(table("pages")["profile"]))
    if 0 < len(profiles) <= _MAX_PROFILES:
        return [name for profile in profiles for name in people(text_of(profile))]
    is_heading = pattern("pages", "about_the_author", "(?:{}):?").fullmatch
    notes = (note for line, note in pairwise(page.lines) if is_heading(line))
    return people(" ".join(takewhile(lambda word: not word.islower(), next(notes, "").split())))


def _under_the_title(near_title: list[str]) -> FieldCandidate:
    """With no "by", capitalised words may as well be a subtitle or a place."""
    names = next(filter(None, map(people, takewhile(lambda line: not introduces_others(line), near_title[:2]))), [])
    return FieldCandidate(credited(names), 0.4 if any(map(is_surely_person, names)) else 0.2, PageSign.HEADING)


def _grandparent(element: ElementNode) -> ElementNode | None:
    return element.parent_element.parent_element if element.parent_element is not None else None


def _named(element: ElementNode) -> list[str]:
    length, others = len(text_of(element)), [*table("pages")["commenter"], *table("pages")["bystander"]]
    if length > _MAX_BIOGRAPHY_CHARS or element.matches(", ".join(others)):
        return []
    lines = [line for line in map(without_credit, element.inner_text.splitlines()) if line]
    if length > MAX_BYLINE_CHARS:  # a box about the author, which opens with the name
        return next(filter(None, map(people, lines[:2])), [])
    # A style may keep the source's line breaks.
    opening = raw_text(element).strip().partition("\n")[0]
    return next(filter(None, map(_names_in, lines[:2])), []) or people(opening)


def _names_in(byline: str) -> list[str]:
    if (by := _BY.search(byline)) and date_in(byline[: by.start()]):
        byline = byline[by.end() :]
    name = one_line(_AFTER_NAME.split(without_asides(_first_sentence(byline)))[0]).strip(" ,")
    name = _without_affiliation(name)
    is_handle = 0 < len(name.split()) <= _MAX_HANDLE_WORDS and not date_in(byline[: len(name) + 10])
    is_handle = is_handle and name[0].isalpha() and not pattern("metadata", "not_a_byline").search(name)
    return _with_co_authors(name) or ([name] if is_handle or (is_organisation(name) and len(name.split()) < 10) else [])


def _first_sentence(byline: str) -> str:
    whole = without_credit(byline)
    first = _NEXT_SENTENCE.split(whole, maxsplit=1)[0]
    return first if first != whole and people(first) else whole


def _with_co_authors(byline: str) -> list[str]:
    """Also those who follow the first author's job title, as in "Ann Example, Forester, and Bob Sample, Ranger"."""
    names = people(byline)
    if names:
        later = (name for part in _NEXT_AUTHOR.split(byline)[1:] for name in people(part) if is_surely_person(name))
        names += [name for name in later if name.split()[-1] not in " ".join(names)]
    inverted = (_INITIALS_LAST.fullmatch(name) for name in names)
    return [f"{match[2]} {match[1]}" if match else name for name, match in zip(names, inverted, strict=True)]
