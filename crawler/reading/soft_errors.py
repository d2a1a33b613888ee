"""Recognises what servers send with status 200 in place of the page that was asked for."""

import re
from enum import StrEnum
from functools import cache

from crawler.reading.consent import is_consent_title, only_asks_consent
from crawler.reading.document import Document
from crawler.reading.wordlists import table

# An article about error pages uses the same words as one, and is longer.
_MAX_CHARS_BY_TITLE = 2500
_MAX_CHARS_BY_PHRASE = 700
_MAX_CHARS_BY_MARKUP = 400
_TITLE_PARTS = re.compile(r"\s[-–—|·•‹›»«]+\s|:\s")
_PASSWORD_FIELD = re.compile(r"\btype\s?=\s?[\"']?password", re.IGNORECASE)
_FORGOTTEN_PASSWORD = re.compile(r"(?:forgot|lost|reset)\w* (?:\w+ )?password|remember me", re.IGNORECASE)


class SoftError(StrEnum):
    """Each value is a sentence for a curator. Only NOT_FOUND and PARKED mean that the page is gone."""

    CHALLENGE = "The site showed a check for robots in place of the page."
    PARKED = "The domain is parked or for sale."
    NOT_FOUND = "The page says that it was not found."
    ERROR = "The site showed an error message in place of the page."
    LOGIN = "The page asks visitors to sign in."
    CONSENT = "The site asked for consent to cookies in place of the page."


def obstacle(document: Document) -> SoftError | None:
    """What stands in the way of a page, if anything. A skimmed document will do."""
    if document.format == "html" and _is_consent_page(document):
        return SoftError.CONSENT
    if document.format not in ("html", "text") or len(document.text) > _MAX_CHARS_BY_TITLE:
        return None
    for test in (_has_markup, _has_title, _has_phrase):
        if found := next((kind for kind in SoftError if test(document, kind)), None):
            return found
    is_bare = len(document.text) <= _MAX_CHARS_BY_MARKUP
    if is_bare and _PASSWORD_FIELD.search(document.html) and _FORGOTTEN_PASSWORD.search(document.text):
        return SoftError.LOGIN
    return None


def _is_consent_page(document: Document) -> bool:
    is_short = len(document.text) <= _MAX_CHARS_BY_PHRASE
    is_titled = any(map(is_consent_title, _TITLE_PARTS.split(document.title)))
    return (is_short and is_titled) or only_asks_consent(document.text)


def _has_markup(document: Document, kind: SoftError) -> bool:
    return len(document.text) <= _MAX_CHARS_BY_MARKUP and bool(_signs(kind, "markup").search(document.html))


def _has_title(document: Document, kind: SoftError) -> bool:
    titles = [document.title, *_TITLE_PARTS.split(document.title)]
    # "404: what it means" and a page whose first line is a "Sign in" link are ordinary pages.
    if len(document.text) > _MAX_CHARS_BY_PHRASE:
        titles = [document.title] if ": " in document.title else titles
    elif kind is not SoftError.LOGIN:
        titles.append(document.text.partition("\n")[0])
    return any(_signs(kind, "titles").fullmatch(title.strip(" .…!?")) for title in titles)


def _has_phrase(document: Document, kind: SoftError) -> bool:
    return len(document.text) <= _MAX_CHARS_BY_PHRASE and bool(_signs(kind, "phrases").search(document.text))


@cache
def _signs(kind: SoftError, where: str) -> re.Pattern[str]:
    signs = table("obstacles").get(kind.name.lower(), {}).get(where, ["(?!)"])
    return re.compile("|".join(signs), re.IGNORECASE)
