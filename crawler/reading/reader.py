"""The one way in: skim every file, and study those that are on topic."""

from dataclasses import replace
from typing import Self

from canon.publications import PublicationType
from crawler.reading import first
from crawler.reading.child import Child
from crawler.reading.document import Document, Source


class Reader:
    def __init__(self, tika_url: str = "", grobid_url: str = "") -> None:
        self._child = Child()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._child.close()

    def is_quick(self, source: Source) -> bool:
        return not source.body.startswith(b"%PDF") and len(source.body) < 500_000

    def skim(self, source: Source) -> Document:
        return first.skim(source) if self.is_quick(source) else self._child.run(first.skim, source)

    def study(self, source: Source, document: Document) -> Document:
        return replace(document, type=PublicationType.WEB_ARTICLE if document.html else PublicationType.REPORT)


def warm_up() -> None:
    """Does the slow imports, so that a worker can pay for them once, before it forks."""
    import nltk  # noqa: F401
