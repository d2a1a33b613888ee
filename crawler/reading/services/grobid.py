"""Has GROBID read the header of a PDF. Whatever it does not find, our own reading keeps."""

import time
from dataclasses import replace

import requests
from lxml import etree

from canon.proxy import service_proxies
from crawler.reading.bibliography import doi_in, keywords_in, tidy_abstract
from crawler.reading.candidates import FieldCandidate, Value
from crawler.reading.dates import date_of
from crawler.reading.document import Document
from crawler.reading.limits import CONNECT_SECONDS, SERVICE_SECONDS
from crawler.reading.names import credited
from crawler.reading.record import with_record
from crawler.reading.text import one_line, squeezed
from crawler.reading.titles import real_title

BUSY_WAIT_SECONDS = 2
# After no answer, files go without for a while, so that each does not wait out the same time limit.
REST_SECONDS = 60

_TEI = {"": "http://www.tei-c.org/ns/1.0"}
_FAILURES = {
    "NO_BLOCKS": "found no text in the file",
    "BAD_INPUT_DATA": "could not open the file",
    "TIMEOUT": "ran out of time on the file",
}


class Grobid:
    def __init__(self, url: str) -> None:
        self._endpoint = url.rstrip("/") + "/api/processHeaderDocument"
        self._resting_until = 0.0

    def improve(self, document: Document, pdf: bytes) -> Document:
        """The document with GROBID's bibliography, or with a note of why it has only ours."""
        reply = self._ask(pdf)
        if reply is not None and reply.status_code == 503:
            time.sleep(BUSY_WAIT_SECONDS)
            reply = self._ask(pdf)
        header = _header(reply.content) if reply is not None and reply.status_code == 200 else None
        if header is None:
            note = f"GROBID {_trouble(reply)}, so the details were read without it."
            return replace(document, notes=(*document.notes, note), service_trouble=note)
        return _merged(document, header)

    def _ask(self, pdf: bytes) -> requests.Response | None:
        if time.monotonic() < self._resting_until:
            return None
        try:
            with requests.Session() as session:
                session.trust_env, session.proxies = False, service_proxies(self._endpoint)
                return session.post(
                    self._endpoint,
                    files={"input": ("input.pdf", pdf, "application/pdf")},
                    data={"consolidateHeader": "0"},  # the default would send the title to an outside service
                    headers={"Accept": "application/xml"},
                    timeout=(CONNECT_SECONDS, SERVICE_SECONDS),
                )
        except requests.RequestException:
            self._resting_until = time.monotonic() + REST_SECONDS
            return None


def _trouble(reply: requests.Response | None) -> str:
    if reply is None:
        return "did not answer"
    known = {200: "sent a reply that could not be understood", 204: "found nothing", 503: "was busy"}
    named = (words for code, words in _FAILURES.items() if code in reply.text)
    return known.get(reply.status_code) or next(named, f"answered with status {reply.status_code}")


def _header(xml: bytes) -> etree._Element | None:
    try:
        return etree.fromstring(xml, etree.XMLParser(resolve_entities=False)).find("teiHeader", _TEI)
    except etree.XMLSyntaxError:
        return None


def _merged(document: Document, header: etree._Element) -> Document:
    def every(path: str) -> list[str]:
        found = header.findall(f".//{path}", _TEI)
        return [text for element in found if (text := one_line(" ".join(map(str, element.itertext()))))]

    def first(path: str) -> str:
        return next(iter(every(path)), "")

    names = [
        " ".join(part.text or "" for tag in ("forename", "surname") for part in person.findall(tag, _TEI))
        for person in header.findall(".//analytic/author/persName", _TEI)
    ]
    dates = [date.get("when") or date.text or "" for date in header.findall(".//date[@type='published']", _TEI)]
    found: dict[str, Value] = {
        "title": real_title(first("titleStmt/title")),
        "authors": credited(names),
        "published": next(filter(None, map(date_of, dates)), ""),
        "publisher": first("monogr/title") or ("" if document.publisher else first("publicationStmt/publisher")),
    }
    theirs = {name: _in_place_of_ours(value, name, document) for name, value in found.items() if value}
    return replace(
        with_record(document, {**document.candidates, **theirs}),
        abstract=tidy_abstract(first("profileDesc/abstract")) or document.abstract,
        author_keywords=keywords_in(every("keywords/term")) or document.author_keywords,
        doi=doi_in(first("idno[@type='DOI']")) or document.doi,
    )


def _in_place_of_ours(value: Value, field: str, document: Document) -> tuple[FieldCandidate, ...]:
    """GROBID's value wins. It is a guess if we were sure of another, which is then offered."""
    ours = getattr(document, field)
    is_disputed = (
        ours and field not in document.doubtful and not squeezed("".join(value)).startswith(squeezed("".join(ours)))
    )
    rival = (FieldCandidate(ours, 0.4, "built-in reading"),) if ours else ()
    return (FieldCandidate(value, 0.6 if is_disputed else 0.85, "GROBID"), *rival)
