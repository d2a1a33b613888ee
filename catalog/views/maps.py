"""What a map asks for: every pin of a search, and then the entries behind the one that is opened."""

from dataclasses import replace
from typing import TYPE_CHECKING

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import require_safe

from catalog.cameras import states_of
from catalog.models import Topic
from catalog.search.request import read_search

if TYPE_CHECKING:
    from catalog.search.results import Results

MAX_PINS = 50_000
MAX_ENTRIES = 30  # as in maps/results.js


def area_link(results: "Results") -> str:
    """The search with every place taken out, to which Search this area adds what is in view."""
    from catalog.search.areas import place_in

    search, named = results.search, results.named
    while named:  # "ski in Tyrol near Innsbruck" has two
        search = replace(search, text=named.words)
        named = place_in(results.topic, search)
    chosen = {facet: values for facet, values in search.chosen.items() if facet not in ("country", "region")}
    return search.link(chosen=chosen, box=None, point=None, radius_km=None)


@require_safe
@gzip_page
def pins(request: HttpRequest, slug: str) -> HttpResponse:
    from catalog.search.results import Results

    topic = get_object_or_404(Topic, slug=slug)
    results = Results(topic, read_search(request.GET)[0])
    points = results.points(MAX_PINS)
    states = states_of(topic, [pk for pk, _, _ in points])
    rows = [(pk, round(lat, 5), round(lon, 5), states.get(pk, "")) for pk, lat, lon in points]
    rows = [row for row in rows if results.allows_state(row[3])]
    return JsonResponse({"pins": rows, "pinned": results.pinned, "count": results.count})


@require_safe
def entries(request: HttpRequest, slug: str) -> HttpResponse:
    from catalog.search.results import public_resources

    topic = get_object_or_404(Topic, slug=slug)
    ids = [int(pk) for pk in request.GET.getlist("id")[:MAX_ENTRIES] if pk.isdecimal() and len(pk) < 19]
    return render(request, "maps/entries.html", {"topic": topic, "resources": public_resources(topic, ids, [])})
