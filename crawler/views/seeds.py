"""A topic's seeds, and the searches that find more."""

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from canon.keywords import Role
from catalog.models import Topic
from crawler import jobs
from crawler.pipeline.seeds import remove_seeds, seeds_of
from crawler.services.chosen_sites import sort_urls
from crawler.services.list_import import add_listed_seeds
from crawler.services.seed_search import search_for_seeds
from crawler.views.base import address, finished_job, show, ticked, topic_page
from crawler.views.chosen_sites import FenceForm
from crawler.views.list_forms import LinesField, ListForm, PasteField
from crawler.views.setup_wizard import guide

PER_PAGE = 50
FIRST_PHRASES, FIRST_TERMS = 5, 10  # of the keywords, with which the form for queries is filled in


class SeedsForm(ListForm):
    text = PasteField("Paste addresses", "https://…", help_text="One on each line, or among other text.")


class QueriesForm(forms.Form):
    phrases = LinesField("Core phrases", required=True, help_text="One on each line.")
    terms = LinesField("Subject terms", help_text="Each phrase is searched for with each term.")


@topic_page()
def seed_list(request: HttpRequest, topic: Topic) -> HttpResponse:
    form = SeedsForm(request.POST or None, request.FILES or None)
    if form.is_valid():
        lists = form.lists()
        return redirect(
            jobs.start(topic, add_listed_seeds, "Adding seeds", user=request.user, files=lists, shown_at=request.path)
        )
    seeds = seeds_of(topic).filter(address__icontains=request.GET.get("q", "").strip()[:500]).order_by("-pk")
    return show(
        request,
        topic,
        "curate/seeds.html",
        "Seeds",
        form=form,
        fence_form=FenceForm(topic),
        outcome=finished_job(request, topic, add_listed_seeds) or finished_job(request, topic, sort_urls),
        page=Paginator(seeds, PER_PAGE).get_page(request.GET.get("page")),
        guide=guide(topic, "curate:seeds"),
    )


@topic_page()
@require_POST
def remove_ticked(request: HttpRequest, topic: Topic) -> HttpResponse:
    seeds = seeds_of(topic).filter(pk__in=ticked(request))
    if count := seeds.count():
        remove_seeds(topic, seeds)
        messages.success(request, f"Seeds removed: {count:,}. What was found from them stays.")
    else:
        messages.warning(request, "Tick some seeds first.")
    return redirect(address("curate:seeds", topic))


@topic_page()
def query_list(request: HttpRequest, topic: Topic) -> HttpResponse:
    from crawler.discovery import queries

    texts = topic.keywords.order_by("pk").values_list("text", flat=True)
    first = {
        "phrases": list(texts.filter(role=Role.CORE.value)[:FIRST_PHRASES]),
        "terms": list(texts.filter(role=Role.SUBJECT.value)[:FIRST_TERMS]),
    }
    form = QueriesForm(request.POST or None, initial=first)
    if form.is_valid():
        try:
            added = queries.add_queries(topic, queries.combine(**form.cleaned_data))
        except ValueError as error:
            form.add_error(None, str(error))
        else:
            messages.success(request, f"Queries added: {added:,}.")
            return redirect(request.path)
    return show(
        request,
        topic,
        "curate/queries.html",
        "Find seeds",
        form=form,
        seeds_form=SeedsForm(),
        outcome=finished_job(request, topic, search_for_seeds),
        page=Paginator(topic.queries.order_by("pk"), PER_PAGE).get_page(request.GET.get("page")),
        services=" and ".join(queries.services(topic)),
        links=queries.LINKS_PER_QUERY,
        days=queries.REPEAT_AFTER.days,
        guide=guide(topic, "curate:seeds"),
    )


@topic_page()
@require_POST
def use_queries(request: HttpRequest, topic: Topic) -> HttpResponse:
    back, chosen = address("curate:queries", topic), ticked(request)
    if "remove" in request.POST:
        messages.success(request, f"Queries removed: {topic.queries.filter(pk__in=chosen).delete()[0]:,}.")
        return redirect(back)
    return redirect(
        jobs.start(topic, search_for_seeds, "Searching for seeds", user=request.user, shown_at=back, chosen=chosen)
    )
