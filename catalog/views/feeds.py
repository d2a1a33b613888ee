"""An Atom feed for any search."""

import re
from dataclasses import replace

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils.feedgenerator import Atom1Feed
from django.utils.html import escape
from django.views.decorators.http import require_safe

from catalog.models import Resource, Topic
from catalog.search.options import Sort
from catalog.search.request import PAGE_SIZE, read_search

FEED_ENTRIES = 50

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


@require_safe
def feed(request: HttpRequest, slug: str) -> HttpResponse:
    """The newest additions that a search finds."""
    from catalog.search.results import Results

    topic = get_object_or_404(Topic, slug=slug)
    results = Results(topic, replace(read_search(request.GET)[0], sort=Sort.ADDED, page=1, page_size=FEED_ENTRIES))
    search = replace(results.search, page_size=PAGE_SIZE)
    atom = Atom1Feed(
        title=_plain(f"{topic.name}: {search.text or 'latest additions'}"),
        link=request.build_absolute_uri(reverse("site:search", args=[slug]) + search.link()),
        description=None,
        feed_url=request.build_absolute_uri(),
        author_name=_plain(topic.name),
    )
    for resource in (hit.resource for hit in results.hits):
        page = request.build_absolute_uri(reverse("site:resource", args=[slug, resource.pk]))
        atom.add_item(
            title=_plain(str(resource)),
            link=page,
            unique_id=page,
            description=escape(_plain(_summary(resource))),  # Django marks a summary as HTML
            author_name=_plain("; ".join(resource.authors)) or None,
            updateddate=resource.decided_at,
            categories=[_plain(category.name) for category in resource.categories],
        )
    return HttpResponse(atom.writeString("utf-8"), atom.content_type)


def _summary(resource: Resource) -> str:
    if not resource.part_of_url:
        return resource.synopsis
    return f"Part of “{resource.part_of_title or resource.part_of_url}”. {resource.synopsis}".strip()


def _plain(text: str) -> str:
    return _NOT_IN_XML.sub(" ", text)
