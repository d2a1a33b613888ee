"""What is known of each image or stream, and when it is next probed."""

import time
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime

from django.db.models import QuerySet
from django.utils import timezone

from canon.cameras import CameraKind, is_dated, is_renumbered
from canon.urls import host_of, text_key
from catalog.db.change_log import announce
from catalog.models import Camera, Resource, Topic
from crawler.frontier.leased_queue import release, unchanged
from crawler.frontier.locking import locked
from crawler.judging.assessment import DetectedCamera
from crawler.judging.webcams import changes
from crawler.judging.webcams.snapshots import ImageSnapshot
from crawler.models import HeldPage, Watch

MAX_SNAPSHOTS = 4
MAX_DISCOVERY_TRIES = 5  # after these, only an approved camera is probed again
MAX_TRIES_IN_TROUBLE = 3
FAILURES_TO_OFFLINE = 2
RETRY_SECONDS = 15 * 60
BUSY_SECONDS = 2

NOT_SEEN_TO_CHANGE = "It answers, but has not been seen to change yet."
UNCHANGED = "The picture has not changed for over a day."


@dataclass(frozen=True, slots=True)
class ProbeResult:
    """With neither a snapshot nor a failure, nothing can be told about the camera."""

    sighting: ImageSnapshot | None = None
    reason: str = ""
    failed: bool = False
    may_pass: bool = False  # it is worth trying again soon
    is_closed: bool = False  # the server refused it, as it does when a token has run out
    moved_to: DetectedCamera | None = None  # what was probed in the end, if the page now shows that instead


def watch(topic: Topic, kinds: Mapping[str, str], referer: str) -> list[Watch]:
    """The row for each address. New ones are due at once. Call this with the frontier locked."""
    now = time.time()
    new = [
        Watch(topic=topic, url=url, key=text_key(url), host=host_of(url), kind=kind, referer=referer, due_at=now)
        for url, kind in kinds.items()
    ]
    Watch.objects.bulk_create(new, ignore_conflicts=True)
    return list(Watch.objects.filter(topic=topic, key__in=[each.key for each in new]).defer("thumbnail"))


def sightings(watched: Watch) -> list[ImageSnapshot]:
    return [
        ImageSnapshot(_moment(at), _moment(modified) if modified is not None else None, *rest)
        for at, modified, *rest in watched.looks
    ]


def has_stopped(watched: Watch, report: ProbeResult) -> bool:
    """Whether a probe found it gone, or as it was. Two quick looks at a slow camera are no sign of that."""
    if not (latest := report.sighting):
        return report.failed or report.is_closed
    looks = sightings(watched)
    is_early = len(looks) < changes.LOOKS_TO_PROVE_STILL - 1 and not is_dated(watched.url)
    is_same = bool(looks) and looks[-1].digest == latest.digest
    return is_same and not (is_early and latest.at - looks[-1].at < changes.LONGEST_WAIT)


def postpone(watched: Watch, seconds: float) -> None:
    release(watched, time.time() + seconds)


def record(topic: Topic, claimed: Watch, report: ProbeResult) -> None:
    """Store a probe's result, in its row and its cameras, and have its pages judged again."""
    with locked(topic):
        if not (watched := unchanged(claimed).first()):
            return
        watched.tries, watched.tried_at = watched.tries + 1, timezone.now()
        watched.lease = watched.claims = 0
        if report.moved_to:
            _move(watched, report.moved_to)
        wait = _note_snapshot(watched, report.sighting) if report.sighting else _note_trouble(watched, report)
        watched.due_at = None if wait is None else time.time() + wait
        watched.save()
        # A page in another worker's hands is due again too: that worker has not seen this result.
        HeldPage.objects.filter(watches=watched).update(due_at=time.time())
        show(watched, Camera.objects.filter(key=watched.key, resource__topic=topic))


