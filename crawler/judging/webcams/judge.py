"""The judge of topics that collect webcams."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from typing import Self

from canon.cameras import CameraKind
from canon.url_causes import UrlCause
from crawler.judging.assessment import AsideCause, Assessment, DetectedCamera, GateResult, Signal, TopicConfig, Verdict
from crawler.judging.gate import Gate, named
from crawler.judging.learned import relevance
from crawler.judging.places import locate
from crawler.judging.predict import Models
from crawler.judging.webcams.detection import Detection
from crawler.judging.webcams.detectors import (
    applets,
    headings,
    images,
    lookalikes,
    pictures,
    refresh,
    scripts,
    streams,
    text,
)
from crawler.judging.webcams.directories import is_directory
from crawler.judging.webcams.page import WebcamPage, take_apart
from crawler.judging.webcams.shapes import could_be_camera
from crawler.judging.webcams.verdict import total, weigh
from crawler.reading.document import Document

MAX_CAMERAS = 50
MAX_WANTED_IMAGES = 4
MIN_POINTS_TO_FETCH = 10
MAX_BARE_PAGE_CHARS = 500
DIRECTORY_RELEVANCE = 0.9

_DETECTORS = (refresh, streams, scripts, applets, pictures, headings, lookalikes)


class WebcamJudge:
    def __init__(self, profile: TopicConfig) -> None:
        self._profile = profile
        self._gate = Gate(profile)
        self._models = Models(profile)
        self.matcher = self._gate.matcher
        self._text = text.TextDetector(profile.models.get(text.MODEL_NAME))
        self._looks: images.Looks = {}

    def seeing(self, looks: images.Looks) -> Self:
        """The same judge, for the page whose wanted images these are."""
        judge = copy(self)
        judge._looks = looks
        return judge

    def glance(self, document: Document) -> GateResult:
        page = take_apart(document)
        assessment = self._weigh(page)
        counts = assessment.verdict is Verdict.QUEUE
        passes = counts or bool(assessment.wanted_images)
        is_hub = is_directory(page)
        reason, cause = assessment.reason, assessment.url_cause
        if is_hub and not counts:
            cause = UrlCause.LISTING
            reason = f"It is a directory of webcams, whose links are followed. {reason}"
        inherited = max(assessment.score, DIRECTORY_RELEVANCE if is_hub else 0.0)
        near_miss = not passes and total(assessment.signals) >= self._profile.webcam_threshold / 2
        return GateResult(passes, reason, inherited, near_miss, is_hub, cause)

    def assess(self, document: Document) -> Assessment:
        weighed = self._weigh(take_apart(document))
        assessment = self._with_words(weighed, document.title, document.text, gated=True)
        assessment = replace(assessment, place=locate(document) if self._profile.find_places else None)
        # A page with little but a picture and a menu reads as a list of links, so a camera outweighs that doubt.
        if document.not_a_resource and not (document.is_index and (weighed.cameras or weighed.wanted_images)):
            refused = replace(assessment, verdict=Verdict.OFF_TOPIC, reason=document.not_a_resource)
            return replace(refused, aside_cause=None, wanted_images=())
        return assessment

    def reconsider(self, title: str, text: str, signals: Sequence[Signal] = (), *, gated: bool = True) -> Assessment:
        weighed = weigh(signals, self._profile.webcam_threshold)
        return self._with_words(weighed if gated else replace(weighed, verdict=Verdict.QUEUE), title, text, gated=gated)

    def _with_words(self, weighed: Assessment, title: str, words: str, *, gated: bool) -> Assessment:
        found = self._gate.find(title, words)
        opinion = self._models.opinion(title, words, found.relevance)
        assessment = replace(
            weighed,
            score=(weighed.score + opinion.score) / 2 if relevance.NAME in self._profile.models else weighed.score,
            keywords=found.keywords,
            categories=opinion.categories,
            weighty_terms=opinion.weighty_terms,
        )
        if gated and found.excluded:
            return _set_aside(assessment, AsideCause.EXCLUSION_KEYWORD, f"It has {named('exclusion', found.excluded)}.")
        return _set_aside(assessment, opinion.aside_cause, opinion.objection) if opinion.aside_cause else assessment

    def _weigh(self, page: WebcamPage) -> Assessment:
        findings = [finding for detector in _DETECTORS for finding in detector.detect(page)]
        findings += [*self._text.detect(page), *images.detect(self._looks)]
        assessment = weigh((finding.signal for finding in findings), self._profile.webcam_threshold)
        is_in_reach = total(assessment.signals) + images.MOST_POINTS >= self._profile.webcam_threshold
        wanted = _wanted_images(page, findings) if is_in_reach and _has_fired(page, assessment.signals) else ()
        unlike = {
            url for url, seen in self._looks.items() if seen and not could_be_camera(seen[-1].width, seen[-1].height)
        }
        cameras = tuple(camera for camera in _cameras(findings) if camera.url not in unlike)
        return replace(assessment, cameras=cameras, wanted_images=wanted)


def _has_fired(page: WebcamPage, signals: Sequence[Signal]) -> bool:
    """A weak signal, such as a no-cache header, is worth a request only on a page that is little but a picture."""
    points = sum(signal.points for signal in signals if signal.points > 0)
    has_code_signal = any(signal.points > 0 and signal.name != text.NAME for signal in signals)
    return points >= MIN_POINTS_TO_FETCH or (has_code_signal and len(page.wording) <= MAX_BARE_PAGE_CHARS)


def _set_aside(assessment: Assessment, cause: AsideCause, reason: str) -> Assessment:
    """Its images are not worth a request, and a page that is under the threshold stays off topic."""
    if assessment.verdict is Verdict.QUEUE:
        return replace(assessment, verdict=Verdict.ASIDE, aside_cause=cause, reason=reason, wanted_images=())
    return replace(assessment, wanted_images=())


def _cameras(findings: Sequence[Detection]) -> tuple[DetectedCamera, ...]:
    """Each camera once, the surest first. Mere hints are left out where there is better."""
    with_cameras = sorted((finding for finding in findings if finding.cameras), key=lambda finding: -finding.points)
    sure = [finding for finding in with_cameras if finding.points > pictures.HINTED_POINTS]
    cameras: dict[str, DetectedCamera] = {}
    for finding in sure or with_cameras:
        for camera in finding.cameras:
            cameras.setdefault(camera.url, camera)
    # A stream's still, such as pier.jpg beside pier.mjpg, is the same camera.
    streamed = {url.rpartition(".")[0] for url, camera in cameras.items() if camera.kind is CameraKind.MJPEG}
    distinct = (
        c for url, c in cameras.items() if c.kind is not CameraKind.IMAGE or url.rpartition(".")[0] not in streamed
    )
    return tuple(distinct)[:MAX_CAMERAS]


def _wanted_images(page: WebcamPage, findings: Sequence[Detection]) -> tuple[str, ...]:
    if not page.url:
        return ()
    others = (
        camera for picture in pictures.likeliest_first(page) for camera in page.cameras(picture, CameraKind.IMAGE)
    )
    stills = dict.fromkeys(camera.url for camera in (*_cameras(findings), *others) if camera.kind is CameraKind.IMAGE)
    return tuple(stills)[:MAX_WANTED_IMAGES]
