"""When a page was published: from its address and metadata, and then from what it shows."""

import re
from collections.abc import Iterator
from datetime import date, timedelta
from itertools import chain, filterfalse, islice

from resiliparse.parse.html import ElementNode

from crawler.reading.candidates import FieldCandidate
from crawler.reading.dates import date_in, date_of, is_dateline, labelled_date, without_dates, year_in
from crawler.reading.evidence import PageSign, without_index
from crawler.reading.html.near_title import MAX_BYLINE_CHARS
from crawler.reading.html.page import HtmlPage, text_of
from crawler.reading.wordlists import pattern, table

_DATES_COMPARED = 3
_MAX_WORDS_BESIDE_A_PLAIN_DATE = 5
_MAX_MONTH_CHARS = 10
_FIRST_WEB_YEAR = "1993"
_YEAR_IN_ADDRESS = re.compile(r"/((?:199|20\d)\d)/(?:(0[1-9]|1[0-2])/)?[^/]")
_IN_ADDRESS = re.compile(r"[/_-]((?:19|20)\d\d)[/-]([01]\d)[/-]([0-3]\d)\b")
_UTC_HOUR = re.compile(r"\d{4}-\d\d-\d\d[T ](\d\d):[\d:.]+ ?(?:Z|\+00:?00)")
_SLASHED = re.compile(r"\b([0-3]?\d)/(0?\d|1[0-2])/(20\d\d|\d\d)\b")
_SHORT_SLASHED = re.compile(r"(?<![\w/])((?:0?\d|1[0-2])/[0-3]?\d/)([0-3]\d)(?![\w/])")
_SHORT_YEAR = re.compile(r"(?<![\w.])([0-3]?\d\.[01]?\d\.)([0-3]\d)(?!\.?\d)")
_ROUGH_DATE = re.compile(r"[ /]\d{4}\.?$")  # as in "Spring 2012" and "Revised 6/2004"
_WHOLE_DATE_CHARS = len("2021-08-31")


def date_candidates(page: HtmlPage, near_title: list[str]) -> list[FieldCandidate]:
    """The likeliest first. Finding the dates that a page shows is slow, so a declared one ends the search."""
    names = table("metadata")
    if cited := date_of(page.meta(*names["cited_date"])):
        return [FieldCandidate(cited, 0.95, PageSign.CITATION)]
    declared = [*map(page.meta, names["date"]), *page.linked("datePublished"), *map(page.meta, names["loose_date"])]
    declared += [*page.linked("dateCreated"), *page.linked("uploadDate")]
    shown = (each for each in _shown(page, near_title) if each.value)
    if stamp := next((stamp for stamp in declared if stamp and date_of(stamp)), ""):
        return [FieldCandidate(_local(stamp, (str(each.value) for each in shown)), 0.9, PageSign.META_TAG)]
    changed = map(date_of, filter(None, [*map(page.meta, names["last_date"]), *page.linked("dateModified")]))
    found = [*islice(shown, _DATES_COMPARED), *(FieldCandidate(day, 0.5, PageSign.CHANGE) for day in changed if day)]
    if match := _YEAR_IN_ADDRESS.search(page.url):
        found.append(
            FieldCandidate("-".join(filter(None, match.groups())), 0.6 if match[2] else 0.35, PageSign.ADDRESS)
        )
    elif not found:
        found += [FieldCandidate(year, 0.15, PageSign.LOOSE_DATE) for year in _years_in_passing(page, near_title)]
    return found


def _years_in_passing(page: HtmlPage, near_title: list[str]) -> list[str]:
    """Years beside the title or at the end of the address. They are as likely to be the subject's as the page's."""
    name = re.sub(r"[-_./]", " ", without_index(page.url).rstrip("/").rpartition("/")[2])
    lines = [line for line in near_title if "©" not in line]
    return [year for year in map(year_in, [name, *lines]) if year >= _FIRST_WEB_YEAR][:2]


def _local(stamp: str, shown: Iterator[str]) -> str:
    """A time in UTC can fall on another day where the publisher is, and that is the day that the page shows."""
    day = date_of(stamp)
    if not (hour := _UTC_HOUR.fullmatch(stamp)) or len(day) < _WHOLE_DATE_CHARS or 8 <= int(hour[1]) < 21:
        return day
    neighbour = (date.fromisoformat(day) + timedelta(days=-1 if int(hour[1]) < 8 else 1)).isoformat()
    return neighbour if neighbour in islice(shown, _DATES_COMPARED) else day


