"""Names for the codes that resources carry."""

from functools import cache

from babel import Locale

from catalog.models import Camera


@cache
def _english() -> Locale:
    return Locale("en")


def place_label(name: str, region: str, country: str) -> str:
    """A place, its region and its country, each said once."""
    return ", ".join(dict.fromkeys(filter(None, [*name.split(", "), region, label("country", country)])))


def label(facet: str, value: str) -> str:
    """How a facet's value reads on a page."""
    if facet == "language":
        code, _, variety = value.partition("-")
        name = _english().languages.get(code.lower())
        return f"{name} ({variety})" if name and variety else str(name or value)
    if facet == "country":
        return str(_english().territories.get(value.upper(), value))
    if facet == "state":
        return str(dict(Camera.State.choices).get(value, value))
    if facet == "format":
        return {"html": "Web page", "text": "Plain text"}.get(value, value.upper())
    return value.capitalize() if facet == "type" else value
