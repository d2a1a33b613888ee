"""Tags and filters for places, maps and cameras, on the site and in the admin."""

from typing import Any

from django import template
from django.conf import settings
from django.utils.html import format_html_join

from canon.places.place import SPOT_CONFIDENCE, Place
from canon.players import hosted_player
from catalog import cameras
from catalog.models import Camera, Resource
from catalog.search.labels import place_label
from catalog.views.places import kilometres
from catalog.views.states import any_state_control, legend

DEFAULT_REFRESH_SECONDS = 30

_UNITS = {1: "second", 60: "minute", 3600: "hour", 86_400: "day"}
_STREAM_SCHEMES = ("http:", "https:", "rtsp:", "rtsps:", "rtmp:", "rtmps:", "mms:", "pnm:")

register = template.Library()
register.filter("foremost", cameras.foremost)
register.filter("kilometres", kilometres)
register.filter("legend", legend)
register.filter("any_state_control", any_state_control)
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
    """For `href`: no stored address can run a script, and a player that needs a frame gives way to its page."""
    if player := hosted_player(url):
        return player.page
    return url if url.lower().startswith(_STREAM_SCHEMES) else ""


@register.simple_tag
def player_attributes(camera: Camera) -> str:
    """What maps/players.js needs. Our estimate of a camera's pace errs long, so it can only shorten the default."""
    usual = min(camera.interval_seconds or DEFAULT_REFRESH_SECONDS, DEFAULT_REFRESH_SECONDS)
    player = hosted_player(camera.url)
    attributes = {
        "watch": cameras.played_as(camera),
        "source": player.frame if player else camera_address(camera.url),
        "seconds": camera.refresh_seconds or usual,
        "hosted": bool(player),
        "needs-parent": player and player.needs_parent,
    }
    return format_html_join(" ", 'data-{}="{}"', (pair for pair in attributes.items() if pair[1]))


@register.filter
def pace(seconds: int) -> str:
    """Such as "5 minutes", to follow "every"."""
    size = max((size for size in _UNITS if size <= seconds), default=1)
    number = round(seconds / size)
    return _UNITS[size] if number == 1 else f"{number} {_UNITS[size]}s"
