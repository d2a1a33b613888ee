"""Tells which pages are wanted whatever their keywords, because a source that takes all has listed them."""

from crawler.models import SourceEntry, Url


def is_taken(url: Url) -> bool:
    """Whether it was listed, or an address that redirects to it was."""
    ids = earlier = [url.pk]
    for _ in range(url.hops):
        earlier = list(Url.objects.filter(redirect__in=earlier).values_list("pk", flat=True)[:100])
        ids = [*ids, *earlier]
    return SourceEntry.objects.filter(url__in=ids, source__take_all=True, is_deleted=False).exists()
