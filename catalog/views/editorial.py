"""The curator's own pages and collections. A curator can look at a draft, which is missing for everyone else."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from catalog.editorial.collections import public_items, with_sizes
from catalog.models import Collection, Topic
from catalog.search import lookup


@require_safe
def info_page(request: HttpRequest, slug: str, name: str) -> HttpResponse:
    topic = get_object_or_404(Topic, slug=slug)
    page = get_object_or_404(topic.info_pages, slug=name, **_visible_to(request))
    return render(request, "site/page.html", {"topic": topic, "page": page})


@require_safe
def collection_list(request: HttpRequest, slug: str) -> HttpResponse:
    topic = get_object_or_404(Topic, slug=slug)
    return render(request, "site/collections.html", {"topic": topic, "collections": listed_collections(topic)})


@require_safe
def collection_page(request: HttpRequest, slug: str, name: str) -> HttpResponse:
    topic = get_object_or_404(Topic, slug=slug)
    collection = get_object_or_404(topic.collections, slug=name, **_visible_to(request))
    return render(request, "site/collection.html", collection_context(collection))


def listed_collections(topic: Topic, **conditions: bool) -> list[tuple[Collection, int]]:
    """Those that are published and have something to show, with their sizes."""
    sized = with_sizes(topic.collections.filter(is_published=True, **conditions))
    return [(collection, size) for collection, size in sized if size]


def collection_context(collection: Collection) -> dict[str, Any]:
    from catalog.search.results import public_resources

    topic, notes = collection.topic, dict(public_items([collection])[collection.pk])
    resources = public_resources(topic, list(notes), topic.categories.all())
    return {
        "topic": topic,
        "collection": collection,
        "items": [(resource, notes[resource.pk]) for resource in resources],
        "pictured": lookup.pictured(topic, resources),
    }


def _visible_to(request: HttpRequest) -> dict[str, bool]:
    return {} if request.user.has_perm("catalog.change_topic") else {"is_published": True}
