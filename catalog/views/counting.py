"""Which requests count as a visitor's search, or as opening or following a resource."""

from typing import TYPE_CHECKING
from urllib.parse import parse_qsl

from crawlerdetect import CrawlerDetect
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from catalog.models import Resource, Topic, VisitCount
from catalog.visits.counter import counter

if TYPE_CHECKING:
    from catalog.search.results import Results

MAX_AGENT_CHARS = 300  # matching slows with the square of the length

_bots = CrawlerDetect()


def count_search(request: HttpRequest, results: "Results") -> None:
    """Paging, sorting and filtering are not new searches. One that is empty with filters may have results without."""
    search = results.search
    if search.text and search.page == 1 and search.text != previous_query(request) and _is_page_view(request):
        is_filtered = search.chosen or search.part_of or search.box or search.radius_km
        counter.count_search(results.topic, search.text, found_nothing=not (results.complete_count or is_filtered))


def count_opening(request: HttpRequest, topic: Topic, resource: Resource) -> None:
    if _is_page_view(request):
        counter.count_resource(topic, VisitCount.Action.OPENED, resource.pk)


@csrf_exempt  # a token would need a cookie
@require_POST
def followed(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    """site.js reports a click here, so links lead straight to their real addresses and nothing is redirected."""
    resource = get_object_or_404(Resource.objects.public().only("topic"), pk=pk, topic__slug=slug)
    if request.headers.get("Sec-Fetch-Site", "same-origin") == "same-origin" and _is_visitor(request):
        counter.count_resource(resource.topic, VisitCount.Action.FOLLOWED, pk)
    return HttpResponse(status=204)


def previous_query(request: HttpRequest) -> str | None:
    """If the request came from a link or form on this same page, the words that were searched for there."""
    page, _, parameters = request.headers.get("Referer", "").partition("?")
    if page != request.build_absolute_uri(request.path):
        return None
    return dict(parse_qsl(parameters)).get("q", "").strip()


def _is_page_view(request: HttpRequest) -> bool:
    is_reload = request.headers.get("Cache-Control") == "max-age=0"
    is_prefetch = "prefetch" in request.headers.get("Sec-Purpose", "")
    return request.method == "GET" and not (is_reload or is_prefetch) and _is_visitor(request)


def _is_visitor(request: HttpRequest) -> bool:
    agent = request.headers.get("User-Agent", "")[:MAX_AGENT_CHARS].strip()
    return bool(agent) and not request.user.is_staff and not _bots.is_crawler(agent)
