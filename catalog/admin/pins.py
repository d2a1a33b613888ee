"""What a moderator's map asks for: thumbnails of any resource, the name of a point, and the point of a name."""

from dataclasses import replace

from django.contrib import admin
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import path
from django.views.decorators.http import require_safe

from canon.places.place import Place
from catalog.admin.access import MODERATE, for_moderators, user_of
from catalog.cameras import thumbnail_response
from catalog.models import Camera
from catalog.search.labels import place_label
from catalog.search.options import PointForm

MAX_NAME_CHARS = 200


@require_safe
def thumbnail(request: HttpRequest, pk: int) -> HttpResponse:
    if not any(map(user_of(request).has_perm, (MODERATE, "catalog.view_resource"))):
        raise PermissionDenied
    return thumbnail_response(Camera.objects.all(), pk)


@require_safe
def places(request: HttpRequest, user: User) -> HttpResponse:
    """The place at `lat` and `lon`, or else those that `name` may mean, the likeliest first."""
    from canon.places.finder import find_place
    from canon.places.mentions import Passage
    from canon.places.points import place_at
    from canon.places.query import places_named
    from catalog.landmarks import prepare_gazetteer

    form = PointForm(request.GET)
    if not form.is_valid():
        return JsonResponse(form.errors, status=400)
    prepare_gazetteer()
    if point := form.cleaned_data.get("point"):
        found = [place_at(Place("", lat=point.lat, lon=point.lon))]
    else:
        name = request.GET.get("name", "")[:MAX_NAME_CHARS]
        if not (found := places_named(name)):  # "Denver Zoo" keeps its name, and takes Denver's point
            part = find_place([Passage(name, "moderator")])
            if part and part.point:
                own = _described(replace(part, name=name.partition(",")[0].strip()))
                return JsonResponse({"places": [own | {"is_within": True}]})
    return JsonResponse({"places": [_described(place) for place in found]})


def _described(place: Place) -> dict[str, object]:
    parts = {part: getattr(place, part) for part in ("name", "region", "country", "lat", "lon")}
    return parts | {"label": place_label(place.name, place.region, place.country)}


urlpatterns = [
    path("cameras/<int:pk>.jpg", admin.site.admin_view(thumbnail, cacheable=True), name="review-thumbnail"),
    path("places/", for_moderators(places), name="review-places"),
]
