"""Gives a resource the cameras that its page shows."""

from canon.cameras import CameraKind
from canon.urls import text_key
from catalog.db.change_log import announce
from catalog.models import Camera, Resource, Topic
from catalog.models.camera import MAX_LABEL_CHARS
from crawler.judging.webcams.detectors import headings
from crawler.pipeline.results import Find
from crawler.pipeline.webcams import probe_schedule

PICTURED_KINDS = (CameraKind.IMAGE, CameraKind.MJPEG)
MAX_CANDIDATES = 5


def attach_cameras(topic: Topic, resource: Resource, find: Find) -> None:
    """Call this with the frontier locked. Only the resource's own page, and not a copy, can take a camera away."""
    found = {text_key(camera.url): camera for camera in find.assessment.cameras}
    if not found:
        return
    cameras = Camera.objects.filter(resource=resource)
    known = set(cameras.values_list("key", flat=True))
    gone = known - found.keys() if find.document.url == resource.url else set()
    if gone:  # those of a merged copy were never on this page
        gone -= set(Camera.objects.filter(resource__merged_into=resource).values_list("key", flat=True))
        cameras.filter(key__in=gone).delete()
    new = [
        Camera(resource=resource, key=key, url=camera.url, kind=camera.kind, label=camera.label[:MAX_LABEL_CHARS])
        for key, camera in found.items()
        if key not in known
    ]
    Camera.objects.bulk_create(new)
    pictured = {camera.url: camera.kind for camera in new if camera.kind in PICTURED_KINDS}
    if pictured and not resource.aside and resource.status != Resource.Status.REJECTED:
        for target in probe_schedule.watch(topic, pictured, find.document.url):
            if target.tried_at:
                probe_schedule.show(target, cameras.filter(key=target.key))
    if (new or gone) and resource.status == Resource.Status.APPROVED:
        announce([resource.pk])


def showing_the_same(topic: Topic, find: Find) -> int | None:
    """The id of the resource that a page only repeats, as when a site has its camera in the margin of every page."""
    keys = [text_key(camera.url) for camera in find.assessment.cameras]
    if not keys:
        return None
    is_in_passing = all(signal.name != headings.NAME for signal in find.assessment.signals)
    sharing = Resource.objects.filter(topic=topic, merged_into=None, cameras__key=keys[0]).order_by("pk")
    for other in sharing[:MAX_CANDIDATES]:
        is_same_page = other.title == find.document.title
        is_welcome = is_in_passing and other.status != Resource.Status.REJECTED and not other.aside
        if (is_same_page or is_welcome) and other.cameras.filter(key__in=keys).count() == len(keys):
            return other.pk
    return None
