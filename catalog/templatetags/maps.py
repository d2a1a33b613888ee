"""Tags and filters for places, maps and cameras, on the site and in the admin."""

from typing import Any

from django import template
from django.conf import settings

from canon.places.place import SPOT_CONFIDENCE, Place
from catalog import cameras
from catalog.models import Resource
from catalog.search.labels import place_label
from catalog.views.places import kilometres

_UNITS = {1: "second", 60: "minute", 3600: "hour", 86_400: "day"}
_STREAM_SCHEMES = ("http:", "https:", "rtsp:", "rtsps:", "rtmp:", "rtmps:", "mms:", "pnm:")

register = template.Library()
register.filter("foremost", cameras.foremost)
register.filter("kilometres", kilometres)
register.simple_tag(cameras.thumbnail_path, name="thumbnail_path")


@register.inclusion_tag("maps/canvas.html")
def map_canvas(label: str) -> dict[str, Any]:
    return {"label": label, "tiles": settings.KB_TILE_URL, "attribution": settings.KB_TILE_ATTRIBUTION}


@register.simple_tag
def place_name(place: Place) -> str:
    return place_label(place.name, place.region, place.country)


@register.filter
def is_roughly_placed(resource: Resource) -> bool:
    """Whether its point stands for a wider area, or is a guess."""
    return 0 < (resource.place_confidence or 0) < SPOT_CONFIDENCE


@register.filter
def camera_address(url: str) -> str:
    """For `href`: no stored address can run a script."""
    return url if url.lower().startswith(_STREAM_SCHEMES) else ""


@register.filter
def pace(seconds: int) -> str:
    """Such as "5 minutes", to follow "every"."""
    size = max((size for size in _UNITS if size <= seconds), default=1)
    number = round(seconds / size)
    return _UNITS[size] if number == 1 else f"{number} {_UNITS[size]}s"
