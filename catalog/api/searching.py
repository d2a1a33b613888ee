"""Searching through the API."""

from typing import TYPE_CHECKING
from urllib.parse import urlencode

from django.http import HttpRequest
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.exceptions import NotFound, ValidationError
from rest_framework.request import Request
from rest_framework.response import Response

from catalog.api.base import READ_PROBLEMS, TopicView
from catalog.api.serializers import Completions, SearchReply, resource_replies
from catalog.highlight import as_html
from catalog.models import Resource, Topic
from catalog.record import Record
from catalog.search.options import MAX_RADIUS_KM, MIN_RADIUS_KM, Sort
from catalog.search.request import FACETS, MAX_PAGE_SIZE, MAX_QUERY_WORDS, PAGE_SIZE, Search, read_search

if TYPE_CHECKING:
    from catalog.search.results import Results

_COUNTING_NUMBER = {"type": "integer", "minimum": 1}
_ABOUT_FACET = {
    "category": "A category's slug or name, primary or secondary. It includes its subcategories.",
    "country": "An ISO 3166-1 code.",
    "state": "That of its best camera: live, unchecked, stale or offline, in that order.",
}


def _number(name: str, least: float, most: float, description: str) -> OpenApiParameter:
    return OpenApiParameter(name, {"type": "number", "minimum": least, "maximum": most}, description=description)


def search_parameters(page_size: int = PAGE_SIZE, max_page_size: int = MAX_PAGE_SIZE) -> list[OpenApiParameter]:
    about_q = f'Up to {MAX_QUERY_WORDS} words, with "phrases", -exclusions, AND, OR, NOT, stem*, site: and author:.'
    about_box = "west,south,east,north in degrees. West is the greater if it crosses the antimeridian."
    return [
        OpenApiParameter("q", description=f"{about_q} In a topic with places it may end in one, as in “near Oslo”."),
        *(
            OpenApiParameter(
                facet, many=True, description=f"{_ABOUT_FACET.get(facet, '')} Repeat it for any of several."
            )
            for facet in FACETS
        ),
        OpenApiParameter(
            "field_tags", many=True, description="A tag. Each public field has such a parameter: field_ and its slug."
        ),
        OpenApiParameter("part_of", description="Only the parts of the work at this address."),
        OpenApiParameter("category_match", enum=["any", "all"], default="any"),
        OpenApiParameter("literal", bool, default=False, description="With true, no place or state is read from q."),
        _number("lat", -90, 90, "With lon, the point that distances are measured from."),
        _number("lon", -180, 180, "With lat, the point that distances are measured from."),
        _number("radius_km", MIN_RADIUS_KM, MAX_RADIUS_KM, "Only what is this near to lat and lon."),
        OpenApiParameter("bbox", description=about_box),
        OpenApiParameter("sort", enum=Sort.values, default=Sort.RELEVANCE.value),
        OpenApiParameter("page", _COUNTING_NUMBER, default=1),
        OpenApiParameter(
            "page_size", _COUNTING_NUMBER, default=page_size, description=f"At most {max_page_size} are given."
        ),
        OpenApiParameter(
            "cursor",
            description="Give `start` and follow `next` to read every result once, by id, while moderators work.",
        ),
    ]


class SearchView(TopicView):
    @extend_schema(
        operation_id="search",
        tags=["Reading"],
        parameters=search_parameters(),
        responses={200: SearchReply} | READ_PROBLEMS,
    )
    def get(self, request: Request, slug: str) -> Response:
        """Search the approved resources, as the site does. Each part of a larger work is a result of its own."""
        return Response(search_reply(results_for(self.topic, request), request))


def results_for(
    topic: Topic,
    request: Request,
    page_size: int = PAGE_SIZE,
    max_page_size: int = MAX_PAGE_SIZE,
    pinned_only: bool = False,
) -> "Results":
    """Where the site leaves out a parameter that makes no sense, the API says what is wrong with it."""
    from catalog.search.cursor import Cursor, CursorResults
    from catalog.search.results import Results

    search, mistakes = read_search(request.query_params, page_size, max_page_size)
    if mistakes:
        raise ValidationError(mistakes)
    if "cursor" in request.query_params:
        if not (cursor := Cursor.parse(request.query_params["cursor"])):
            raise ValidationError({"cursor": ["Give start, and then follow next."]})
        if search.page > 1 or search.sort != Sort.RELEVANCE:
            raise ValidationError({"cursor": ["It lists results by id, so leave out page and sort."]})
        return _with_known_fields(CursorResults(topic, search, pinned_only, cursor), search)
    results = _with_known_fields(Results(topic, search, pinned_only), search)
    if search.sort == Sort.DISTANCE and not results.origin:
        raise ValidationError({"sort": ["To sort by distance give lat and lon, or end q with a town."]})
    if results.is_past_the_end:
        raise NotFound(f"The last page is {results.pages}.")
    return results


def _with_known_fields(results: "Results", asked: Search) -> "Results":
    """A private field gets the same answer as one that does not exist."""
    if unknown := asked.chosen.keys() - results.search.chosen.keys():
        raise ValidationError({key: ["The topic has no such public field."] for key in sorted(unknown)})
    return results


def page_link(results: "Results", request: HttpRequest, step: int) -> str | None:
    from catalog.search.cursor import CursorResults

    if isinstance(results, CursorResults):
        exists = step > 0 and results.next_cursor is not None
        link = "?" + urlencode([("cursor", results.next_cursor), *results.search.parameters()])
    else:
        page = results.search.page + step
        exists, link = 1 <= page <= results.pages, results.search.link(page=page)
    if "page_size" in request.GET and "page_size=" not in link:  # the site's default need not be this reply's
        link += f"&page_size={results.search.page_size}"
    return request.build_absolute_uri(request.path + link) if exists else None


def distance_of(results: "Results", resource: Resource) -> Record:
    km = results.distance_km(resource)
    return {"distance_km": None if km is None else round(km, 3)}


def _understood(results: "Results") -> Record | None:
    if not (named := results.named):
        return None
    names = {part: getattr(named.place, part) or None for part in ("name", "region", "country")}
    words = results.camera_words.rest
    return {"words": words, **names, "lat": named.place.lat, "lon": named.place.lon, "radius_km": named.radius_km}


def search_reply(results: "Results", request: HttpRequest) -> Record:
    results.prepare_page()
    replies = resource_replies(results.resources, results.topic, request, results.own_fields)
    return {
        "count": results.count,
        "partial_count": results.partial_count,
        "next": page_link(results, request, +1),
        "previous": page_link(results, request, -1),
        "did_you_mean": results.did_you_mean,
        "place": _understood(results),
        "states": results.camera_words.states,
        "results": [
            reply | distance_of(results, hit.resource) | {"snippet": as_html(hit.snippet)}
            for hit, reply in zip(results.hits, replies, strict=True)
        ],
        # A category goes by its name here, as it does in each result.
        "facets": {
            facet: [{"value": c.label if facet == "category" else c.value, "count": c.count} for c in choices]
            for facet, choices in results.facets.items()
        },
        "truncated_facets": [facet for facet, choices in results.facets.items() if choices.is_cut],
    }


class CompletionsView(TopicView):
    @extend_schema(
        operation_id="complete",
        tags=["Reading"],
        parameters=[OpenApiParameter("q", description="What has been typed so far.")],
        responses={200: Completions} | READ_PROBLEMS,
    )
    def get(self, request: Request, slug: str) -> Response:
        """Queries that start like this one, and find something."""
        from catalog.search.spelling import completions

        return Response({"completions": completions(self.topic, request.query_params.get("q", ""))})
