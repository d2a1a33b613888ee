"""Cameras on the public catalogue. A page shows our own thumbnails, and loads a camera only when the visitor asks."""

from collections.abc import Iterable

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from canon.cameras import CameraKind
from catalog.cameras import thumbnail_response
from catalog.models import Camera, Resource

_DIRECTIVES: dict[str, str] = {
    CameraKind.IMAGE: "img-src",
    CameraKind.MJPEG: "img-src",
    CameraKind.HLS: "media-src",
    CameraKind.PLAYER: "frame-src",
}


@require_safe
def thumbnail(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    public = Camera.objects.filter(resource__status=Resource.Status.APPROVED, resource__topic__slug=slug)
    return thumbnail_response(public, pk)


def policy_for(cameras: Iterable[Camera]) -> dict[str, list[str]]:
    """What a page's security policy must add to play these. No host is named, since cameras redirect to others."""
    return {_DIRECTIVES[camera.kind]: ["http:", "https:"] for camera in cameras if camera.kind in _DIRECTIVES}
