"""The lists of sites, hosts and robots.txt files."""

import time
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any

from django.contrib import admin, messages
from django.contrib.humanize.templatetags.humanize import naturaltime
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from canon.urls import site_of
from catalog.db.chunks import chunks
from crawler.admin.large_lists import LargeAdmin, M, TopicFilter, list_link
from crawler.control.state import retry_sites
from crawler.models import Host, Robots, Site, Url, UrlRule
from crawler.services import stats
from crawler.views.rules import start_preview

STANDINGS: dict[str, tuple[str, Callable[[QuerySet[Site]], QuerySet[Site]]]] = {
    "productive": ("Has given finds", lambda sites: sites.filter(finds__gt=0)),
    "barren": ("Many pages, no find", stats.barren),
    "waiting": ("Has URLs waiting", lambda sites: sites.filter(rank__isnull=False)),
    "troubled": ("Does not answer", lambda sites: sites.filter(failures__gt=0)),
}


def when(seconds: float) -> str:
    return str(naturaltime(datetime.fromtimestamp(seconds, UTC)))


class ExcludesSites(LargeAdmin[M]):
    site_field = "pk"

    @admin.action(description="Exclude the site…", permissions=["curate"])
    def exclude_sites(self, request: HttpRequest, queryset: QuerySet[Any]) -> HttpResponse | None:
        ids = set(self.chosen(request, queryset, self.site_field))
        sites = [site for chunk in chunks(ids) for site in Site.objects.filter(pk__in=chunk)]
        if len({site.topic_id for site in sites}) > 1:
            self.message_user(request, "Exclude sites from one topic at a time.", messages.ERROR)
        elif sites:
            proposed = [(UrlRule.Kind.SITE, site_of(site.origin + "/")) for site in sites]
            return redirect(start_preview(request, sites[0].topic, proposed))
        return None


class StandingFilter(admin.SimpleListFilter):
    title = parameter_name = "standing"

    def lookups(self, request: HttpRequest, model_admin: admin.ModelAdmin[Any]) -> list[tuple[str, str]]:
        return [(name, label) for name, (label, _) in STANDINGS.items()]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Site]) -> QuerySet[Site]:
        standing = STANDINGS.get(self.value() or "")
        return standing[1](queryset) if standing else queryset


@admin.register(Site)
class SiteAdmin(ExcludesSites[Site]):
    list_display = ["origin", "pages", "kept", "approved", "rejected", "waiting", "problem"]
    sortable_by = ("origin", "pages", "kept", "approved", "rejected")
    ordering = ["-finds", "-fetched"]
    list_filter = [TopicFilter, StandingFilter]
    search_fields = ["origin"]
    actions = ["exclude_sites", "try_now"]
    fields = readonly_fields = (
        *("origin", "topic", "host", "all_urls", "since_find", "approved", "rejected"),
        *("failures", "problem", "next_try"),
    )

    def get_changelist_instance(self, request: HttpRequest) -> Any:
        """Counts the URLs of one page's sites, where an annotation could count those of all."""
        changelist = super().get_changelist_instance(request)
        sites = list(changelist.result_list)
        for site, counts in zip(sites, stats.site_counts(sites), strict=True):
            site.counts = counts
        return changelist

    @admin.display(description="pages", ordering="fetched")
    def pages(self, site: Any) -> str:
        return list_link(Url, f"{site.counts.pages:,}", topic=site.topic.slug, site=site.pk, state=stats.ANY_FETCHED)

    @admin.display(description="finds", ordering="finds")
    def kept(self, site: Any) -> str:
        return list_link(Url, f"{site.counts.finds:,}", topic=site.topic.slug, site=site.pk, state=Url.State.KEPT)

    @admin.display(description="URLs waiting")
    def waiting(self, site: Any) -> str:
        return list_link(Url, f"{site.counts.waiting:,}", topic=site.topic.slug, site=site.pk, state=Url.State.WAITING)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Site]:
        return super().get_queryset(request).prefetch_related("topic")

    @admin.display(description="URLs")
    def all_urls(self, site: Site) -> str:
        return list_link(Url, "All that are known here", topic=site.topic.slug, site=site.pk)

    def next_try(self, site: Site) -> str:
        return when(site.due_at) if site.due_at > time.time() else "At its next turn"

    @admin.action(description="Try again now, if it did not answer", permissions=["curate"])
    def try_now(self, request: HttpRequest, queryset: QuerySet[Site]) -> None:
        if topic := TopicFilter.chosen(request):
            for ids in chunks(self.chosen(request, queryset)):
                retry_sites(topic, pk__in=ids)
        self.message_user(request, "They will be tried at their next turn, unless they asked us to wait.")


class TurnFilter(admin.SimpleListFilter):
    title = parameter_name = "turn"

    def lookups(self, request: HttpRequest, model_admin: admin.ModelAdmin[Any]) -> list[tuple[str, str]]:
        return [("leased", "Being asked now"), ("resting", "Resting"), ("slow", "Has a Crawl-delay")]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Host]) -> QuerySet[Host]:
        busy = queryset.filter(ready_at__gt=time.time())
        turns = {
            "leased": busy.exclude(lease=0),
            "resting": busy.filter(lease=0),
            "slow": queryset.exclude(crawl_delay=0),
        }
        return turns.get(self.value() or "", queryset)


@admin.register(Host)
class HostAdmin(LargeAdmin[Host]):
    list_display = fields = readonly_fields = ("name", "next_turn", "crawl_delay")
    ordering = search_fields = ("name",)
    list_filter = [TurnFilter]

    def next_turn(self, host: Host) -> str:
        if host.ready_at <= time.time():
            return "Now"
        return "It is being asked" if host.lease else when(host.ready_at)


@admin.register(Robots)
class RobotsAdmin(LargeAdmin[Robots]):
    list_display = ["__str__", "read_again"]
    fields = readonly_fields = ("origin", "read_again", "moved_to", "text")
    ordering = ["-pk"]
    search_fields = ["origin"]
    actions = ["forget"]

    def read_again(self, robots: Robots) -> str:
        return when(robots.expires_at) if robots.expires_at > time.time() else "When it is next needed"

    @admin.action(description="Read again when next needed", permissions=["curate"])
    def forget(self, request: HttpRequest, queryset: QuerySet[Robots]) -> None:
        count = sum(
            Robots.objects.filter(pk__in=ids).update(expires_at=0) for ids in chunks(self.chosen(request, queryset))
        )
        self.message_user(request, f"{count:,} will be read again. Workers notice within a minute or two.")
