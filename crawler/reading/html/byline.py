"""Who wrote a page: from its metadata, and then from what it shows."""

import re
from collections.abc import Iterator
from itertools import filterfalse, takewhile

from resiliparse.parse.html import ElementNode

from crawler.reading.candidates import FieldCandidate, scaled
from crawler.reading.dates import date_in, is_dateline, without_dates
from crawler.reading.evidence import DECLARED_SIGNS, PageSign
from crawler.reading.html.near_title import MAX_BYLINE_CHARS, is_prose
from crawler.reading.html.page import HtmlPage, raw_text, text_of
from crawler.reading.html.sign_off import AFTER_NAME, boxed, profiled, signed
from crawler.reading.html.title_block import NO_BLOCK, TitleBlock, introduces_others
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
from crawler.reading.text import one_line
from crawler.reading.wordlists import pattern, table

_MAX_BIOGRAPHY_CHARS = 1500
_MAX_HANDLE_WORDS = 3
_BY = re.compile(r"\b(?:[Bb]y|[Vv]on|[Pp]ar|[Pp]or|door|przez|av):? (?=[^\Wa-z\d])")
_NEXT_SENTENCE = re.compile(r"(?<=[^\W\d]{3})(?<!Prof)(?<!Mrs)(?<!Dra)(?<!Ing)(?<!Rev)(?<!Dipl)(?<!Assoc)\. (?=\w\w)")
_BETWEEN_FACTS = re.compile(r"[|•·]| / ")
_PLACE_FIRST = re.compile(r",[\W]*$|, \w")
_PLACE_AND_AGENCY = re.compile(r"([A-ZÀ-Þ][A-ZÀ-Þ .,]+) \(")
_NEXT_AUTHOR = re.compile(r";|,? (?:and|&) ")
_INITIALS_LAST = re.compile(r"(\w{2}[\w'’ -]*?) ((?:[A-Z]\.[ -]?){1,3}[A-Z]?)")
_AFFILIATION = re.compile(
    r" (?=(?:Universi|D[eé]part[ae]?ment|Institut[eo]|Facul)\w* \w+ \w"
    r"|(?:of|for|from|at) (?:the )?[A-Z]|[Pp]hotos? by )"
)


def author_candidates(page: HtmlPage, near_title: list[str], block: TitleBlock = NO_BLOCK) -> list[FieldCandidate]:
    if cited := credited(page.metas(*table("metadata")["cited_author"])):
        return [FieldCandidate(cited, 0.95 * _likeness(cited[0], page) ** 0.5, PageSign.CITATION)]
    near_title = list(filterfalse(_opens_with_a_place, near_title))
    found = [
        FieldCandidate(credited(page.linked("author") or page.linked("creator")), 0.85, PageSign.LINKED_DATA),
        *(FieldCandidate(_tagged(page, name), 0.8, PageSign.META_TAG) for name in table("metadata")["author"]),
        *(FieldCandidate(names, 0.75, PageSign.BYLINE) for names in (*_marked(page), *_written(near_title))),
        FieldCandidate(credited(block.authors), 0.72 if block.date and block.body else 0.55, PageSign.TITLE_BLOCK),
    ]
    found = [each for each in found if each.value]
    if not any(_is_in_print(each, page) for each in found):
        printed = [FieldCandidate(credited(signed(page)), 0.6, PageSign.MARGIN), _beside_a_date(near_title)]
        if not found:
            printed += [
                FieldCandidate(credited(boxed(page)), 0.5, PageSign.AUTHOR_BOX),
                FieldCandidate(credited(profiled(page)), 0.5, PageSign.SIGN_OFF),
                _under_the_title(page, near_title),
            ]
        found += [each for each in printed if each.value]
    if any(each.evidence not in DECLARED_SIGNS and each.chance >= 0.5 and people(each.value[0]) for each in found):
        # The account that posted a page gives way to the person whom the page names.
        found = [each if _is_in_print(each, page) else scaled(each, 0.4) for each in found]
    if guest := _guest(near_title, found):
        others = (scaled(each, 0.4) for each in _weighed([each for each in found if each.value != guest], page))
        return [FieldCandidate(guest, 0.65, PageSign.BYLINE), *others]
    return list(_weighed(found, page))


def chapter_authors(page: HtmlPage, near_title: list[str]) -> tuple[str, ...]:
    """The people named under a chapter's title with no "by". A section may be headed with a name too."""
    names = tuple(_under_the_title(page, near_title).value)
    is_heading = names and any(names[0] in text_of(each) for each in page.shown("h2, h3, h4"))
    return names if any(map(is_surely_person, names)) and not is_heading else ()


def _guest(near_title: list[str], found: list[FieldCandidate]) -> tuple[str, ...]:
    """The writer whom a plain "By" names, where the template prints the account that posted the text."""
    plain = [line for line in near_title if has_credit(line) and not date_in(line) and without_credit(line)]
    names = next((names for names in _written(plain) if names and people(names[0])), ())
    accounts = [each.value for each in found if each.evidence == PageSign.BYLINE and people(each.value[0])][:1]
    is_other = names and accounts and not {*" ".join(names).lower().split()} & {*" ".join(accounts[0]).lower().split()}
    return names if is_other and is_surely_person(people(names[0])[0]) else ()


