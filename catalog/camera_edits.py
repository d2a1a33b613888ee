"""A person's changes to a resource's cameras.

They are a column of the resource, so they are recorded and undone like any edit. Each is {"was": …, "now": …}, where
either is a camera's url, kind and label, or null: an added camera has no "was", and a removed one no "now".
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from canon.cameras import series_of
from canon.urls import text_key
from catalog.models import Camera, Resource

CameraEdits = Sequence[Mapping[str, Mapping[str, str] | None]]


@dataclass(frozen=True, slots=True)
class CameraEntry:
    url: str
    kind: str
    label: str = ""

    @classmethod
    def of(cls, camera: Camera) -> "CameraEntry":
        return cls(camera.url, camera.kind, camera.label)

    @property
    def series(self) -> str:
        return series_of(self.url)

    def camera_of(self, resource: Resource) -> Camera:
        return Camera(resource=resource, key=text_key(self.url), url=self.url, kind=self.kind, label=self.label)

    def __str__(self) -> str:
        return f"{self.label} ({self.url})" if self.label else self.url


def entries(edits: CameraEdits, side: str) -> list[CameraEntry]:
    return [CameraEntry(**entry) for edit in edits if (entry := edit[side])]


def series_edited(edits: CameraEdits) -> set[str]:
    return {entry.series for side in ("was", "now") for entry in entries(edits, side)}


def edited(found: Iterable[CameraEntry], edits: CameraEdits) -> list[CameraEntry]:
    """The cameras that a resource has, given those that the crawler found."""
    touched = series_edited(edits)
    return [entry for entry in found if entry.series not in touched] + entries(edits, "now")


def as_found(cameras: Iterable[Camera], edits: CameraEdits) -> list[CameraEntry]:
    """The reverse of `edited`."""
    touched = series_edited(edits)
    return [entry for entry in map(CameraEntry.of, cameras) if entry.series not in touched] + entries(edits, "was")


def apply_camera_edits(resource: Resource, edits: CameraEdits) -> None:
    """Make a resource's cameras agree with the edits that are to replace its own. Call this in their transaction."""
    cameras = list(Camera.objects.filter(resource=resource))
    wanted = {entry.series: entry for entry in edited(as_found(cameras, resource.camera_edits), edits)}
    for camera in cameras:
        entry = wanted.get(series := series_of(camera.url))
        if entry and entry.kind == camera.kind:
            Camera.objects.filter(pk=camera.pk).update(label=entry.label)
            del wanted[series]
        else:
            camera.delete()  # its state and picture would be those of another address
    Camera.objects.bulk_create([entry.camera_of(resource) for entry in wanted.values()])


def in_words(edits: CameraEdits) -> str:
    """A line for each."""
    lines = []
    for edit in edits:
        was, now = (CameraEntry(**entry) if (entry := edit[side]) else None for side in ("was", "now"))
        lines.append(f"Changed {was} to {now}" if was and now else f"Added {now}" if now else f"Removed {was}")
    return "\n".join(lines)
