"""The judge of topics that collect webcams."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from typing import Self

from canon.cameras import MAX_CAMERAS, CameraKind, series_of
from canon.url_causes import UrlCause
from crawler.judging.assessment import (
    AsideCause,
    Assessment,
    DetectedCamera,
    GateResult,
    Judge,
    Signal,
    TopicConfig,
    Verdict,
)
from crawler.judging.gate import Gate, named
from crawler.judging.learned import relevance
from crawler.judging.places import locate
from crawler.judging.predict import Models
from crawler.judging.webcams.detection import Detection
from crawler.judging.webcams.detectors import (
    applets,
    headings,
    images,
    loads,
    lookalikes,
    pictures,
    refresh,
    scripts,
    streams,
    text,
)
from crawler.judging.webcams.directories import is_directory
from crawler.judging.webcams.last_word import confirmed, objection
from crawler.judging.webcams.page import WebcamPage, take_apart
from crawler.judging.webcams.refresh_interval import refresh_seconds
from crawler.judging.webcams.verdict import total, weigh
from crawler.reading.document import Document

MAX_WANTED_IMAGES = 4  # of a page that is not queued yet
MIN_POINTS_TO_FETCH = 10
MAX_BARE_PAGE_CHARS = 500
DIRECTORY_RELEVANCE = 0.9

_DETECTORS = (refresh, streams, scripts, loads, applets, pictures, headings, lookalikes)


class WebcamJudge:
    def __init__(self, profile: TopicConfig) -> None:
        self._profile = profile
        self._gate = Gate(profile)
        self._models = Models(profile)
        self.matcher = self._gate.matcher
        self._text = text.TextDetector(profile.models.get(text.MODEL_NAME))
        self._looks: images.Looks | None = None

    def seeing(self, looks: images.Looks) -> Self:
        """The same judge, for the page whose wanted images these are. It waits for those that have not been tried."""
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
        # Its links need not wait for its pictures.
        by_markup = weigh(
            (each for each in assessment.signals if each.name != images.STILL), self._profile.webcam_threshold
        )
        inherited = max(by_markup.score, DIRECTORY_RELEVANCE if is_hub else 0.0)
        near_miss = not passes and total(assessment.signals) >= self._profile.webcam_threshold / 2
        return GateResult(passes, reason, inherited, near_miss, is_hub, cause)

    def assess(self, document: Document) -> Assessment:
        weighed = self.weigh_page(document)
        assessment = self._with_words(weighed, document.title, document.text, gated=True)
        assessment = replace(assessment, place=locate(document) if self._profile.find_places else None)
        # A page with little but a picture and a menu reads as a list of links, so a camera outweighs that doubt.
        may_show_one = weighed.cameras or weighed.wanted_images or weighed.verdict is Verdict.QUEUE
        if document.not_a_resource and not (document.is_index and may_show_one):
            refused = replace(assessment, verdict=Verdict.OFF_TOPIC, reason=document.not_a_resource)
            return replace(refused, aside_cause=None, wanted_images=())
        return assessment

    def weigh_page(self, document: Document) -> Assessment:
        """Only its signals, cameras and wanted images, for which a skimmed page will do."""
        return self._weigh(take_apart(document))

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
        threshold, looks = self._profile.webcam_threshold, self._looks or {}
        findings = [finding for detector in _DETECTORS for finding in detector.detect(page)]
        # A club's or a weather station's words are mostly about other things.
        is_sure = any(finding.points >= pictures.SURE_POINTS for finding in findings)
        findings += [finding for finding in self._text.detect(page) if finding.points > 0 or not is_sure]
        by_markup, named = weigh((finding.signal for finding in findings), threshold), _cameras(page, findings)
        is_in_reach = total(by_markup.signals) + images.MOST_POINTS >= threshold
        is_worth_a_look = page.url and is_in_reach and _has_fired(page, by_markup.signals)
        wanted = _wanted_images(page, named, by_markup.verdict) if is_worth_a_look else ()
        seen = list(images.detect(looks))
        cameras = _distinct([*confirmed(named, findings + seen, looks), *(seen[0].cameras if seen else ())])
        findings += seen
        if self._looks is not None:
            findings += list(objection(page, findings, wanted, looks))
        assessment = weigh((finding.signal for finding in findings), threshold)
        seconds = refresh_seconds(page) if any(camera.kind is CameraKind.IMAGE for camera in cameras) else None
        return replace(assessment, cameras=cameras, wanted_images=wanted, refresh_seconds=seconds)


def before_any_look(judge: Judge) -> Judge:
    """For a crawl, in which a doubtful page waits until its pictures have been looked at."""
    return judge.seeing({}) if isinstance(judge, WebcamJudge) else judge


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


def _cameras(page: WebcamPage, findings: Sequence[Detection]) -> tuple[DetectedCamera, ...]:
    """The surest first. Mere hints, and the cameras in the site's margin, are left out where there is better."""
    with_cameras = sorted((finding for finding in findings if finding.cameras), key=lambda finding: -finding.points)
    sure = [finding for finding in with_cameras if finding.points > pictures.HINTED_POINTS]
    cameras = _distinct([camera for finding in sure or with_cameras for camera in finding.cameras])
    in_margin = page.only_in_margin
    return tuple(camera for camera in cameras if camera.url not in in_margin) or cameras


def _distinct(cameras: Sequence[DetectedCamera]) -> tuple[DetectedCamera, ...]:
    """Of a camera's dated pictures, the latest stands for it."""
    by_series: dict[str, DetectedCamera] = {}
    for camera in cameras:
        first = by_series.setdefault(series := series_of(camera.url), camera)
        by_series[series] = replace(first, url=max(first.url, camera.url), label=first.label or camera.label)
    # A stream's still, such as pier.jpg beside pier.mjpg, is the same camera.
    streamed = {url.rpartition(".")[0] for url, camera in by_series.items() if camera.kind is CameraKind.MJPEG}
    distinct = (
        c for url, c in by_series.items() if c.kind is not CameraKind.IMAGE or url.rpartition(".")[0] not in streamed
    )
    return tuple(distinct)[:MAX_CAMERAS]


def _wanted_images(page: WebcamPage, named: Sequence[DetectedCamera], by_markup: Verdict) -> tuple[str, ...]:
    """Every camera of a page that its markup would queue, so that a still photograph among them is found out."""
    own = [camera for camera in named if camera.kind is CameraKind.IMAGE]
    shown = (each for picture in pictures.likeliest_first(page) for each in page.cameras(picture, CameraKind.IMAGE))
    in_margin = page.only_in_margin if named else set()
    most = max(MAX_WANTED_IMAGES, len(own) if by_markup is Verdict.QUEUE else 0)
    return tuple(camera.url for camera in _distinct([*own, *(c for c in shown if c.url not in in_margin)]))[:most]
