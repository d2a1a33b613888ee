"""When a page was published: from its address and metadata, and then from what it shows."""

import re
from collections.abc import Iterator
from datetime import date, timedelta
from itertools import chain, islice

from resiliparse.parse.html import ElementNode

from crawler.reading.dates import date_in, date_of, is_dateline, labelled_date
from crawler.reading.html.byline import MAX_BYLINE_CHARS
from crawler.reading.html.page import HtmlPage, text_of
from crawler.reading.wordlists import pattern, table

_DATES_COMPARED = 3
_IN_ADDRESS = re.compile(r"[/_-]((?:19|20)\d\d)[/-]([01]\d)[/-]([0-3]\d)\b")
_UTC_HOUR = re.compile(r"\d{4}-\d\d-\d\d[T ](\d\d):[\d:.]+ ?(?:Z|\+00:?00)")
_SLASHED = re.compile(r"\b([0-3]?\d)/([01]?\d)/(20\d\d|\d\d)\b")
_SHORT_YEAR = re.compile(r"(?<![\w.])([0-3]?\d\.[01]?\d\.)([0-3]\d)(?!\.?\d)")
_WHOLE_DATE_CHARS = len("2021-08-31")


def published_of(page: HtmlPage, near_title: list[str]) -> str:
    if cited := date_of(page.meta(*table("metadata")["cited_date"])):
        return cited
    in_address = date_of("-".join(match.groups())) if (match := _IN_ADDRESS.search(page.url)) else ""
    names = table("metadata")
    declared = [*map(page.meta, names["date"]), *page.linked("datePublished"), *map(page.meta, names["loose_date"])]
    declared += [*page.linked("dateCreated"), *page.linked("uploadDate")]
    shown = filter(None, chain([in_address], _shown(page, near_title)))
    if stamp := next((stamp for stamp in declared if stamp and date_of(stamp)), ""):
        return _local(stamp, shown)
    changed = filter(None, [*map(page.meta, names["last_date"]), *page.linked("dateModified")])
    return next(shown, "") or next(filter(None, map(date_of, changed)), "")


def _local(stamp: str, shown: Iterator[str]) -> str:
    """A time in UTC can fall on another day where the publisher is, and that is the day that the page shows."""
    day = date_of(stamp)
    if not (hour := _UTC_HOUR.fullmatch(stamp)) or len(day) < _WHOLE_DATE_CHARS or 8 <= int(hour[1]) < 21:
        return day
    neighbour = (date.fromisoformat(day) + timedelta(days=-1 if int(hour[1]) < 8 else 1)).isoformat()
    return neighbour if neighbour in islice(shown, _DATES_COMPARED) else day


def _shown(page: HtmlPage, near_title: list[str]) -> Iterator[str]:
    """The dates that may be the page's own, the likeliest first, with blanks among them."""
    *marked, loose = table("pages")["dateline"]
    for element in (element for selector in marked for element in page.shown(selector)):
        stated = next(filter(None, map(element.getattr, ("datetime", "content", "title"))), "")
        yield date_in(stated) or date_in(_unambiguous(text_of(element)[:MAX_BYLINE_CHARS], page))
    texts = [*near_title, *(text for element in page.shown(loose) for text in _lines_of(element))]
    lines = [_unambiguous(text, page) for text in texts if len(text) <= MAX_BYLINE_CHARS]
    yield labelled_date("\n".join(lines), "published")
    yield from sorted((date_in(line) for line in lines if is_dateline(line)), key=len, reverse=True)
    closing = [line for line in page.whole_text[-1500:].split("\n") if len(line) <= MAX_BYLINE_CHARS]
    yield from (labelled_date(_unambiguous("\n".join(closing), page), label) for label in ("published", "updated"))


def _lines_of(element: ElementNode) -> list[str]:
    """Its text as one line, and in its parts, since words in neighbouring tags may touch."""
    whole = text_of(element)
    return [whole, *map(text_of, element.children)] if len(whole) <= MAX_BYLINE_CHARS else []


def _unambiguous(text: str, page: HtmlPage) -> str:
    """Spells out "03/05/22" on pages from where the day is known to come first."""
    language = page.language.lower().replace("_", "-")
    if language in ("", "en", "en-us", "en-ca") and not pattern("dates", "day_first_site", "{}").match(page.url):
        return text
    return _SHORT_YEAR.sub(r"\g<1>20\2", _SLASHED.sub(r"\1.\2.\3", text))
