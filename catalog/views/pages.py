"""The pages that a visitor reads. The search engine is imported late, since every command loads the URLs."""

import re
from functools import partial

from csp.decorators import csp_update
from django.conf import settings
from django.db.models import Count, prefetch_related_objects
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_safe

from canon.urls import url_key
from catalog.cameras import cameras_of
from catalog.models import Address, Resource, Topic
from catalog.search import lookup
from catalog.search.options import Sort
from catalog.search.patience import IndexNotReady
from catalog.search.request import Search, read_search
from catalog.views import charts, citations, counting, downloads, editorial, maps, places, search_links
from catalog.views.cameras import policy_for

LATEST_ADDITIONS = 6
POPULAR_KEYWORDS = 16


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    topics = list(Topic.objects.all())
    if len(topics) == 1:
        return redirect("site:topic", topics[0].slug)
    counts = dict(Resource.objects.public().values_list("topic").annotate(Count("pk")))
    return render(request, "site/home.html", {"topics": [(topic, counts.get(topic.pk, 0)) for topic in topics]})


@require_safe
def topic_home(request: HttpRequest, slug: str) -> HttpResponse:
    from catalog.search.grouping import GroupedResults

    topic = get_object_or_404(Topic, slug=slug)
    latest = GroupedResults(topic, Search(sort=Sort.ADDED, page_size=LATEST_ADDITIONS))
    counts = {choice.value: choice.count for choice in latest.facets["category"]}
    context = {
        "topic": topic,
        "latest": latest,
        "collections": editorial.listed_collections(topic, is_featured=True),
        "pictured": lookup.pictured(topic, (group.hit.resource for group in latest.groups if group.hit)),
        "categories": [
            (category, counts[category.slug]) for category in topic.categories.all() if category.slug in counts
        ],
        "keywords": latest.facets["keyword"][:POPULAR_KEYWORDS],
    }
    return render(request, "site/topic.html", context)


@require_safe
def search(request: HttpRequest, slug: str) -> HttpResponse:
    from catalog.search.grouping import GroupedResults

    topic = get_object_or_404(Topic, slug=slug)
    typed = read_search(request.GET)[0]
    results = GroupedResults(topic, typed)
    asked = results.search
    if results.is_past_the_end or asked.chosen != typed.chosen:  # such as a category that was merged into another
        return redirect(request.path + asked.link(page=min(asked.page, results.pages)))
    results.prepare_page()
    counting.count_search(request, results)
    context = {
        "topic": topic,
        "results": results,
        "pictured": lookup.pictured(topic, (group.hit.resource for group in results.groups if group.hit)),
        "search": asked,
        "kept": [(name, value) for name, value in asked.parameters() if name not in ("q", "page", "literal")],
        "first_number": (asked.page - 1) * asked.page_size + 1,
        "panels": search_links.facet_panels(results),
        "areas": places.area_controls(results) + search_links.work_controls(results),
        "as_a_place": places.reading_control(results),
        "namesakes": places.namesake_controls(results),
        "ways_out": list(places.ways_out(results)),
        "sorts": search_links.sort_controls(results),
        "pages": search_links.page_controls(results),
        "downloads": downloads.DOWNLOADS,
        "previous_link": asked.page > 1 and asked.link(page=asked.page - 1),
        "next_link": asked.page < results.pages and asked.link(page=asked.page + 1),
        "unfiltered_link": asked.link(
            chosen={}, all_categories=False, box=None, point=None, radius_km=None, part_of=""
        ),
        "literal_link": asked.link(literal=True),
        "unboxed_link": maps.area_link(results),
        "respelt_link": asked.link(text=results.did_you_mean),
    }
    return render(request, "site/search.html", context)


@require_safe
def completions(request: HttpRequest, slug: str) -> HttpResponse:
    """For the search box, in OpenSearch's format. Typing would soon use up the API's allowance."""
    from catalog.search import spelling

    typed = request.GET.get("q", "")
    return JsonResponse([typed, spelling.completions(get_object_or_404(Topic, slug=slug), typed)], safe=False)


@require_safe
def resource(request: HttpRequest, slug: str, pk: int) -> HttpResponseBase:
    from catalog.search.related import related

    topic = get_object_or_404(Topic, slug=slug)
    if (found := lookup.public_or_keeper(topic, pk)).pk != pk:
        return redirect("site:resource", slug, found.pk)  # not permanent, since a merge can be undone
    counting.count_opening(request, topic, found)
    prefetch_related_objects([found], "found_keywords")
    cameras, parts = cameras_of(topic, [pk])[pk], lookup.public_parts_of(found)
    try:
        alike = related(found)
    except IndexNotReady:
        alike = []
    context = {
        "topic": topic,
        "resource": found,
        "other_urls": [address.url for address in found.other_addresses],
        "referrers": _public_referrers(found),
        "cameras": cameras,
        "work": lookup.public_work_of(found),
        "parts": parts,
        "related": [other for other in alike if other not in parts],
        "has_first_page": bool(lookup.pictured(topic, [found])),
        "downloads": downloads.CITATION_DOWNLOADS,
        "citation": citations.citation(found),
        "citation_tags": citations.citation_tags(found),
    }
    page = partial(render, template_name="site/resource.html", context=context)
    return csp_update(policy_for(cameras))(page)(request)


def _public_referrers(resource: Resource) -> list[tuple[str, Resource | None]]:
    """Each referring address, with its resource if it has one. One that is pending or rejected is not named at all."""
    keys = {url_key(url): url for url in resource.referrers}
    addresses = Address.objects.filter(topic=resource.topic_id, key__in=keys).select_related("resource")
    owners = {address.key: address.resource for address in addresses}
    return [
        (url, owners.get(key))
        for key, url in keys.items()
        if key not in owners or owners[key].status == Resource.Status.APPROVED
    ]


@require_safe
def statistics(request: HttpRequest, slug: str) -> HttpResponse:
    from catalog.search.grouping import GroupedResults

    topic = get_object_or_404(Topic, slug=slug)
    everything = GroupedResults(topic, Search())
    context = {"topic": topic, "everything": everything, "figures": charts.figures(everything)}
    return render(request, "site/statistics.html", context)


@require_safe
def about(request: HttpRequest, slug: str) -> HttpResponse:
    context = {
        "topic": get_object_or_404(Topic, slug=slug),
        "crawl_delay": settings.KB_CRAWL_DELAY,
        "contact_url": settings.KB_CONTACT_URL,
    }
    return render(request, "site/about.html", context)


@require_safe
def logo(request: HttpRequest, slug: str) -> HttpResponse:
    if not (image := get_object_or_404(Topic, slug=slug).logo):
        raise Http404
    return HttpResponse(bytes(image), "image/png", headers={"Cache-Control": "public, max-age=86400"})


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    """Within a topic, the page keeps the topic's look and offers its search box."""
    if request.path_info.startswith("/api/"):
        return JsonResponse({"detail": "Not found."}, status=404)
    within = re.match(r"/topics/([\w-]+)/", request.path_info, re.ASCII)
    topic = Topic.objects.filter(slug=within[1]).first() if within else None
    return render(request, "404.html", {"topic": topic}, status=404)
