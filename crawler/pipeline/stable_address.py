"""Gives a document the address to publish, once its links have been resolved against the one that was fetched."""

from dataclasses import replace

from crawler.reading.document import Document
from crawler.reading.evidence import Evidence


def at_stable_address(document: Document, stable_url: str) -> Document:
    if stable_url in ("", document.url):
        return document
    # Some pages give as their canonical link whatever address they were asked for.
    canonical, pdf = ("" if url == document.url else url for url in (document.canonical_url, document.pdf_url))
    evidence = evidence_at_stable_address(document.evidence, stable_url)
    return replace(document, url=stable_url, canonical_url=canonical, pdf_url=pdf, evidence=evidence)


def evidence_at_stable_address(evidence: Evidence | None, stable_url: str) -> Evidence | None:
    """The address in a page's evidence is published if the page proves to be the front of a book."""
    if not evidence or stable_url in ("", evidence.url):
        return evidence
    book = evidence.book
    if book and book.front == evidence.url:
        book = replace(book, front=stable_url)
    return replace(evidence, url=stable_url, book=book)
