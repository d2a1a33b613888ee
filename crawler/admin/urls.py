"""The lists of URLs and of the links between them."""

from contextlib import suppress
from typing import Any
from urllib.parse import urlencode

from django.contrib import admin
from django.contrib.admin.options import IncorrectLookupParameters
from django.db.models import Prefetch, QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html, format_html_join

from canon.urls import BadUrl, typed_address, url_key
from catalog.db.chunks import chunks
from catalog.models import Topic
from crawler.admin.large_lists import LargeAdmin, ReachFilter, TopicFilter, list_link
from crawler.admin.sites import ExcludesSites
from crawler.models import Link, Site, Url
from crawler.pipeline.seeds import refetch
from crawler.services import stats
from crawler.services.chosen_sites import links_outside

MAX_SITES_SOUGHT = 100
# Links from other pages give these, and each has an index of its own.
NARROW_FILTERS = ("site", "site__in", "links_to", "rule", "resource")


class UrlTopicFilter(TopicFilter):
    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        is_narrow = any(name in request.GET for name in NARROW_FILTERS)
        return queryset if is_narrow else super().queryset(request, queryset)


class StateFilter(admin.SimpleListFilter):
    title = parameter_name = "state"

    def lookups(self, request: HttpRequest, model_admin: admin.ModelAdmin[Any]) -> list[tuple[str, str]]:
        return [
            (stats.ANY_FETCHED, "Fetched, with any outcome"),
            *((state.value, str(state.label)) for state in Url.State),
        ]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Url]) -> QuerySet[Url]:
        if self.value() == stats.ANY_FETCHED:
            return queryset.filter(state__in=stats.FETCHED)
        return queryset.filter(state=self.value()) if self.value() else queryset


class FetchedFilter(admin.SimpleListFilter):
    title = parameter_name = "fetched"

    def lookups(self, request: HttpRequest, model_admin: admin.ModelAdmin[Any]) -> list[tuple[str, str]]:
        return [("today", "Today")]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Url]) -> QuerySet[Url]:
        return stats.fetched_today(queryset) if self.value() else queryset


class LinksOutsideFilter(admin.SimpleListFilter):
    """The good pages that link to some outside sites, given by their ids. Only the dashboard leads here."""

    title, parameter_name = "links", "links_to"

    def lookups(self, request: HttpRequest, model_admin: admin.ModelAdmin[Any]) -> list[tuple[str, str]]:
        return [(ids, "To one outside site")] if (ids := self.value()) else []

    def queryset(self, request: HttpRequest, queryset: QuerySet[Url]) -> QuerySet[Url]:
        try:
            sites = [int(pk) for pk in (self.value() or "").split(",")]
        except ValueError as error:
            raise IncorrectLookupParameters(error) from None
        links = links_outside().filter(target__site__in=sites)
        return queryset.filter(pk__in=links.values("source"))


class SeedFilter(admin.SimpleListFilter):
    title = parameter_name = "seed"

    def lookups(self, request: HttpRequest, model_admin: admin.ModelAdmin[Any]) -> list[tuple[str, str]]:
        return [("yes", "Seeds only")]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Url]) -> QuerySet[Url]:
        # SQLite uses no index for a bare truth value.
        return queryset.filter(is_seed__in=[True]) if self.value() else queryset


