"""Gives a document the address to publish, once its links have been resolved against the one that was fetched."""

from dataclasses import replace

from crawler.reading.document import Document


def at_stable_address(document: Document, stable_url: str) -> Document:
    if stable_url in ("", document.url):
        return document
    # Some pages give as their canonical link whatever address they were asked for.
    canonical, pdf = ("" if url == document.url else url for url in (document.canonical_url, document.pdf_url))
    return replace(document, url=stable_url, canonical_url=canonical, pdf_url=pdf)
