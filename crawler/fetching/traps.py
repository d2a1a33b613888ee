"""Addresses that are not worth a request: endless calendars, growing paths, and files that we never read.

A trap that no single address gives away is ended by its shape: the caller stops fetching a shape that bears no fruit.
"""

import re
from collections import Counter
from datetime import date
from pathlib import Path
from urllib.parse import unquote

from canon.data_files import read_table
from canon.urls import text_key

MAX_PATH_PARTS = 15
MAX_PART_REPEATS = 3
MAX_PARAMETERS = 15
MAX_PARAMETER_REPEATS = 5
MAX_NESTED_ESCAPES = 2
MAX_CALENDAR_YEARS_AHEAD = 2
MAX_CALENDAR_YEARS_BACK = 5

_ENDINGS = read_table(Path(__file__).parent / "data" / "not_documents.toml")
_KIND_OF_FILE = {ending: kind for kind, endings in _ENDINGS.items() for ending in endings.split()}
# "/wiki/File:Osprey.jpg" is a page about a file, and "/wiki/Node.js" is no file at all.
_WIKI_PAGE = re.compile(r"/wiki/(?:[^/]+|\w+:.*)")
_PACKED_SITEMAP = re.compile(r"(?:\.xml|sitemap[^/]{0,100})\.gz$", re.IGNORECASE)

_NESTED_ESCAPES = re.compile(rf"%(?:25){{{MAX_NESTED_ESCAPES + 1}}}|(?:amp(?:;|%3b)){{{MAX_NESTED_ESCAPES + 1}}}", re.I)
_FOUR_DIGITS = re.compile(r"\d{4}")
_MONTH = r"(?:1[0-2]|0?[1-9])"
_DAY = r"(?:3[01]|[12]\d|0?[1-9])"
# A date counts only where it is the whole of what the address asks for: "/2031/05/a-title" is an article.
_DATE_ENDS_PATH = re.compile(rf"/(?P<year>\d{{4}})(?P<month>[/-]{_MONTH}(?:[/-]{_DAY})?)?/?$")
_DATE_PARAMETER = re.compile(
    r"(?:^|&)(?:(?:[^&=]*(?:year|date|month|day|week)|[^&=]*[_-]yr?|yr|ym|cal)(?:\]|%5d)?)="
    r"(?:\d\d?[-/.]\d\d?[-/.])?(?P<year>\d{4})(?:[-/.]w?\d\d?(?:[-/.]\d\d?)?|\d\d|\d{4})?(?=&|$)"
)
_CALENDAR = re.compile(r"[ck]alend[ae]r|(?<![a-z])(?:i?cal|events?|agenda|bookings?)(?![a-z])")

_NUMBER = re.compile(r"\d+")
_MONTH_NAME = re.compile(
    r"(?<![a-z])(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)(?![a-z])",
    re.IGNORECASE,
)
_HEX_TOKEN = re.compile(r"(?<![^\W_])(?:[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|[0-9a-f]{8,})(?![^\W_])", re.I)
_LONG_RUN = re.compile(r"[A-Za-z0-9_-]{12,}")
_PIECE = re.compile(r"[A-Z]?[a-z]+|[A-Z]+|[0-9]+")
_SYLLABLE = re.compile(r"(?=.*[aeiouyAEIOUY])[A-Za-z][a-z]+")
_MAX_RANDOM_PIECE_CHARS = 3
_MAX_RANDOM_SHARE_IN_SYLLABLES = 0.7
# Alone in a query, these name an article as a path would.
_NAMES_AN_ARTICLE = re.compile(r"(?:title|slug|article|page|pagename|id)=[^&]*", re.IGNORECASE)


def trap(url: str, *, today: date) -> str:
    """Why the address looks like one of an endless series, or "" if it does not."""
    path, query = _path_and_query(url)
    return (
        _growing_path(path)
        or (query and _growing_query(query))
        or (_FOUR_DIGITS.search(path + query) and _endless_calendar(path.lower(), query.lower(), today))
        or ""
    )


def not_a_document(url: str) -> str:
    """Why the ending of the address shows a file that we do not read, or "" if it does not."""
    path, _ = _path_and_query(url)
    ending = path.rpartition(".")[2].lower()
    kind = _KIND_OF_FILE.get(ending)
    if not kind or _WIKI_PAGE.fullmatch(path) or _PACKED_SITEMAP.search(path):
        return ""
    return f"The address ends in .{ending}, so it is {kind} and not a document."


