"""Writers to a topic's frontier take turns."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.db import transaction

from canon.data_files import read_lines
from catalog.models import Topic
from crawler.models import Crawl, UrlRule

SOCIAL_MEDIA = Path(__file__).parent / "data" / "social_media.txt"


def crawl_of(topic: Topic) -> Crawl:
    """A topic's crawl. The first call also gives the topic its list of social media."""
    if crawl := Crawl.objects.filter(topic=topic).first():
        return crawl
    with transaction.atomic():
        crawl, is_new = Crawl.objects.get_or_create(topic=topic)
        if is_new:
            sites = read_lines(SOCIAL_MEDIA)
            UrlRule.objects.bulk_create(UrlRule(topic=topic, kind=UrlRule.Kind.SOCIAL, pattern=site) for site in sites)
    return crawl


@contextmanager
def locked(topic: Topic) -> Iterator[Crawl]:
    """A transaction in which nobody else changes the topic's URLs or sites. Keep it under about 50 ms."""
    with transaction.atomic():
        try:
            crawl = Crawl.objects.select_for_update().get(pk=topic.pk)
        except Crawl.DoesNotExist:
            crawl = crawl_of(topic)
        yield crawl
