"""Reads and judges one file or address as the crawler would, and stores no result."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

from canon.urls import BadUrl, typed_address
from catalog.models import Resource, Topic
from catalog.record import Record, record_of
from crawler.fetching.client import MAX_BODY_BYTES, FetchError
from crawler.judging.assessment import Verdict
from crawler.loaded import LoadedTopic, new_fetcher, new_reader
from crawler.pipeline.duplicates import addresses_of
from crawler.pipeline.examining import NOINDEX, find_in
from crawler.pipeline.keeping import draft
from crawler.pipeline.outcome import Download, Find, Result
from crawler.pipeline.requesting import interpret, is_readable
from crawler.reading.document import Source, Unreadable
from crawler.visits import visit


@dataclass(frozen=True, slots=True)
class Inspection:
    """Either a find with best guesses, however far off topic it is, or an error."""

    find: Find | None = None
    resource: Resource | None = None  # unsaved
    relevant: bool = False  # it would be queued
    reason: str = ""
    error: str = ""

    def as_record(self) -> Record:
        document, assessment = (self.find.document, self.find.assessment) if self.find else (None, None)
        resource = self.resource or Resource()
        others = [url for url in addresses_of(document) if url != resource.url] if document and document.url else []
        return record_of(resource, others, assessment.keywords if assessment else ()) | {
            "text": document.text if document else None,
            "links": [link.url for link in document.links] if document else [],
            "relevant": self.relevant,
            "score": round(assessment.score, 4) if assessment else 0.0,
            "reason": self.reason or self.error,
            "signals": [asdict(signal) for signal in assessment.signals] if assessment else [],
            "error": self.error or None,
        }


class Inspector:
    def __init__(self, topic: Topic) -> None:
        self._loaded = LoadedTopic(topic)
        self._fetcher = new_fetcher()
        self._reader = new_reader()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._fetcher.close()
        self._reader.close()

    def file(self, path: Path) -> Inspection:
        try:
            with path.open("rb") as file:
                body = file.read(MAX_BODY_BYTES + 1)
        except OSError as error:
            return Inspection(error=f"{path} cannot be opened: {error.strerror}.")
        if len(body) > MAX_BODY_BYTES:
            return Inspection(error=f"The file is larger than the limit of {MAX_BODY_BYTES // 10**6} MB.")
        return self.download(Download(Source(body, filename=path.name)))

    def address(self, typed: str) -> Inspection:
        try:
            url = typed_address(typed)
        except BadUrl as error:
            return Inspection(error=str(error))
        try:
            answer = interpret(visit(url, self._fetcher, exclusions=self._loaded.exclusions, want=is_readable).reply)
        except FetchError as error:
            return Inspection(resource=Resource(url=url), error=str(error))
        if isinstance(answer, Result):
            return Inspection(resource=Resource(url=url), error=answer.reason)
        return self.download(answer)

    def download(self, download: Download) -> Inspection:
        try:
            skimmed = self._reader.skim(download.source)
        except Unreadable as error:
            return Inspection(resource=Resource(url=download.source.url), error=str(error))
        glance = self._loaded.judge.glance(skimmed)
        find = find_in(self._reader.study(download.source, skimmed), self._loaded.judge)
        is_queued = find.assessment.verdict == Verdict.QUEUE
        if download.noindex or skimmed.noindex:
            objection = NOINDEX
        else:
            objection = find.document.not_a_resource or (glance.reason if is_queued and not glance.passes else "")
        return Inspection(
            find, draft(find, self._loaded), is_queued and not objection, objection or find.assessment.reason
        )