def shape_of(url: str) -> int:
    """A hash that addresses share when they differ only in numbers, dates, random tokens and query values."""
    page, _, query = url.partition("?")
    _, _, host, path = page.split("/", 3)
    if _NAMES_AN_ARTICLE.fullmatch(query):
        return text_key(f"{host}/{_blanked(path)}?{_blanked(query)}")
    names = sorted({_blanked(pair.partition("=")[0]) for pair in query.split("&")}) if query else ()
    return text_key(f"{host}/{_blanked(path)}?{'&'.join(names)}")


def _path_and_query(url: str) -> tuple[str, str]:
    page, _, query = url.partition("?")
    return page[page.find("/", len("https://")) :], query


def _growing_path(path: str) -> str:
    if "%25" in path and _NESTED_ESCAPES.search(path):
        return "The address has been wrapped in itself again and again."
    if path.count("/") <= MAX_PART_REPEATS:
        return ""
    parts = path.removesuffix("/").split("/")[1:]
    if len(parts) > MAX_PATH_PARTS:
        return f"The address is more than {MAX_PATH_PARTS} folders deep, as in a site that makes up pages without end."
    # Numbers repeat innocently, as in /2011/11/11/11.
    words = [part for part in parts if part and not part.isdigit()]
    if len(words) - len(set(words)) >= MAX_PART_REPEATS:
        word, times = Counter(words).most_common(1)[0]
        if times > MAX_PART_REPEATS or len(words) - len(set(words)) > MAX_PART_REPEATS:
            return f"The address keeps repeating “/{word[:40]}”, as in a site that makes up pages without end."
    return ""


def _growing_query(query: str) -> str:
    if _NESTED_ESCAPES.search(query):
        return "The address has been wrapped in itself again and again."
    if query.count("&") >= MAX_PARAMETERS:
        return f"The address has more than {MAX_PARAMETERS} parameters, as in a search with endless filters."
    if query.count("&") >= MAX_PARAMETER_REPEATS:
        name, times = Counter(pair.partition("=")[0] for pair in query.split("&")).most_common(1)[0]
        if times > MAX_PARAMETER_REPEATS:
            return f"The address keeps repeating the parameter “{name[:40]}”, as in a search with endless filters."
    return ""


def _endless_calendar(path: str, query: str, today: date) -> str:
    in_query = _DATE_PARAMETER.search(query.replace("%2f", "/")) if query else None
    found = in_query or _DATE_ENDS_PATH.search(path)
    if not found:
        return ""
    year = int(found["year"])
    if _CALENDAR.search(f"{path}?{query}"):
        # A lone number, as in /events/2417, is more often an event than a year.
        is_date = bool(in_query or found["month"])
        earliest = today.year - MAX_CALENDAR_YEARS_BACK
    else:
        # Elsewhere the past is an archive, and a number and a month may be a volume and its issue.
        is_date = bool(in_query) and year < today.year + 100
        earliest = 0
    if is_date and year > today.year + MAX_CALENDAR_YEARS_AHEAD:
        return f"The address is a calendar page for {year}, far in the future."
    if is_date and year < earliest:
        return f"The address is a calendar page for {year}, long past."
    return ""


def _blanked(text: str) -> str:
    # Unescaped first, or the digits of escapes would fold all the titles of a non-Latin site together.
    text = _LONG_RUN.sub(_blank_if_random, _HEX_TOKEN.sub("0", unquote(text)))
    text, numbers = _NUMBER.subn("0", text)
    return _MONTH_NAME.sub("0", text) if numbers or "0" in text else text


def _blank_if_random(run: re.Match[str]) -> str:
    """A random token keeps changing between capitals, small letters and digits, and little of it can be pronounced."""
    pieces = _PIECE.findall(run[0])
    length = sum(map(len, pieces))
    if length > _MAX_RANDOM_PIECE_CHARS * len(pieces):
        return run[0]
    spoken = sum(map(len, filter(_SYLLABLE.fullmatch, pieces)))
    return "0" if spoken <= _MAX_RANDOM_SHARE_IN_SYLLABLES * length else run[0]
