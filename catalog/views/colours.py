"""Shades of a topic's colour that stay readable, whichever colour the curator picks."""

import colorsys
import re
from dataclasses import dataclass
from functools import lru_cache

DEFAULT_COLOUR = "#2f6b4f"
# The least helpful backgrounds that site.css puts behind coloured text, in its light and its dark scheme.
LIGHT_GROUND = "#f1ede4"
DARK_GROUND = "#262a28"
TEXT_CONTRAST = 5.5  # WCAG AA asks for 4.5
BAND_CONTRAST = 10  # against white, which leaves room for dimmer text on the band

Rgb = tuple[float, float, float]


@dataclass(frozen=True, slots=True)
class Palette:
    on_light: str
    on_dark: str
    band: str


@lru_cache(maxsize=256)
def palette(colour: str) -> Palette:
    colour = colour if re.fullmatch("#[0-9a-fA-F]{6}", colour) else DEFAULT_COLOUR
    return Palette(
        on_light=_shade(colour, LIGHT_GROUND, TEXT_CONTRAST, step=-0.01),
        on_dark=_shade(colour, DARK_GROUND, TEXT_CONTRAST + 1.5, step=0.01),
        band=_shade(colour, "#ffffff", BAND_CONTRAST, step=-0.01),
    )


def contrast(one: str, other: str) -> float:
    """As WCAG defines it, from 1 to 21."""
    darker, lighter = sorted(map(_luminance, (one, other)))
    return (lighter + 0.05) / (darker + 0.05)


def _shade(colour: str, ground: str, wanted: float, step: float) -> str:
    """The same hue, made lighter or darker until it stands out from the ground."""
    hue, lightness, saturation = colorsys.rgb_to_hls(*_rgb(colour))
    while contrast(colour, ground) < wanted:
        lightness = min(1, max(0, lightness + step))
        colour = "#" + bytes(round(255 * part) for part in colorsys.hls_to_rgb(hue, lightness, saturation)).hex()
    return colour


def _rgb(colour: str) -> Rgb:
    red, green, blue = bytes.fromhex(colour[1:])
    return red / 255, green / 255, blue / 255


def _luminance(colour: str) -> float:
    red, green, blue = (part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4 for part in _rgb(colour))
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)