def show(watched: Watch, cameras: QuerySet[Camera]) -> None:
    """Copy what is known to cameras in the catalogue. Call this in a transaction."""
    rows = list(cameras.values_list("pk", "state", "resource", "resource__status"))
    if not (rows and watched.tried_at):
        return
    known = {name: getattr(watched, name) for name in ("state", "changed_at", "interval_seconds")}
    fields = {name: value for name, value in known.items() if value} | {"reason": watched.reason}
    if watched.thumbnail:
        fields |= {"thumbnail": watched.thumbnail, "pictured_at": sightings(watched)[-1].at}
    Camera.objects.filter(pk__in=[row[0] for row in rows]).update(checked_at=watched.tried_at, **fields)
    announce(
        [pk for _, state, pk, status in rows if status == Resource.Status.APPROVED and watched.state not in ("", state)]
    )


def _move(watched: Watch, successor: DetectedCamera) -> None:
    """Give it and its cameras the new address. Its looks go on only if that is the same picture under a new name."""
    key = text_key(successor.url)
    for twin in Watch.objects.filter(topic=watched.topic_id, key=key):
        watched.pages.add(*twin.pages.values_list("pk", flat=True))
        twin.delete()
    cameras = Camera.objects.filter(key=watched.key, resource__topic=watched.topic_id)
    announce(list(cameras.filter(resource__status=Resource.Status.APPROVED).values_list("resource", flat=True)))
    cameras.filter(resource__in=list(Camera.objects.filter(key=key).values_list("resource", flat=True))).delete()
    cameras.update(url=successor.url, key=key, kind=successor.kind)
    if not is_renumbered(watched.url, successor.url):
        watched.looks, watched.thumbnail, watched.tries = [], b"", 1
        watched.changed_at = watched.interval_seconds = None
    watched.url, watched.key, watched.host, watched.kind = successor.url, key, host_of(successor.url), successor.kind


def _note_snapshot(watched: Watch, latest: ImageSnapshot) -> float | None:
    snapshots = [*sightings(watched), latest][-MAX_SNAPSHOTS:]
    watched.looks = [_stored(snapshot) for snapshot in snapshots]
    watched.thumbnail, watched.failures = latest.thumbnail, 0
    watched.changed_at = changes.last_change(snapshots, watched.changed_at)
    watched.state, watched.reason = _state(watched.state, snapshots, watched.changed_at)
    if watched.kind != CameraKind.IMAGE:  # a stream that runs differs within seconds
        return changes.SHORTEST_WAIT.total_seconds() if len(snapshots) == 1 else None
    if interval := changes.update_interval(snapshots):
        # Each estimate errs on the long side, and those from checks hours apart most of all.
        watched.interval_seconds = min(filter(None, [watched.interval_seconds, int(interval.total_seconds())]))
    wait = changes.wait_for_another_look(snapshots) if watched.tries < MAX_DISCOVERY_TRIES else None
    return wait.total_seconds() if wait else None


def _state(before: str, snapshots: list[ImageSnapshot], changed_at: datetime) -> tuple[str, str]:
    """With its reason. A fresh date is not enough for Live, since any photograph has one on its first day."""
    if changes.is_stale(snapshots[-1], changed_at):
        return Camera.State.STALE, UNCHANGED
    if (before == Camera.State.LIVE and len(snapshots) > 1) or changes.has_just_changed(snapshots):
        return Camera.State.LIVE, ""
    return Camera.State.UNCHECKED, NOT_SEEN_TO_CHANGE


def _note_trouble(watched: Watch, report: ProbeResult) -> float | None:
    watched.reason = report.reason
    watched.failures += report.failed
    if report.failed and (watched.failures >= FAILURES_TO_OFFLINE or not report.may_pass):
        watched.state = Camera.State.OFFLINE
    elif not report.may_pass:
        watched.state = Camera.State.UNCHECKED
    elif watched.tries < MAX_TRIES_IN_TROUBLE or report.failed:
        return RETRY_SECONDS
    return None


def _stored(snapshot: ImageSnapshot) -> list[object]:
    modified = snapshot.modified.timestamp() if snapshot.modified else None
    return [snapshot.at.timestamp(), modified, snapshot.width, snapshot.height, snapshot.digest, snapshot.is_drawing]


def _moment(timestamp: float) -> datetime:
    return datetime.fromtimestamp(timestamp, UTC)
