"""The rows of the moderators' camera editor."""

import json
from dataclasses import asdict, dataclass

from django import template
from django.forms import BaseForm

from canon.cameras import CameraKind, series_of
from catalog.camera_edits import CameraEntry, as_found
from catalog.models import Camera, Resource

KIND_NAMES = {
    CameraKind.IMAGE: "A picture",
    CameraKind.MJPEG: "An MJPEG stream",
    CameraKind.HLS: "An HLS stream",
    CameraKind.PLAYER: "A player, such as YouTube's",
    CameraKind.STREAM: "Another stream",
}

register = template.Library()


@dataclass(frozen=True, slots=True)
class CameraRow:
    entry: CameraEntry  # as the person last left it
    was: str  # as the crawler found it, in JSON
    camera: Camera | None  # if it is stored under that address
    is_removed: bool = False


@register.simple_tag
def camera_kinds() -> list[tuple[CameraKind, str]]:
    return list(KIND_NAMES.items())


@register.simple_tag
def camera_rows(resource: Resource, form: BaseForm | None) -> list[CameraRow]:
    """A form that was sent back shows its own edits, and has put them in its resource too."""
    stored = edits = resource.camera_edits
    if form and form.is_bound and "camera_edits" in form.data:
        stored = Resource.objects.values_list("camera_edits", flat=True).get(pk=resource.pk)
        edits = json.loads(form["camera_edits"].value() or "[]")
    cameras = {series_of(camera.url): camera for camera in resource.cameras.all()}
    changes = {series_of(edit["was"]["url"]): edit["now"] for edit in edits if edit["was"]}
    rows = []
    for was in as_found(cameras.values(), stored):
        now = changes.get(was.series, asdict(was))
        entry = CameraEntry(**now) if now else was
        rows.append(CameraRow(entry, json.dumps(asdict(was)), cameras.get(entry.series), is_removed=not now))
    added = (CameraEntry(**edit["now"]) for edit in edits if edit["now"] and not edit["was"])
    return rows + [CameraRow(entry, "null", cameras.get(entry.series)) for entry in added]
