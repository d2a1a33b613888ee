"""Scholarly works from OpenAlex, with enough about each to queue it when its publisher turns crawlers away."""

import re
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote, unquote

from canon.data_files import read_lines
from canon.publications import PublicationType, doi_address
from canon.urls import address
from crawler.fetching.services.service import Service
from crawler.fetching.wary_json import Json

_FIELDS = "id,doi,title,authorships,publication_date,language,type,primary_location,open_access,abstract_inverted_index"
_ADVICE = {
    400: "It could not understand the query. Try it with plain words and quoted phrases only.",
    401: "It needs a valid API key, which is free at openalex.org.",
    403: "Check the API key. If it is right, too much has been asked, so try again later.",
    429: "The day's allowance may be used up. Try again tomorrow; an API key, free at openalex.org, raises it.",
}
_DOI = re.compile(r"10\.\d{4,9}/\S+")
_ENDINGS = read_lines(Path(__file__).parents[1] / "data" / "doi_endings.txt")
_DOI_ENDING = re.compile(f"(?:{'|'.join(_ENDINGS)}){{1,4}}$", re.IGNORECASE)
_PHRASE_OR_WILDCARD = re.compile(r'("[^"]*")|[?*]')
_DATE = re.compile(r"\d{4}(?:-\d\d){0,2}")
_TYPES = {
    "article": PublicationType.JOURNAL_ARTICLE,
    "review": PublicationType.JOURNAL_ARTICLE,
    "letter": PublicationType.JOURNAL_ARTICLE,
    "editorial": PublicationType.JOURNAL_ARTICLE,
    "preprint": PublicationType.JOURNAL_ARTICLE,
    "book": PublicationType.BOOK,
    "book-chapter": PublicationType.BOOK,
    "conference-paper": PublicationType.CONFERENCE_PAPER,
    "dataset": PublicationType.DATA_SET,
    "dissertation": PublicationType.THESIS,
    "report": PublicationType.REPORT,
}


@dataclass(frozen=True, slots=True)
class Work:
    """Unknown is empty."""

    url: str  # the publisher's page, or failing that any address of the work
    title: str
    abstract: str
    authors: tuple[str, ...]
    published: str
    doi: str
    publisher: str  # the journal or repository
    language: str
    type: PublicationType


class OpenAlex:
    """Each method raises ServiceError."""

    def __init__(self, api_key: str, base_url: str, contact_url: str = "") -> None:
        self._service = Service("OpenAlex", base_url, contact_url, _ADVICE)
        self._parameters = {"select": _FIELDS, "api_key": api_key.strip()}

    def search(self, query: str, limit: int) -> list[Work]:
        """The best matches that have an address. OpenAlex gives a hundred at most."""
        # A ? or * outside quotation marks would have the whole query refused.
        query = " ".join(_PHRASE_OR_WILDCARD.sub(lambda found: found[1] or " ", query).split())
        answer = self._service.ask("/works", {"search": query, "per_page": limit, **self._parameters}, expect="results")
        return list(filter(None, map(_work, answer["results"].elements)))

    def work(self, doi: str) -> Work | None:
        """The work with this DOI, which may be written as an address, or None if OpenAlex does not know it."""
        found = _DOI.search(doi_in(doi) if address(doi) else unquote(doi))
        # The DOI may come from a crawled page, and must not lead to another of the service's paths.
        if not found or ".." in found[0].split("/"):
            return None
        path = "/works/doi:" + quote(found[0].lower(), errors="replace")
        return _work(self._service.ask(path, self._parameters, expect="id", may_be_absent=True))


def doi_in(url: str) -> str:
    """The DOI in an address's path, or "". OpenAlex matches exactly, so endings such as /full are taken off."""
    found = _DOI.search(unquote(re.split("[?#]", url)[0]))
    return _DOI_ENDING.sub("", found[0]) if found else ""


def _work(work: Json) -> Work | None:
    location = work["primary_location"]
    doi = _DOI.search(str(work["doi"].value).lower())
    links = (location["landing_page_url"], location["pdf_url"], work["open_access"]["oa_url"])
    urls = [*(link.url for link in links), address(doi_address(doi[0])) if doi else None]
    if not (url := next(filter(None, urls), "")):
        return None
    names = (entry["author"]["display_name"].text for entry in work["authorships"].elements)
    published = _DATE.fullmatch(work["publication_date"].text)
    return Work(
        url=url,
        title=work["title"].text,
        abstract=_abstract(work["abstract_inverted_index"]),
        authors=tuple(filter(None, names)),
        # OpenAlex writes 1 January when it knows only the year.
        published=published[0].removesuffix("-01-01") if published else "",
        doi=doi[0] if doi else "",
        publisher=location["source"]["display_name"].text,
        language=work["language"].text,
        type=_type(work),
    )


def _type(work: Json) -> PublicationType:
    kind = _TYPES.get(work["type"].text, PublicationType.OTHER)
    at_conference = work["primary_location"]["source"]["type"].text == "conference"
    return PublicationType.CONFERENCE_PAPER if at_conference and kind is PublicationType.JOURNAL_ARTICLE else kind


def _abstract(index: Json) -> str:
    """The index gives the positions of each word."""
    words = {
        position.value: word
        for word, positions in index.members.items()
        for position in positions.elements
        if isinstance(position.value, int)
    }
    return Json(" ".join(words[position] for position in sorted(words))).text
