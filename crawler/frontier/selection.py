"""A few URLs to which one stretch of crawling keeps, leaving the rest of the frontier alone."""

import time
from collections.abc import Collection

from django.db.models import Q, QuerySet

from crawler.models import Url


class UrlSelection:
    def __init__(self, ids: Collection[int]) -> None:
        self._urls = Url.objects.filter(pk__in=ids)

    def ready_sites(self) -> list[tuple[int, int, str]]:
        """The id, host's id and host name of each site that may be asked for one of them now."""
        now = time.time()
        ready = self._waiting().filter(site__due_at__lte=now, site__host__ready_at__lte=now)
        return list(ready.values_list("site", "site__host", "site__host__name").distinct())

    def one_of_each(self, site_ids: Collection[int]) -> list[Url]:
        first = dict(self._waiting().filter(site__in=site_ids).order_by("priority").values_list("site", "pk"))
        return list(Url.objects.filter(pk__in=first.values()))

    def has_work(self, within_seconds: float) -> bool:
        """Whether any is being fetched, or can be so soon."""
        horizon = time.time() + within_seconds
        host_is_near = Q(site__host__ready_at__lte=horizon) | ~Q(site__host__lease=0)
        is_near = Q(state=Url.State.WAITING, site__due_at__lte=horizon) & host_is_near
        return self._urls.filter(Q(state=Url.State.FETCHING) | is_near).exists()

    def _waiting(self) -> QuerySet[Url]:
        return self._urls.filter(state=Url.State.WAITING)
