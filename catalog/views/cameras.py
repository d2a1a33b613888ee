"""Cameras on the public catalogue. A page shows our own thumbnails, and loads a camera only when the visitor asks."""

from collections.abc import Iterable

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from canon.cameras import CameraKind
from catalog.cameras import played_as, thumbnail_response
from catalog.models import Camera, Resource

_DIRECTIVES: dict[str, tuple[str, ...]] = {
    CameraKind.IMAGE: ("img-src", "connect-src"),  # a script renews the browser's copy
    CameraKind.MJPEG: ("img-src", "connect-src"),
    CameraKind.HLS: ("media-src",),
    CameraKind.PLAYER: ("frame-src",),
}


@require_safe
def thumbnail(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    public = Camera.objects.filter(resource__status=Resource.Status.APPROVED, resource__topic__slug=slug)
    return thumbnail_response(public, pk)


def policy_for(cameras: Iterable[Camera]) -> dict[str, list[str]]:
    """What a page's security policy must add to play these. No host is named, since cameras redirect to others."""
    return {name: ["http:", "https:"] for camera in cameras for name in _DIRECTIVES.get(played_as(camera), ())}
