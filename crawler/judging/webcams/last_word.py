"""Lets a page's pictures have the last word: on which of them are cameras, and on the points that they earned."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from canon.cameras import CameraKind, series_of
from crawler.judging.assessment import DetectedCamera
from crawler.judging.webcams.changes import is_still, update_interval
from crawler.judging.webcams.detection import Detection
from crawler.judging.webcams.detectors import headings, images, lookalikes, pictures, refresh, scripts, streams, text
from crawler.judging.webcams.page import WebcamPage
from crawler.judging.webcams.patterns import found
from crawler.judging.webcams.verdict import strongest

MAX_BARE_CHARS = 300

_NOT_OF_PICTURES = (streams.NAME, headings.NAME, text.NAME)


def confirmed(
    cameras: Sequence[DetectedCamera], findings: Sequence[Detection], looks: images.Looks
) -> Iterator[DetectedCamera]:
    """Less those that proved still. Beside one that changed, an image must change too, unless its markup is sure."""
    latest = {series_of(url): url for url in looks}
    has_changed = any(finding.name == images.CHANGED for finding in findings)
    sure = _surely_named(findings)
    for camera in cameras:
        url = latest.get(series_of(camera.url), camera.url)
        seen = looks.get(url)
        if not seen or (not is_still(seen) and (update_interval(seen) or not has_changed or camera.url in sure)):
            yield replace(camera, url=url)


def objection(
    page: WebcamPage, findings: Sequence[Detection], wanted: Sequence[str], looks: images.Looks
) -> Iterator[Detection]:
    """Takes back what pictures earned: for good if they proved still, and on a doubtful page until one changes."""
    earned = sum(
        signal.points
        for signal in strongest(finding.signal for finding in findings)
        if signal.points > 0 and signal.name not in _NOT_OF_PICTURES
    )
    if not (earned and wanted) or any(finding.name == images.CHANGED for finding in findings):
        return
    by_series = {series_of(url): seen for url, seen in looks.items()}
    named = {camera.url for finding in findings for camera in finding.cameras}
    judged = {url: by_series.get(series_of(url)) for url in [url for url in wanted if url in named] or wanted}
    stills = [images.why_still(url, seen) for url, seen in judged.items() if seen and is_still(seen)]
    is_awaited = any(seen is None or (seen and not is_still(seen)) for seen in judged.values())
    if len(stills) == len(judged):
        yield Detection(images.STILL, -earned, stills[0])
    elif is_awaited and not _is_plainly_a_camera_page(page, findings):
        yield Detection(images.STILL, -earned, "No image has been seen to change yet. A crawl looks again.")


def _surely_named(findings: Sequence[Detection]) -> set[str]:
    sure = (finding for finding in findings if finding.points >= pictures.SURE_POINTS)
    return {camera.url for finding in sure for camera in finding.cameras}


def _is_plainly_a_camera_page(page: WebcamPage, findings: Sequence[Detection]) -> bool:
    """Such a page need not wait for its picture to change, which may take an hour."""
    doubts = (finding.points for finding in findings if finding.name == lookalikes.SHOP_OR_ARTICLE)
    if lookalikes.is_headline(page.title) or min(doubts, default=0) <= lookalikes.POSSIBLE_POINTS:
        return False
    by_markup = [finding for finding in findings if finding.name not in (scripts.RELOADED, streams.NAME)]
    if _surely_named(by_markup):
        return True
    stills = {camera.url for finding in findings for camera in finding.cameras if camera.kind is CameraKind.IMAGE}
    is_bare = len(page.text) <= MAX_BARE_CHARS and len(stills) == 1 and not found("many_cameras", page.title)
    reloads = any(finding.name in (scripts.RELOADED, refresh.NAME) for finding in findings)
    return headings.names_a_camera(page.name) and bool(is_bare or reloads or found("updating", page.text))
