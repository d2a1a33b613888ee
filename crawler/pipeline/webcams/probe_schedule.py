"""What is known of each image or stream, and when it is next looked at."""

import time
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime

from django.db.models import QuerySet
from django.utils import timezone

from canon.cameras import CameraKind
from canon.urls import host_of, text_key
from catalog.db.change_log import announce
from catalog.models import Camera, Resource, Topic
from crawler.frontier.locking import locked
from crawler.judging.webcams import changes
from crawler.judging.webcams.snapshots import ImageSnapshot
from crawler.models import HeldPage, Watch
from crawler.pipeline.webcams.leases import unchanged

MAX_KEPT_LOOKS = 4
MAX_DISCOVERY_TRIES = 3  # after these, only an approved camera is looked at again
FAILURES_TO_OFFLINE = 2
RETRY_SECONDS = 15 * 60
BUSY_SECONDS = 2


@dataclass(frozen=True, slots=True)
class ProbeResult:
    """What a visit came to. With neither a sighting nor a failure, nothing can be told about the camera."""

    sighting: ImageSnapshot | None = None
    reason: str = ""
    failed: bool = False
    may_pass: bool = False  # it is worth trying again soon


def watch(topic: Topic, kinds: Mapping[str, str], referer: str) -> list[Watch]:
    """The watch on each address. New ones are due at once. Call this with the frontier locked."""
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


def postpone(watched: Watch, seconds: float) -> None:
    unchanged(watched).update(due_at=time.time() + seconds, claims=0)


def record(topic: Topic, claimed: Watch, report: ProbeResult) -> None:
    """Store a visit's result, in the watch and its cameras, and have its pages judged again."""
    with locked(topic):
        if not (watched := unchanged(claimed).first()):
            return
        watched.tries, watched.claims, watched.tried_at = watched.tries + 1, 0, timezone.now()
        wait = _note_sighting(watched, report.sighting) if report.sighting else _note_trouble(watched, report)
        watched.due_at = None if wait is None else time.time() + wait
        watched.save()
        # A page in another worker's hands is due again too: that worker has not seen this look.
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


def _note_sighting(watched: Watch, latest: ImageSnapshot) -> float | None:
    looks = [*sightings(watched), latest][-MAX_KEPT_LOOKS:]
    watched.looks = [_stored(look) for look in looks]
    watched.thumbnail, watched.failures = latest.thumbnail, 0
    watched.changed_at = changes.last_change(looks, watched.changed_at)
    watched.state = Camera.State.STALE if changes.is_stale(latest, watched.changed_at) else Camera.State.LIVE
    watched.reason = "The picture has not changed for over a day." if watched.state == Camera.State.STALE else ""
    if watched.kind != CameraKind.IMAGE:
        return None
    if interval := changes.update_interval(looks):
        # Each estimate errs on the long side, and those from checks hours apart most of all.
        watched.interval_seconds = min(filter(None, [watched.interval_seconds, int(interval.total_seconds())]))
    wait = changes.wait_for_another_look(looks) if watched.tries < MAX_DISCOVERY_TRIES else None
    return wait.total_seconds() if wait else None


def _note_trouble(watched: Watch, report: ProbeResult) -> float | None:
    watched.reason = report.reason
    watched.failures += report.failed
    if report.failed and (watched.failures >= FAILURES_TO_OFFLINE or not report.may_pass):
        watched.state = Camera.State.OFFLINE
    elif not report.may_pass:
        watched.state = Camera.State.UNCHECKED
    elif watched.tries < MAX_DISCOVERY_TRIES or report.failed:
        return RETRY_SECONDS
    return None


def _stored(look: ImageSnapshot) -> list[object]:
    modified = look.modified.timestamp() if look.modified else None
    return [look.at.timestamp(), modified, look.width, look.height, look.digest, look.is_drawing]


def _moment(timestamp: float) -> datetime:
    return datetime.fromtimestamp(timestamp, UTC)
