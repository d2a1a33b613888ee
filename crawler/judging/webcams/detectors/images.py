"""Images that have been fetched: their shape, their age, and whether they change."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import timedelta

from canon.cameras import CameraKind
from crawler.judging.assessment import DetectedCamera
from crawler.judging.webcams.changes import RECENT, update_interval
from crawler.judging.webcams.detection import Detection
from crawler.judging.webcams.snapshots import ImageSnapshot

SHAPE_POINTS = 4
RECENT_POINTS = 10
CHANGED_POINTS = 16
MOST_POINTS = SHAPE_POINTS + RECENT_POINTS + CHANGED_POINTS

Looks = Mapping[str, Sequence[ImageSnapshot]]
"""The looks at each image, by its address, the earliest first."""


def detect(looks: Looks) -> Iterator[Detection]:
    """The best image gives the signals, so that two middling ones do not add up. All that are as good are cameras."""
    findings = {url: list(_findings(url, seen)) for url, seen in looks.items() if seen}
    points = {url: sum(finding.points for finding in found) for url, found in findings.items()}
    best = max(points, key=points.__getitem__, default="")
    if not best:
        return
    # Beside an image that was seen to change, one that is merely new is only the page's latest photograph.
    least = min(max(points[best], SHAPE_POINTS + RECENT_POINTS), SHAPE_POINTS + CHANGED_POINTS)
    cameras = tuple(DetectedCamera(url, CameraKind.IMAGE) for url in points if points[url] >= least)
    for finding in findings[best]:
        yield replace(finding, cameras=cameras)


def _findings(url: str, looks: Sequence[ImageSnapshot]) -> Iterator[Detection]:
    """A banner, badge or drawing gives none, and nor does an old photograph."""
    last, interval = looks[-1], update_interval(looks)
    if not all(look.is_like_a_camera for look in looks) or (last.age > RECENT and not interval):
        return
    yield Detection("image shape", SHAPE_POINTS, f"An image is {last.width} by {last.height} pixels: {url}")
    if last.modified and last.age <= RECENT:
        yield Detection("recent image", RECENT_POINTS, f"The image was {_span(last.age)} old.")
    if interval:
        evidence = f"The image changed between looks, and updates at least every {_span(interval)}."
        yield Detection("changed image", CHANGED_POINTS, evidence)


def _span(time: timedelta) -> str:
    seconds = time.total_seconds()
    if seconds < 120:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} minutes" if seconds < 7_200 else f"{seconds / 3_600:.0f} hours"
