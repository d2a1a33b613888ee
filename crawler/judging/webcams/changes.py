"""What a run of looks at one image says: whether it changes, how often, and whether it still does."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from itertools import pairwise

from crawler.judging.webcams.snapshots import ImageSnapshot

RECENT = timedelta(days=1)
SHORTEST_WAIT, LONGEST_WAIT = timedelta(seconds=15), timedelta(hours=1)
SHORTEST_THIRD_WAIT = timedelta(minutes=20)
LAST_WAIT = timedelta(hours=6)  # for a camera that updates only a few times a day, or not at night
LOOKS_TO_PROVE_STILL = 3


def update_interval(looks: Sequence[ImageSnapshot]) -> timedelta | None:
    """About how often an image is replaced, or None if it was not seen to change. It errs on the long side."""
    intervals = [_interval(first, second) for first, second in pairwise(looks) if _changed(first, second)]
    return max(min(intervals), timedelta(seconds=1)) if intervals else None


def is_still(looks: Sequence[ImageSnapshot]) -> bool:
    """Whether an image has proved to be no camera's: a banner or drawing, an old photograph, or one that stays."""
    if not all(look.is_like_a_camera for look in looks):
        return True
    return not update_interval(looks) and (looks[-1].age > RECENT or len(looks) >= LOOKS_TO_PROVE_STILL)


def has_just_changed(looks: Sequence[ImageSnapshot]) -> bool:
    return len(looks) > 1 and _changed(looks[-2], looks[-1])


def wait_for_another_look(looks: Sequence[ImageSnapshot]) -> timedelta | None:
    """How long to leave an image, or None if another look would tell no more."""
    latest = looks[-1]
    if not latest.is_like_a_camera or latest.age > RECENT or update_interval(looks):
        return None
    if len(looks) >= LOOKS_TO_PROVE_STILL:
        return LONGEST_WAIT if len(looks) == LOOKS_TO_PROVE_STILL else LAST_WAIT
    # A look falls on average half way between two updates.
    return min(LONGEST_WAIT, max(SHORTEST_WAIT if len(looks) == 1 else SHORTEST_THIRD_WAIT, 2 * latest.age))


def last_change(looks: Sequence[ImageSnapshot], known: datetime | None) -> datetime:
    """A broken camera's last frame is often uploaded again and again, so the same pixels outweigh a new date."""
    latest = looks[-1]
    if known is None or len(looks) == 1:
        return latest.at - latest.age
    if looks[-2].digest == latest.digest:
        return known
    return max(latest.at - latest.age, looks[-2].at)


def is_stale(latest: ImageSnapshot, changed_at: datetime) -> bool:
    return latest.at - changed_at > RECENT


def _changed(first: ImageSnapshot, second: ImageSnapshot) -> bool:
    """An image that changes its size is a rotation of different pictures."""
    return first.digest != second.digest and (first.width, first.height) == (second.width, second.height)


def _interval(first: ImageSnapshot, second: ImageSnapshot) -> timedelta:
    if first.modified and second.modified and second.modified > first.modified:
        return second.modified - first.modified
    return second.at - first.at
