"""Reads and judges one file or address as the crawler would, and stores no result."""

from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import NamedTuple, Self

from canon.urls import BadUrl, typed_address
from catalog.models import Resource, Topic
from catalog.record import Record, record_of, review_details
from crawler.control.described import NO_MODEL, cannot_judge
from crawler.fetching.client import MAX_BODY_BYTES, FetchError
from crawler.frontier.fence import OUTSIDE
from crawler.frontier.rendering import visit_page
from crawler.frontier.url_rules import Exclusions, reason_for
from crawler.judging.assessment import Assessment, Verdict
from crawler.pipeline.analyse import NOINDEX, Analysis
from crawler.pipeline.context import TopicContext, new_fetcher, new_reader
from crawler.pipeline.download import interpret, is_readable
from crawler.pipeline.empty_pages import with_browser_note
from crawler.pipeline.identity.duplicates import addresses_of
from crawler.pipeline.results import Download, Find, PageResult
from crawler.pipeline.save_resource import draft
from crawler.pipeline.site_records.rechoosing import with_stored_profile
from crawler.pipeline.webcams.page_loads import with_loads
from crawler.reading.document import Source, Unreadable
from crawler.webcams.probe_now import judge_with_images


class InspectionStep(NamedTuple):
    name: str
    passed: bool
    verdict: str


@dataclass(frozen=True, slots=True)
class Inspection:
    """Either a find with best guesses, however far off topic it is, or an error."""

    find: Find | None = None
    resource: Resource | None = None  # unsaved
    relevant: bool = False  # it would be queued
    reason: str = ""
    error: str = ""
    steps: tuple[InspectionStep, ...] = ()  # in the crawler's order, as far as they could be taken
    noindex: bool = False

    def after(self, *steps: InspectionStep) -> Self:
        return replace(self, steps=(*steps, *self.steps))

    def as_record(self) -> Record:
        document, assessment = (self.find.document, self.find.assessment) if self.find else (None, None)
        resource = self.resource or Resource()
        others = [url for url in addresses_of(document) if url != resource.url] if document and document.url else []
        return record_of(resource, others, assessment.keywords if assessment else ()) | {
            **review_details(resource),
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
        self.loaded = TopicContext(topic)
        self._fetcher = new_fetcher()
        self._reader = new_reader(ocr=True)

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

    def address(self, typed: str, *, despite_rules: bool = False) -> Inspection:
        """robots.txt and the chosen sites are obeyed even when the topic's URL rules are not."""
        try:
            url = typed_address(typed)
        except BadUrl as error:
            return _stopped("Address", str(error))
        exclusions = self.loaded.exclusions.for_address(self.loaded.topic.pk, url)
        if despite_rules:
            return self._fetch(url, exclusions.without_rules())
        if rule := exclusions.match(url):
            return _stopped("URL rules", reason_for(rule), url)
        if not exclusions.fence.holds(url):
            return _stopped("URL rules", f"{OUTSIDE} You can add its site under Seeds.", url)
        return self._fetch(url, exclusions).after(InspectionStep("URL rules", True, "No rule excludes it."))

    def download(self, download: Download, *, with_images: bool = False) -> Inspection:
        if cannot_judge(self.loaded.topic):
            return _stopped("Judgement", NO_MODEL, download.source.url)
        try:
            analysis = Analysis(download, self.loaded.judge, self._reader)
            studied = analysis.studied
        except Unreadable as error:
            return _stopped("Reading", str(error), download.source.url)
        if with_images:
            analysis.judge = judge_with_images(self.loaded, studied)
        glance, find, noindex = analysis.glance, analysis.find, analysis.noindex
        if not noindex and (empty := analysis.empty):
            reason = with_browser_note(empty.reason, download)
            return Inspection(
                find, draft(find, self.loaded), False, reason, steps=(InspectionStep("Reading", False, reason),)
            )
        find = with_stored_profile(find, self.loaded)
        is_queued = find.assessment.verdict == Verdict.QUEUE
        objection = NOINDEX if noindex else "" if is_queued else studied.not_a_resource
        read = f"{len(studied.text.split()):,} words were read, as {studied.format.upper()}."
        steps = [
            InspectionStep("Reading", not objection, objection or " ".join([read, *studied.notes])),
            InspectionStep("First look", glance.passes, glance.reason),
        ]
        if glance.passes and not objection:
            steps.append(InspectionStep("Judgement", is_queued, _judgement(find.assessment)))
        reason = objection or (glance.reason if is_queued and not glance.passes else find.assessment.reason)
        reason = with_browser_note(reason, download)
        relevant = is_queued and analysis.result().find is not None
        return Inspection(find, draft(find, self.loaded), relevant, reason, steps=tuple(steps), noindex=noindex)

    def _fetch(self, url: str, exclusions: Exclusions) -> Inspection:
        try:
            visited = visit_page(url, self._fetcher, exclusions=exclusions, want=is_readable)
        except FetchError as error:
            return _stopped("Fetching", str(error), url)
        answer = interpret(visited.reply, stable_url=visited.stable_url)
        if isinstance(answer, PageResult):
            return _stopped("Fetching", answer.reason, url)
        if self.loaded.topic.shows_cameras:
            answer = with_loads(answer, self._fetcher, exclusions, visited.cookies)
        moved = f" It redirects to {visited.stable_url}" if visited.stable_url != url else ""
        ran = " A browser ran its scripts." if answer.rendered else ""
        return self.download(answer, with_images=True).after(
            InspectionStep("Fetching", True, f"robots.txt allows it, and the site sent it.{moved}{ran}")
        )


def _stopped(step: str, error: str, url: str = "") -> Inspection:
    return Inspection(resource=Resource(url=url), error=error, steps=(InspectionStep(step, False, error),))


def _judgement(assessment: Assessment) -> str:
    if assessment.verdict == Verdict.QUEUE:
        return "It would join the review queue."
    return f"It would be {'set aside' if assessment.verdict == Verdict.ASIDE else 'dropped'}. {assessment.reason}"