def _is_in_print(candidate: FieldCandidate, page: HtmlPage) -> bool:
    return candidate.evidence not in DECLARED_SIGNS or candidate.value[0].split()[-1] in page.whole_text


def _tagged(page: HtmlPage, tag: str) -> tuple[str, ...]:
    return credited(map(_without_affiliation, page.metas(tag)))


def _without_affiliation(text: str) -> str:
    """For a name that runs into its job or its employer with no comma between."""
    job = pattern("pages", "job_title", r"\b(?:{})s?\b").search(text) if "," not in text else None
    shorter = [_AFFILIATION.split(text, maxsplit=1)[0]]
    if job and not people(text):
        opening = text[: job.start()].split()
        shorter += [text[job.end() :].strip(), " ".join(opening[:-1]), " ".join(opening)]
    return next((name for name in shorter if any(map(is_surely_person, people(name)))), text)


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


def _likeness(name: str, page: HtmlPage) -> float:
    """How much a name looks like an author's, and not like an account's or the site's."""
    if _is_house_name(name, page):
        return 0.45
    if names := people(name):
        return 1 if is_surely_person(names[0]) else 0.92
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
        named = ((element, names) for element in page.shown(selector) if (names := _named(element)))
        if shown := [(element, names) for element, names in named if not page.is_in_teaser(element)]:
            # Co-authors stand side by side; a name elsewhere on the page is another article's.
            byline = _grandparent(shown[0][0])
            yield credited(name for element, names in shown if _grandparent(element) == byline for name in names)


def _written(near_title: list[str]) -> Iterator[tuple[str, ...]]:
    for line, following in zip(near_title, [*near_title[1:], ""], strict=False):
        if has_credit(line):
            named = without_credit(line) or ("" if is_only_a_word(following) else following)
            yield credited(_names_in(named))
        elif credit := pattern("pages", "credit_within", r"\W?(?:{}):? ").match(line):
            yield credited(filter(people, _names_in(line[credit.end() :])))
        elif (by := _BY.search(line)) and is_dateline(line):
            yield credited(_names_in(line[by.end() :]))


def _beside_a_date(near_title: list[str]) -> FieldCandidate:
    """With no "by", a name counts only if its line is otherwise a date. Before a comma, it may well be a place."""
    for rest in (without_dates(line).strip() for line in near_title if is_dateline(line)):
        if names := people(rest.strip(" ,|•·–—/-")):
            is_place = not any(map(is_surely_person, names)) and _PLACE_FIRST.search(rest)
            return FieldCandidate(credited(names), 0.2 if is_place else 0.5, PageSign.DATELINE)
        # Among a category, a reading time and the like, only a familiar name will do.
        facts = _BETWEEN_FACTS.split(rest)[1:]
        if names := [name for fact in facts for name in people(fact) if is_surely_person(name)]:
            return FieldCandidate(credited(names), 0.5, PageSign.DATELINE)
    return FieldCandidate((), 0, PageSign.DATELINE)


def _under_the_title(page: HtmlPage, near_title: list[str]) -> FieldCandidate:
    """With no "by", capitalised words may as well be a subtitle or a place. Only a standfirst may come between."""
    line = next(filter(people, takewhile(lambda line: not introduces_others(line), near_title[:2])), "")
    at = page.lines.index(line) if line in page.lines else 0
    names = people(line) if sum(map(is_prose, page.lines[max(0, at - 3) : at])) <= 1 else []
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
    return next(filter(None, map(_names_in, lines[:2])), []) or list(filter(people, _names_in(opening)))


def _names_in(byline: str) -> list[str]:
    if (by := _BY.search(byline)) and date_in(byline[: by.start()]):
        byline = byline[by.end() :]
    if _opens_with_a_place(byline):
        return []
    name = one_line(AFTER_NAME.split(without_asides(_first_sentence(byline)))[0]).strip(" ,")
    name = _without_affiliation(name)
    is_handle = 0 < len(name.split()) <= _MAX_HANDLE_WORDS and not date_in(byline[: len(name) + 10])
    is_handle = is_handle and name[0].isalpha() and not pattern("metadata", "not_a_byline").search(name)
    listed = credited([name]) if ";" in name else ()  # "Example, Ann; Sample, Bob"
    if listed and all(map(people, listed)):
        return list(listed)
    return _with_co_authors(name) or ([name] if is_handle or (is_organisation(name) and len(name.split()) < 10) else [])


def _opens_with_a_place(line: str) -> bool:
    """As a news agency's dateline does: "SAMPLE TOWN (Agency)"."""
    place = _PLACE_AND_AGENCY.match(line)
    return bool(place and not any(map(is_surely_person, people(place[1]))))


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
