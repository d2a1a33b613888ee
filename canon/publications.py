"""The kinds of publication that a resource can be, and where a DOI leads."""

from enum import StrEnum
from urllib.parse import quote


class PublicationType(StrEnum):
    """Each value is the name used in files, the API and on screen."""

    WEB_ARTICLE = "web article"
    JOURNAL_ARTICLE = "journal article"
    REPORT = "report"
    THESIS = "thesis"
    BOOK = "book or chapter"
    FACT_SHEET = "fact sheet"
    GUIDE = "guide"
    POSTER = "poster"
    MAGAZINE = "magazine"
    NEWSPAPER = "newspaper"
    CONFERENCE_PAPER = "conference paper"
    PRESENTATION = "presentation"
    WEBINAR = "webinar or seminar"
    VIDEO = "video"
    DATA_SET = "data set"
    WEBCAM = "webcam"
    OTHER = "other"


class PageRole(StrEnum):
    """What a page is, if nobody would catalogue it. Each value is also a cause for setting a resource aside."""

    HOME = "home"
    CONTACT = "contact"
    STAFF = "staff"
    LEGAL = "legal"
    CONTENTS = "contents"
    REFERENCE = "reference"
    SITE_PAGE = "site page"


def doi_address(doi: str) -> str:
    """A DOI may hold characters that would end or break an address, such as # and <."""
    return "https://doi.org/" + quote(doi, safe="/():;,")
