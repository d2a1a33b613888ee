"""What search engines are told: which pages there are, and to keep out of the endless combinations of facets."""

from datetime import datetime
from typing import Any

from django.contrib.sitemaps import Sitemap
from django.db.models import Max, QuerySet
from django.urls import reverse

from catalog.models import Collection, InfoPage, Resource, Topic

Row = tuple[str, int, datetime | None]


class TopicPages(Sitemap[str]):
    def items(self) -> list[str]:
        slugs = Topic.objects.values_list("slug", flat=True)
        paths = [reverse(f"site:{page}", args=[slug]) for slug in slugs for page in ("topic", "about", "statistics")]
        pages = InfoPage.objects.filter(is_published=True).values_list("topic__slug", "slug")
        collections = Collection.objects.filter(is_published=True).values_list("topic__slug", "slug")
        return [
            *paths,
            *(reverse("site:page", args=names) for names in pages),
            *(reverse("site:collections", args=[slug]) for slug in sorted({slug for slug, _ in collections})),
            *(reverse("site:collection", args=names) for names in collections),
        ]

    def location(self, item: str) -> str:
        return item


class ResourcePages(Sitemap[Row]):
    limit = 5000

    def items(self) -> QuerySet[Resource, Any]:
        return Resource.objects.public().order_by("pk").values_list("topic__slug", "pk", "decided_at")

    def location(self, item: Row) -> str:
        return reverse("site:resource", args=item[:2])

    def lastmod(self, item: Row) -> datetime | None:
        return item[2]

    def get_latest_lastmod(self) -> datetime | None:
        latest: datetime | None = Resource.objects.public().aggregate(latest=Max("decided_at"))["latest"]
        return latest


SITEMAPS: dict[str, Any] = {"topics": TopicPages, "resources": ResourcePages}
