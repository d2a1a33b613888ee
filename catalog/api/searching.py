"""Searching through the API."""

from typing import TYPE_CHECKING

from django.http import HttpRequest
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.exceptions import NotFound, ValidationError
from rest_framework.request import Request
from rest_framework.response import Response

from catalog.api.base import READ_PROBLEMS, TopicView
from catalog.api.replies import Completions, SearchReply, resource_replies
from catalog.record import Record
from catalog.search.request import FACETS, MAX_PAGE_SIZE, MAX_QUERY_WORDS, PAGE_SIZE, Sort, read_search
from catalog.templatetags.catalogue import marked

if TYPE_CHECKING:
    from catalog.search.finding import Results

_COUNTING_NUMBER = {"type": "integer", "minimum": 1}
_ABOUT_FACET = {"category": "A category's slug or name, primary or secondary.", "country": "An ISO 3166-1 code."}
SEARCH_PARAMETERS = [
    OpenApiParameter(
        "q", description=f'Up to {MAX_QUERY_WORDS} words, with "phrases", -exclusions, site: and author: if wanted.'
    ),
    *(
        OpenApiParameter(facet, many=True, description=f"{_ABOUT_FACET.get(facet, '')} Repeat it for any of several.")
        for facet in FACETS
    ),
    OpenApiParameter("category_match", enum=["any", "all"], default="any"),
    OpenApiParameter("sort", enum=Sort.values, default=Sort.RELEVANCE.value),
    OpenApiParameter("page", _COUNTING_NUMBER, default=1),
    OpenApiParameter(
        "page_size", _COUNTING_NUMBER, default=PAGE_SIZE, description=f"At most {MAX_PAGE_SIZE} are given."
    ),
]


class SearchView(TopicView):
    @extend_schema(
        operation_id="search",
        tags=["Reading"],
        parameters=SEARCH_PARAMETERS,
        responses={200: SearchReply} | READ_PROBLEMS,
    )
    def get(self, request: Request, slug: str) -> Response:
        """Search the approved resources, as the site does."""
        from catalog.search.finding import Results

        search, mistakes = read_search(request.query_params)
        if mistakes:
            raise ValidationError(mistakes)
        results = Results(self.topic, search)
        if search.page > results.pages:
            raise NotFound(f"The last page is {results.pages}.")
        return Response(search_reply(results, request))


def search_reply(results: "Results", request: HttpRequest) -> Record:
    search = results.search
    results.prepare_page()
    replies = resource_replies([hit.resource for hit in results.hits], results.topic.slug, request)

    def page_link(page: int) -> str | None:
        return request.build_absolute_uri(request.path + search.link(page=page)) if 1 <= page <= results.pages else None

    return {
        "count": results.count,
        "next": page_link(search.page + 1),
        "previous": page_link(search.page - 1),
        "did_you_mean": results.did_you_mean,
        "results": [reply | {"snippet": marked(hit.snippet)} for hit, reply in zip(results.hits, replies, strict=True)],
        # A category goes by its name here, as it does in each result.
        "facets": {
            facet: [{"value": c.label if facet == "category" else c.value, "count": c.count} for c in choices]
            for facet, choices in results.facets.items()
        },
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
