"""Images that have been fetched: their shape, their age, and whether they change."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import timedelta

from canon.cameras import CameraKind
from crawler.judging.assessment import DetectedCamera
from crawler.judging.webcams.changes import RECENT, is_still, update_interval
from crawler.judging.webcams.detection import Detection
from crawler.judging.webcams.snapshots import ImageSnapshot

SHAPE, RECENT_IMAGE, CHANGED, STILL = "image shape", "recent image", "changed image", "still image"
SHAPE_POINTS = 4
RECENT_POINTS = 10
CHANGED_POINTS = 16
MOST_POINTS = SHAPE_POINTS + RECENT_POINTS + CHANGED_POINTS

Looks = Mapping[str, Sequence[ImageSnapshot]]
"""The looks at each image, by its address, the earliest first. There are none of an image that could not be fetched."""


def detect(looks: Looks) -> Iterator[Detection]:
    """The best image gives the signals, so that two middling ones do not add up. Each that changed is a camera."""
    findings = {url: list(_findings(url, seen)) for url, seen in looks.items() if seen and not is_still(seen)}
    cameras = tuple(DetectedCamera(url, CameraKind.IMAGE) for url in findings if update_interval(looks[url]))
    for finding in max(findings.values(), key=lambda found: sum(each.points for each in found), default=()):
        yield replace(finding, cameras=cameras)


def why_still(url: str, looks: Sequence[ImageSnapshot]) -> str:
    last = looks[-1]
    if not last.is_like_a_camera:
        return f"The image is a banner, a badge or a drawing: {url}"
    if last.age > RECENT:
        return f"The image is {_span(last.age)} old: {url}"
    return f"The image did not change in {len(looks)} looks over {_span(last.at - looks[0].at)}: {url}"


def _findings(url: str, looks: Sequence[ImageSnapshot]) -> Iterator[Detection]:
    last, interval = looks[-1], update_interval(looks)
    yield Detection(SHAPE, SHAPE_POINTS, f"An image is {last.width} by {last.height} pixels: {url}")
    if last.modified and last.age <= RECENT:
        yield Detection(RECENT_IMAGE, RECENT_POINTS, f"The image was {_span(last.age)} old.")
    if interval:
        evidence = f"The image changed between looks, and updates at least every {_span(interval)}."
        yield Detection(CHANGED, CHANGED_POINTS, evidence)


def _span(time: timedelta) -> str:
    seconds = time.total_seconds()
    if seconds < 120:
        return f"{seconds:.0f} s"
    if seconds < 7_200:
        return f"{seconds / 60:.0f} minutes"
    return f"{seconds / 3_600:.0f} hours" if time.days < 2 else f"{time.days:,} days"
