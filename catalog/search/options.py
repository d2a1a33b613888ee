"""Checking the parameters of a search that are not its words or facets."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.db import models

from canon.places.distance import Box, Point
from canon.urls import BadUrl, typed_address

MIN_RADIUS_KM = 0.001
MAX_RADIUS_KM = 20_016  # half way round the world


class Sort(models.TextChoices):
    RELEVANCE = "relevance", "Best match"
    PUBLISHED = "date", "Latest published"
    ADDED = "added", "Newest added"
    REFERRALS = "referrals", "Most referred to"
    DISTANCE = "distance", "Nearest"


def _one_of(*values: str) -> forms.ChoiceField:
    advice = {"invalid_choice": f"Use {', '.join(values[:-1])} or {values[-1]}."}
    return forms.ChoiceField(required=False, choices=[(value, value) for value in values], error_messages=advice)


def _number(least: float, most: float, unit: str) -> forms.FloatField:
    advice = dict.fromkeys(("invalid", "min_value", "max_value"), f"Give {unit} from {least:,} to {most:,}.")
    return forms.FloatField(required=False, min_value=least, max_value=most, error_messages=advice)


class PointForm(forms.Form):
    """Its cleaned data has a `point` if both parts of one were given."""

    lat = _number(-90, 90, "degrees")
    lon = _number(-180, 180, "degrees")

    def clean(self) -> dict[str, Any]:
        lat, lon = self.cleaned_data.get("lat"), self.cleaned_data.get("lon")
        if lat is not None and lon is not None:
            self.cleaned_data["point"] = Point(lat, lon)
        elif (lat, lon) != (None, None) and not {"lat", "lon"} & set(self.errors):
            self.add_error("lat" if lat is None else "lon", "Give both lat and lon.")
        return self.cleaned_data


class Options(PointForm):
    category_match = _one_of("any", "all")
    sort = _one_of(*Sort.values)
    literal = _one_of("true", "false")
    radius_km = _number(MIN_RADIUS_KM, MAX_RADIUS_KM, "kilometres")
    bbox = forms.CharField(required=False)
    page = forms.IntegerField(required=False, min_value=1)
    page_size = forms.IntegerField(required=False, min_value=1)
    part_of = forms.CharField(required=False)

    def __init__(self, data: Any = None, *arguments: Any, **options: Any) -> None:
        if data is not None:  # copying and cleaning the fields that were not given would slow every search
            needed = {*data, "lat", "lon"} if "lat" in data or "lon" in data else data  # either may be the missing one
            given = {name: field for name, field in self.base_fields.items() if name in needed}
            self.base_fields = given  # type: ignore[misc]
        super().__init__(data, *arguments, **options)

    def clean_part_of(self) -> str:
        try:
            return typed_address(self.cleaned_data["part_of"]) if self.cleaned_data["part_of"] else ""
        except BadUrl as error:
            raise ValidationError(str(error)) from None

    def clean_bbox(self) -> Box | None:
        if not self.cleaned_data["bbox"]:
            return None
        try:
            west, south, east, north = map(float, self.cleaned_data["bbox"].split(","))
        except ValueError:
            raise ValidationError("Give four numbers, as west,south,east,north.") from None
        if not (-180 <= west <= 180 and -180 <= east <= 180):
            raise ValidationError("West and east go from -180 to 180. Across the antimeridian, west is the greater.")
        if not -90 <= south <= north <= 90:
            raise ValidationError("South and north go from -90 to 90, in the order west,south,east,north.")
        return Box(west, south, east, north)

    def clean(self) -> dict[str, Any]:
        cleaned = super().clean()
        if cleaned.get("radius_km") and "point" not in cleaned and not {"lat", "lon"} & set(self.errors):
            self.add_error("radius_km", "Give lat and lon for its centre.")
        return cleaned