def _shown(page: HtmlPage, near_title: list[str]) -> Iterator[FieldCandidate]:
    """The dates that may be the page's own, the likeliest first, with blanks among them."""
    if match := _IN_ADDRESS.search(page.url):
        yield FieldCandidate(date_of("-".join(match.groups())), 0.85, PageSign.ADDRESS)
    *marked, loose = table("pages")["dateline"]
    for element in filterfalse(page.is_in_teaser, chain.from_iterable(map(page.shown, marked))):
        stated = next(filter(None, map(element.getattr, ("datetime", "content", "title"))), "")
        day = date_in(stated) or date_in(_unambiguous(text_of(element)[:MAX_BYLINE_CHARS], page))
        yield FieldCandidate(day, 0.8, PageSign.DATELINE)
    classed = [text for element in filterfalse(page.is_in_teaser, page.shown(loose)) for text in _lines_of(element)]
    lines = [
        _unambiguous(text, page)
        for text in [*near_title, *_rejoined(near_title), *classed]
        if len(text) <= MAX_BYLINE_CHARS
    ]
    yield FieldCandidate(labelled_date("\n".join(lines), "published"), 0.85, PageSign.DATELINE)
    for line in sorted(filter(is_dateline, lines), key=lambda line: -len(date_in(line))):
        is_plain = len(without_dates(line).split()) <= _MAX_WORDS_BESIDE_A_PLAIN_DATE or line in classed
        yield FieldCandidate(date_in(line), 0.72 if is_plain else 0.5, PageSign.LOOSE_DATE)
    for match in filter(None, map(pattern("dates", "year_label", r"(?:{}):? (\d{4})\.?").fullmatch, lines)):
        yield FieldCandidate(date_of(match[1]), 0.72, PageSign.DATELINE)
    closing = [line for line in page.whole_text[-1500:].split("\n") if len(line) <= MAX_BYLINE_CHARS]
    closing_text = _unambiguous("\n".join(closing), page)
    yield FieldCandidate(labelled_date(closing_text, "published"), 0.6, PageSign.LOOSE_DATE)
    yield FieldCandidate(labelled_date(closing_text, "updated"), 0.55, PageSign.CHANGE)
    for line in (line for line in [*lines, *closing] if _ROUGH_DATE.search(line[-6:])):
        keys = ("published", "updated", *(["season"] if line in lines else []))
        if any(
            pattern("dates", key, r"(?:.{0,60}[,.|] )?(?:{}):? (?:\w+[ /])?\d{4}\.?").fullmatch(line) for key in keys
        ):
            yield FieldCandidate(date_of(line.rstrip(".")[-4:]), 0.5, PageSign.LOOSE_DATE)
    for element in page.selected("pages", "change_date")[:1]:
        yield FieldCandidate(date_in(text_of(element)), 0.55, PageSign.CHANGE)


def _lines_of(element: ElementNode) -> list[str]:
    """Its text as one line, and in its parts, since words in neighbouring tags may touch."""
    whole = text_of(element)
    return [whole, *map(text_of, element.children)] if len(whole) <= MAX_BYLINE_CHARS else []


def _rejoined(lines: list[str]) -> Iterator[str]:
    """A date that is set as a calendar's leaf, with its day, month and year on lines of their own."""
    threes = (" ".join(lines[at : at + 3]) for at, line in enumerate(lines) if len(line) <= _MAX_MONTH_CHARS)
    return (text for text in threes if len(date_in(text)) == _WHOLE_DATE_CHARS and not without_dates(text).strip())


def _unambiguous(text: str, page: HtmlPage) -> str:
    """Spells out "03/05/22" on pages from where the day is known to come first, and elsewhere only its year."""
    language = page.language.lower().replace("_", "-")
    if language in ("", "en", "en-us", "en-ca") and not pattern("dates", "day_first_site", "{}").match(page.url):
        return _SHORT_SLASHED.sub(r"\g<1>20\2", text)
    return _SHORT_YEAR.sub(r"\g<1>20\2", _SLASHED.sub(r"\1.\2.\3", text))
