"""What looks at an image say: whether it is a camera's, how often it updates, and whether it still does."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import timedelta
from enum import StrEnum
from itertools import pairwise
from statistics import median

from canon.cameras import CameraKind
from crawler.judging.assessment import Assessment, Camera, Signal, Verdict
from crawler.judging.webcams.shapes import could_be_camera
from crawler.judging.webcams.sightings import Sighting
from crawler.judging.webcams.verdict import total, weigh

SHAPE_POINTS = 4
RECENT_POINTS = 10
CHANGED_POINTS = 16
MOST_POINTS = SHAPE_POINTS + RECENT_POINTS + CHANGED_POINTS

RECENT = timedelta(days=1)
SHORTEST_WAIT, LONGEST_WAIT = timedelta(minutes=1), timedelta(hours=1)


class Liveness(StrEnum):
    LIVE = "live"
    STALE = "stale"
    OFFLINE = "offline"


def image_signals(looks: Sequence[Sighting]) -> tuple[Signal, ...]:
    """The signals from the looks at one image, the earliest first. A banner, badge or drawing gives none."""
    if not looks or not all(map(_is_like_a_camera, looks)):
        return ()
    last = looks[-1]
    signals = [Signal("image shape", SHAPE_POINTS, f"The image is {last.width} by {last.height} pixels.")]
    if last.modified and last.at - last.modified <= RECENT:
        signals.append(Signal("recent image", RECENT_POINTS, f"The image was {_span(last.at - last.modified)} old."))
    if interval := update_interval(looks):
        evidence = f"The image changed between looks, and updates about every {_span(interval)}."
        signals.append(Signal("changed image", CHANGED_POINTS, evidence))
    return tuple(signals)


def update_interval(looks: Sequence[Sighting]) -> timedelta | None:
    """About how often an image is replaced, or None if it was not seen to change. It errs on the long side."""
    changes = [_interval(first, second).total_seconds() for first, second in pairwise(looks) if _changed(first, second)]
    return timedelta(seconds=max(1, round(median(changes)))) if changes else None


def wait_for_second_look(first: Sighting) -> timedelta | None:
    """How long to leave an image before looking again, or None if a second look would show nothing."""
    age = first.at - first.modified if first.modified else timedelta()
    if not _is_like_a_camera(first) or age > RECENT:
        return None
    # A look falls on average half way between two updates.
    return min(LONGEST_WAIT, max(SHORTEST_WAIT, 2 * age))


def liveness(latest: Sighting | None, earlier: Sighting | None = None) -> Liveness:
    """`latest` is None if the check failed. `earlier` is the look at which the image was last seen to change."""
    if latest is None:
        return Liveness.OFFLINE
    if earlier and earlier.digest != latest.digest and latest.at - earlier.at <= RECENT:
        return Liveness.LIVE
    # A broken camera's last frame is often uploaded again and again, so the same pixels outweigh a new date.
    is_frozen = earlier is not None and earlier.digest == latest.digest and latest.at - earlier.at > RECENT
    is_old = latest.modified is not None and latest.at - latest.modified > RECENT
    return Liveness.STALE if is_frozen or is_old else Liveness.LIVE


def with_images(assessment: Assessment, looks: Mapping[str, Sequence[Sighting]], threshold: int) -> Assessment:
    """The assessment once its images have been seen, by address. The best one counts, and all live ones are cameras."""
    signals = {url: image_signals(seen) for url, seen in looks.items()}
    best = max(signals.values(), key=total, default=())
    if not best:
        return assessment
    known = {camera.url for camera in assessment.cameras}
    # Where an image was seen to change, one that is merely new is only the latest photograph on the page.
    least = (
        CHANGED_POINTS + SHAPE_POINTS if total(best) > RECENT_POINTS + SHAPE_POINTS else max(total(best), RECENT_POINTS)
    )
    found = [Camera(url, CameraKind.IMAGE) for url in signals if url not in known and total(signals[url]) >= least]
    weighed = weigh((*assessment.signals, *best), threshold)
    assessment = replace(assessment, signals=weighed.signals, cameras=(*assessment.cameras, *found))
    if assessment.verdict is Verdict.OFF_TOPIC:
        return replace(assessment, verdict=weighed.verdict, reason=weighed.reason, score=weighed.score)
    return replace(assessment, reason=weighed.reason) if assessment.verdict is Verdict.QUEUE else assessment


def _is_like_a_camera(look: Sighting) -> bool:
    return could_be_camera(look.width, look.height) and not look.is_drawing


def _changed(first: Sighting, second: Sighting) -> bool:
    """An image that changes its size is a rotation of different pictures."""
    return first.digest != second.digest and (first.width, first.height) == (second.width, second.height)


def _interval(first: Sighting, second: Sighting) -> timedelta:
    if first.modified and second.modified and second.modified > first.modified:
        return second.modified - first.modified
    return second.at - first.at


def _span(time: timedelta) -> str:
    seconds = time.total_seconds()
    if seconds < 120:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} minutes" if seconds < 7_200 else f"{seconds / 3_600:.0f} hours"
