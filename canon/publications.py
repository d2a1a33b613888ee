"""The kinds of publication that a resource can be."""

from enum import StrEnum


class PublicationType(StrEnum):
    """Each value is the name used in files, the API and on screen."""

    WEB_ARTICLE = "web article"
    JOURNAL_ARTICLE = "journal article"
    REPORT = "report"
    THESIS = "thesis"
    BOOK = "book or chapter"
    FACT_SHEET = "fact sheet"
    MAGAZINE = "magazine"
    NEWSPAPER = "newspaper"
    CONFERENCE_PAPER = "conference paper"
    PRESENTATION = "presentation"
    WEBINAR = "webinar or seminar"
    VIDEO = "video"
    DATA_SET = "data set"
    OTHER = "other"
