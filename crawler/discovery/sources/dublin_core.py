"""Makes a Document of a repository's Dublin Core record."""

import re
from contextlib import suppress

from canon.publications import PublicationType, doi_address
from canon.urls import address, domain_of, host_of
from catalog.exchange import values
from catalog.exchange.rows import BadValue
from catalog.exchange.vocabulary import meaning
from crawler.fetching.oai_pmh import DublinCore
from crawler.reading.bibliography import doi_in, keywords_in, language_of, tidy_abstract
from crawler.reading.dates import date_of
from crawler.reading.document import Document
from crawler.reading.names import credited, is_organisation

MAX_TITLE_CHARS = 500

_FILE = re.compile(r"\.(?:pdf|docx?|pptx?|odt)(?:$|\?)|/bitstreams?/", re.IGNORECASE)


def landing_page(record: DublinCore, repository: str) -> str:
    """The record's best address, or "". EPrints gives the file as its identifier, and the page as a relation."""

    def is_own(url: str) -> bool:
        return domain_of(host_of(url)) == domain_of(host_of(repository))

    named = list(filter(None, map(address, record.get("identifier", []))))
    related = filter(is_own, filter(None, map(address, record.get("relation", []))))
    best = sorted([*named, *related], key=lambda url: (bool(_FILE.search(url)), url not in named, not is_own(url)))
    return best[0] if best else doi_address(doi) if (doi := _doi(record)) else ""


def document_of(record: DublinCore, url: str) -> Document:
    title = next(iter(record.get("title", [])), "")[:MAX_TITLE_CHARS]
    descriptions, subjects = record.get("description", []), record.get("subject", [])
    text = "\n".join([*record.get("title", []), *descriptions, *subjects])
    authors = credited(record.get("creator", []))
    return Document(
        url=url,
        format="html" if not _FILE.search(url) else "pdf" if ".pdf" in url.lower() else "",
        title=title,
        text=text,
        abstract=tidy_abstract(max(descriptions, key=len, default="")),
        authors=authors,
        corporate_authors=tuple(filter(is_organisation, authors)),
        published=_published(record.get("date", [])),
        author_keywords=keywords_in(subjects),
        doi=_doi(record),
        publisher=next(iter(record.get("publisher", [])), ""),
        language=language_of(text, _language(record)),
        type=_type(record),
    )


def _doi(record: DublinCore) -> str:
    """One in a citation or a relation may be another work's."""
    alone = (value for value in record.get("identifier", []) if len(value.split()) <= 2)
    return next(filter(None, map(doi_in, alone)), "")


def _published(dates: list[str]) -> str:
    """DSpace also lists when the work was deposited, and gives those dates a time of day."""
    issued = [date for date in dates if ":" not in date] or dates
    return min(filter(None, map(date_of, issued)), default="")


def _language(record: DublinCore) -> str:
    with suppress(BadValue):
        return values.language(next(iter(record.get("language", [])), ""))
    return ""


def _type(record: DublinCore) -> PublicationType:
    """Many are written as info:eu-repo/semantics/article."""
    names = (value.rpartition("/")[2] for value in record.get("type", []))
    known = (PublicationType.THESIS if "thesis" in name.lower() else meaning("types", name) for name in names)
    return PublicationType(next(filter(None, known), PublicationType.OTHER))
