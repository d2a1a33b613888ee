"""The first page of a topic's workspace: how its crawl is doing, and what to do next."""

from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db.models import Max
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from canon.urls import site_of
from catalog.models import Resource, Topic
from crawler import jobs
from crawler.control.state import State, crawl_of
from crawler.models import Slot, Url, UrlRule
from crawler.services import chosen_sites, exclusions, stats
from crawler.views.base import CURATE, LOOK, address, finished_job, may, show, topic_page
from crawler.views.next_steps import Overview
from crawler.views.rules import start_preview

SHOWN_KEYWORDS = 40
TONES = {State.RUNNING: "good", State.STALLED: "bad", State.WAITING: "warning", State.OUT_OF_LINKS: "warning"}


class LimitsForm(forms.ModelForm[Topic]):
    class Meta:
        model = Topic
        fields = ["daily_pages", "max_queue"]


@topic_page(LOOK)
def dashboard(request: HttpRequest, topic: Topic) -> HttpResponse:
    overview = Overview(topic)
    form = LimitsForm(request.POST if request.method == "POST" else None, instance=Topic.objects.get(pk=topic.pk))
    if form.is_bound and not may(request, CURATE):
        raise PermissionDenied
    if form.is_valid():
        form.instance.save(update_fields=form.fields)
        messages.success(request, "The limits are saved.")
        return redirect(request.path)
    signs_of_life = [Slot.objects.aggregate(last=Max("seen_at"))["last"], crawl_of(topic).last_page_at]
    return show(
        request,
        topic,
        "curate/dashboard.html",
        "Dashboard",
        overview=overview,
        tone=TONES.get(overview.standing.state, ""),
        waiting=stats.count_urls(topic, Url.State.WAITING),
        fetched_today=stats.count_some(stats.fetched_today(topic.urls.all())),
        most_counted=stats.MAX_COUNTED,
        outcomes=[overview.activity.dropped, stats.never_fetched(topic)],
        best=stats.site_counts(stats.best_sites(topic)),
        barren=stats.site_counts(overview.barren_sites),
        unmatched=overview.unmatched_keywords[:SHOWN_KEYWORDS],
        more_unmatched=overview.unmatched_keywords[SHOWN_KEYWORDS:],
        crawler_seen_at=max(filter(None, signs_of_life), default=None),
        troubles=stats.service_troubles(topic),
        outside=chosen_sites.most_linked_outside(topic),
        outcome=finished_job(request, topic, chosen_sites.sort_urls),
        form=form,
    )


@topic_page()
@require_POST
def exclude_site(request: HttpRequest, topic: Topic, pk: int) -> HttpResponse:
    """One step for a site that has given nothing. If it, or a subdomain, has resources, the preview comes first."""
    name = site_of(get_object_or_404(topic.sites, pk=pk).origin + "/")
    proposed = [(UrlRule.Kind.SITE, name)]
    if topic.resources.filter(site__endswith=name).exclude(status=Resource.Status.REJECTED).exists():
        return redirect(start_preview(request, topic, proposed))
    back = address("curate:dashboard", topic)
    return redirect(
        jobs.start(topic, exclusions.save, f"Excluding {name}", user=request.user, back=back, proposed=proposed)
    )