@admin.register(Url)
class UrlAdmin(ExcludesSites[Url]):
    list_display = ["address", "state", "reason", "fetched_at"]
    list_filter = [UrlTopicFilter, StateFilter, FetchedFilter, SeedFilter, LinksOutsideFilter, ReachFilter]
    search_fields = ["address", "reason"]
    search_help_text = "An address, a site such as example.org, or words in the address or the reason."
    actions = ["fetch_again", "exclude_sites"]
    site_field = "site"
    fields = readonly_fields = (
        *("page", "state", "reason", "see_also", "topic", "site", "is_seed", "resource", "redirect", "referrer"),
        *("anchor", "priority", "relevance", "distance", "fetched_at", "attempts", "expiries"),
    )

    def get_ordering(self, request: HttpRequest) -> tuple[str, ...]:
        """Whichever order the index that serves the filter is in."""
        if "site" in request.GET:
            return ("-priority",) if request.GET.get("state") in Url.State.values else ("-state", "-priority")
        if request.GET.get("state") == stats.ANY_FETCHED:
            return ("-fetched_at",)
        return ("-pk",) if {"state", "seed", *NARROW_FILTERS} & request.GET.keys() else ("-fetched_at",)

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Url], search_term: str
    ) -> tuple[QuerySet[Url], bool]:
        if not (term := search_term.strip()):
            return queryset, False
        name, _, path = term.rpartition("://")[2].partition("/")
        if path and (known := url_ids_at(term)) and (found := queryset.filter(pk__in=known).order_by("pk")).exists():
            return found, False
        if "." in name and " " not in term:
            named = Site.objects.filter(origin__icontains=name.removeprefix("www.")).values_list("pk", flat=True)
            if 0 < len(sites := list(named[: MAX_SITES_SOUGHT + 1])) <= MAX_SITES_SOUGHT:
                on_sites = self._on_sites(request, sites)
                return (self.sift(request, on_sites, ["address"], path, is_scattered=True) if path else on_sites), False
        return self.sift(request, queryset, self.search_fields, term, is_scattered="site" in request.GET), False

    def _on_sites(self, request: HttpRequest, sites: list[int]) -> QuerySet[Url]:
        """The list's filters again, but with the topic asked of the sites, so that their index is the one used."""
        own = Site.objects.filter(pk__in=sites, topic=TopicFilter.chosen(request)).values_list("pk", flat=True)
        urls = Url.objects.filter(site__in=list(own)).order_by("-site_id", "-state", "-priority", "-pk")
        for each in (StateFilter, FetchedFilter, SeedFilter):
            urls = each(request, dict(request.GET.lists()), Url, self).queryset(request, urls)
        return urls

    @admin.display(description="address")
    def page(self, url: Url) -> str:
        return format_html('<a href="{0}" rel="noreferrer">{0}</a>', url.address)

    @admin.display(description="see also")
    def see_also(self, url: Url) -> str:
        trial = f"{reverse('curate:try', args=[url.topic.slug])}?{urlencode({'url': url.address})}"
        links = [
            format_html('<a href="{}">Its trail, and a fresh try</a>', trial),
            list_link(Link, "Links to it", target=url.pk),
            list_link(Link, "Links from it", source=url.pk),
        ]
        return format_html_join(" · ", "{}", ([link] for link in links))

    @admin.action(description="Fetch again, ahead of the rest", permissions=["curate"])
    def fetch_again(self, request: HttpRequest, queryset: QuerySet[Url]) -> None:
        if ids := self.chosen(request, queryset):
            count = sum(refetch(Url.objects.filter(pk__in=chunk)) for chunk in chunks(ids))
            self.message_user(request, f"{count:,} will be fetched next, if the crawl is running and its rules allow.")


@admin.register(Link)
class LinkAdmin(LargeAdmin[Link]):
    list_display = ["__str__", "source", "target", "what_became_of_it"]
    list_filter = [ReachFilter]
    ordering = ["-pk"]
    search_fields = ["anchor"]
    search_help_text = "An address, for the links to and from it, or words of the link's text."

    def get_queryset(self, request: HttpRequest) -> QuerySet[Link]:
        ends = Url.objects.only("address", "reason")
        return super().get_queryset(request).prefetch_related(Prefetch("source", ends), Prefetch("target", ends))

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Link], search_term: str
    ) -> tuple[QuerySet[Link], bool]:
        if ends := url_ids_at(search_term):
            return queryset.filter(source__in=ends) | queryset.filter(target__in=ends), False
        return self.sift(request, queryset, self.search_fields, search_term) if search_term.strip() else queryset, False

    @admin.display(description="what became of it")
    def what_became_of_it(self, link: Link) -> str:
        return link.target.reason


def url_ids_at(typed: str) -> list[int]:
    """The ids that an address has, in every topic."""
    with suppress(BadUrl):
        topics = list(Topic.objects.values_list("pk", flat=True))
        return list(
            Url.objects.filter(topic__in=topics, key=url_key(typed_address(typed))).values_list("pk", flat=True)
        )
    return []
