"""The snippet that shows a search or a collection in another site, and the sites that may use it."""

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.html import format_html

from catalog.editorial.origins import allow_origin
from catalog.models import Topic
from catalog.search.request import read_search
from crawler.views.base import ids_in, show, ticked, topic_page

SNIPPET = '<iframe src="{}" title="{}" width="100%" height="600" style="border: 0" loading="lazy"></iframe>'


@topic_page()
def embed_page(request: HttpRequest, topic: Topic) -> HttpResponse:
    """Its address names a collection, or else a search as the public catalogue writes it."""
    mistake = ""
    if request.method == "POST":
        try:
            _change_origins(request, topic)
            return redirect(request.get_full_path())
        except ValueError as error:
            mistake = str(error)
    search = read_search(request.GET)[0]
    if collection := topic.collections.filter(pk__in=ids_in(request.GET, "collection")[:1]).first():
        path, title = reverse("site:embed-collection", args=[topic.slug, collection.slug]), collection.title
    else:
        path, title = reverse("site:embed-search", args=[topic.slug]) + search.link().rstrip("?"), f"Search {topic}"
    url = settings.KB_SITE_URL + path if settings.KB_SITE_URL else request.build_absolute_uri(path)
    return show(
        request,
        topic,
        "curate/embed.html",
        "Show it in your own site",
        mistake=mistake,
        chosen=collection,
        search=search,
        filters=[(name, value) for name, value in search.parameters() if name not in ("q", "page")],
        path=path,
        snippet=format_html(SNIPPET, url, title),
    )


def _change_origins(request: HttpRequest, topic: Topic) -> None:
    if "remove" in request.POST:
        topic.embed_origins.filter(pk__in=ticked(request, "remove")).delete()
        messages.success(request, "That site can no longer show the snippets.")
    else:
        origin = allow_origin(topic, request.POST.get("origin", ""))
        messages.success(request, f"Pages at {origin} can now show the snippets.")
