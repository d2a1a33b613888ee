"""A topic's list of resources, and what can be done to a selection of them."""

from dataclasses import asdict
from typing import cast

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.utils.http import urlencode

from catalog.admin.access import MODERATE, user_of
from catalog.admin.bulk import MAX_MERGED_AT_ONCE
from catalog.admin.verdicts import VERDICTS
from catalog.exchange.correction_sheet import sheet_columns, sheet_rows
from catalog.exchange.safe_csv import csv_download
from catalog.models import Collection, Resource, Topic
from catalog.moderation.batches import begin
from catalog.moderation.selection import ListState
from crawler.services import batches
from crawler.views.base import address, show, ticked, topic_page
from crawler.views.batches import outcome_for, run
from crawler.views.bulk_forms import BulkEditForm, settable_fields
from crawler.views.resource_filters import ResourceFilters

SEE_RESOURCES = "catalog.view_resource"
RESOURCES_PER_PAGE = 50
MAX_SELECTED = 500_000
MERGE, COLLECT, EXPORT = "merge", "collect", "export"


@topic_page(SEE_RESOURCES)
def resource_list(request: HttpRequest, topic: Topic) -> HttpResponse:
    filters = ResourceFilters(request.GET, topic)
    matches = filters.matches()
    if request.method == "POST":
        return _act(request, topic, matches)
    listed = ListState.of(matches)  # before the rows are read, so that one which changes in between is left alone
    # Ids are sorted, and only the page's rows loaded. A database sorts whole rows many times more slowly.
    ids = matches.filter(pk__lte=listed.newest_resource).values_list("pk", flat=True)
    page = Paginator(ids, RESOURCES_PER_PAGE).get_page(request.GET.get("page"))
    shown = Resource.objects.select_related("primary_category", "secondary_category").prefetch_related("flags")
    rows = shown.in_bulk(list(page))
    main_boxes, more_boxes = filters.boxes()
    return show(
        request,
        topic,
        "curate/resources.html",
        "Resources",
        page=page,
        resources=[rows[pk] for pk in page if pk in rows],
        listed=str(listed),
        query=_query(request),
        main_boxes=main_boxes,
        more_boxes=more_boxes,
        has_more_filters=any(box.value() for box in more_boxes),
        fields=settable_fields(topic),
        verdicts=[verdict for verdict in VERDICTS.values() if verdict.in_bulk],
        result=outcome_for(request, topic),
    )


@topic_page(SEE_RESOURCES)
def sheet(request: HttpRequest, topic: Topic) -> HttpResponse:
    return _download(topic, list(ResourceFilters(request.GET, topic).matches().values_list("pk", flat=True)))


def _act(request: HttpRequest, topic: Topic, matches: QuerySet[Resource]) -> HttpResponse:
    if not request.user.has_perm(MODERATE):
        raise PermissionDenied
    action, listed = request.POST.get("action", ""), request.POST.get("listed", "")
    back = f"{request.path}?{_query(request)}".removesuffix("?")
    ids = _selected(request, topic, matches)
    if not 1 <= len(ids) <= MAX_SELECTED:
        messages.error(request, f"Choose at most {MAX_SELECTED:,} at a time." if ids else "Tick some resources first.")
    elif ListState.parse(listed).is_outgrown_by(len(ids)):
        messages.error(request, "More resources match now than the list showed. Nothing was changed: look again.")
    elif action in VERDICTS and VERDICTS[action].in_bulk:
        batch = begin(topic.pk, user_of(request), VERDICTS[action].label)
        return run(request, batches.give_verdict, batch, len(ids), back, ids=ids, listed=listed, name=action)
    elif action in settable_fields(topic):
        return _set_field(request, topic, action, ids, back)
    elif action == EXPORT:
        return _download(topic, ids)
    elif action in (MERGE, COLLECT):
        return redirect(_page_for(request, topic, action, ids) or back)
    else:
        messages.error(request, "Choose what to do with them.")
    return redirect(back)


def _page_for(request: HttpRequest, topic: Topic, action: str, ids: list[int]) -> str | None:
    """Where the resources are merged or collected. None, with a message, if there are too few or too many."""
    if action == MERGE and not 2 <= len(ids) <= MAX_MERGED_AT_ONCE:
        messages.error(request, f"Choose from 2 to {MAX_MERGED_AT_ONCE} resources to merge.")
    elif action == COLLECT and len(ids) > Collection.MAX_ITEMS:
        messages.error(request, f"A collection holds at most {Collection.MAX_ITEMS} resources.")
    else:
        page = reverse("admin:merge") if action == MERGE else address("curate:collect", topic)
        return f"{page}?{urlencode({'resource': ids}, doseq=True)}"
    return None


def _selected(request: HttpRequest, topic: Topic, matches: QuerySet[Resource]) -> list[int]:
    try:
        listed = ListState.parse(request.POST.get("listed", ""))
    except ValueError:
        return []
    if "all" in request.POST:
        chosen = matches.filter(pk__lte=listed.newest_resource)
    else:
        chosen = topic.resources.filter(pk__in=ticked(request))
    return list(chosen.values_list("pk", flat=True)[: MAX_SELECTED + 1])


def _set_field(request: HttpRequest, topic: Topic, name: str, ids: list[int], back: str) -> HttpResponse:
    form = BulkEditForm(request.POST if "apply" in request.POST else None, topic, name)
    if form.is_valid():
        batch, listed = begin(topic.pk, user_of(request), form.description()), request.POST["listed"]
        return run(request, batches.set_field, batch, len(ids), back, ids=ids, listed=listed, **asdict(form.edit()))
    selection = [(key, value) for key in ("action", "listed", "all", "ticked") for value in request.POST.getlist(key)]
    title = f"Set {form.noun} for {len(ids):,} resource{pluralize(len(ids))}"
    return show(request, topic, "curate/bulk_edit.html", title, form=form, selection=selection, back=back)


def _download(topic: Topic, ids: list[int]) -> HttpResponse:
    own_fields = list(topic.own_fields.all())
    download = csv_download(f"{topic.slug}-resources", sheet_columns(own_fields), sheet_rows(ids, own_fields))
    return cast(HttpResponse, download)


def _query(request: HttpRequest) -> str:
    """The filters that are set, and the page."""
    return urlencode({name: value for name, value in request.GET.dict().items() if value and name != "job"})
