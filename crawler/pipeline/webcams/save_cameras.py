"""Gives a resource the cameras that its page shows, less and plus what a person has changed."""

from canon.cameras import MAX_CAMERAS, CameraKind, series_of
from canon.urls import text_key
from catalog.camera_edits import CameraEntry, edited
from catalog.db.change_log import announce
from catalog.models import Camera, Resource, Topic
from catalog.models.camera import MAX_LABEL_CHARS
from crawler.judging.webcams.changes import is_still
from crawler.models import Watch
from crawler.pipeline.results import Find
from crawler.pipeline.webcams import probe_schedule

WATCHED_KINDS = (CameraKind.IMAGE, CameraKind.MJPEG, CameraKind.HLS)  # those that can be seen to change


def attach_cameras(topic: Topic, resource: Resource, find: Find) -> None:
    """Call this with the frontier locked. Only the resource's own page, and not a copy, can take a camera away."""
    if not find.assessment.cameras:
        return
    looked_at = Watch.objects.filter(topic=topic, key__in=map(text_key, find.assessment.wanted_images))
    stills = {each.url for each in looked_at.defer("thumbnail") if _has_proved_still(each)}
    shown = [
        CameraEntry(camera.url, camera.kind, camera.label[:MAX_LABEL_CHARS])
        for camera in find.assessment.cameras
        if camera.url not in stills
    ]
    found = {entry.series: entry for entry in edited(shown, resource.camera_edits)}
    known = {series_of(camera.url): camera for camera in Camera.objects.filter(resource=resource)}
    gone = [camera for series, camera in known.items() if series not in found]
    gone = _dropped(gone, resource, find) if gone and shown and find.document.url == resource.url else []
    Camera.objects.filter(pk__in=[camera.pk for camera in gone]).delete()
    room = max(0, MAX_CAMERAS - len(known) + len(gone))
    new = [entry.camera_of(resource) for series, entry in found.items() if series not in known][:room]
    Camera.objects.bulk_create(new)
    if find.document.url == resource.url:
        resource.cameras.filter(kind=CameraKind.IMAGE).update(refresh_seconds=find.assessment.refresh_seconds)
    if new and not resource.aside and resource.status != Resource.Status.REJECTED:
        watch_cameras(topic, resource, new, find.document.url)
    if (new or gone) and resource.status == Resource.Status.APPROVED:
        announce([resource.pk])


def watch_cameras(topic: Topic, resource: Resource, cameras: list[Camera], page: str) -> None:
    """Have them probed, or give them what earlier probes showed. Call this with the frontier locked."""
    kinds = {camera.url: camera.kind for camera in cameras if camera.kind in WATCHED_KINDS}
    for target in probe_schedule.watch(topic, kinds, page) if kinds else ():
        if target.tried_at:
            probe_schedule.show(target, Camera.objects.filter(resource=resource, key=target.key))


def _has_proved_still(watched: Watch) -> bool:
    looks = probe_schedule.sightings(watched)
    return bool(looks) and not watched.interval_seconds and is_still(looks)


def _dropped(missing: list[Camera], resource: Resource, find: Find) -> list[Camera]:
    """One that is still on the page stays if it once changed, or was approved. A merged copy's never were on it."""
    lent = Camera.objects.filter(resource__merged_into=resource).values_list("url", flat=True)
    kept = set(map(series_of, lent))
    on_page = set(map(series_of, find.assessment.wanted_images))
    is_approved = resource.status == Resource.Status.APPROVED
    kept |= on_page & {series_of(camera.url) for camera in missing if is_approved or camera.interval_seconds}
    return [camera for camera in missing if series_of(camera.url) not in kept]
