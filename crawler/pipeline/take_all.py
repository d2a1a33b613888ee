"""Tells which pages are wanted whatever their keywords, because a source that takes all has listed them."""

from crawler.frontier.chains import keys_leading_to
from crawler.models import SourceEntry, Url


def is_taken(url: Url) -> bool:
    """Whether it was listed, or an address that redirects to it was."""
    keys = keys_leading_to(url.topic_id, url.key) if url.hops else [url.key]
    urls = Url.objects.filter(topic=url.topic_id, key__in=keys)
    return SourceEntry.objects.filter(url__in=urls, source__take_all=True, is_deleted=False).exists()
