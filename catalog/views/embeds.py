"""A search or a collection for a frame in another site. No other page may be framed."""

from collections.abc import Callable
from functools import partial, wraps

from csp.decorators import csp_replace
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.clickjacking import xframe_options_exempt
from django.views.decorators.http import require_safe

from catalog.editorial.origins import allowed_origins
from catalog.models import Topic
from catalog.search.request import read_search
from catalog.views import counting
from catalog.views.editorial import collection_context


def embedded(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponseBase]:
    """For `view(request, topic, ...)`, which the topic's named origins may frame."""

    @require_safe
    @wraps(view)
    def framed(request: HttpRequest, slug: str, **arguments: str) -> HttpResponseBase:
        topic = get_object_or_404(Topic, slug=slug)
        page = partial(view, topic=topic, **arguments)
        if not (origins := allowed_origins(topic)):
            return page(request)
        return csp_replace({"frame-ancestors": origins})(xframe_options_exempt(page))(request)

    return framed


@embedded
def search(request: HttpRequest, topic: Topic) -> HttpResponse:
    from catalog.search.grouping import GroupedResults

    results = GroupedResults(topic, read_search(request.GET)[0])
    asked = results.search
    if asked.page > results.pages:
        return redirect(request.path + asked.link(page=results.pages))
    if counting.previous_query(request) is not None:  # or each view of the framing page would count as a search
        counting.count_search(request, results)
    context = {
        "topic": topic,
        "framed": True,
        "results": results,
        "search": asked,
        "kept": [(name, value) for name, value in asked.parameters() if name not in ("q", "page", "literal")],
        "respelt_link": asked.link(text=results.did_you_mean),
        "previous_link": asked.page > 1 and asked.link(page=asked.page - 1),
        "next_link": asked.page < results.pages and asked.link(page=asked.page + 1),
    }
    return render(request, "site/embed/search.html", context)


@embedded
def collection(request: HttpRequest, topic: Topic, name: str) -> HttpResponse:
    if found := topic.collections.filter(slug=name, is_published=True).first():
        return render(request, "site/embed/collection.html", collection_context(found))
    return render(request, "site/embed/missing.html", {"topic": topic}, status=404)
