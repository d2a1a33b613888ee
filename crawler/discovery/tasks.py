"""What django-q runs by the clock, for the topics that are being crawled."""

from catalog.models import Topic
from crawler.discovery.imported import reread_discarded
from crawler.discovery.openalex_fallback import queue_blocked_articles
from crawler.discovery.queries import run_due


def reread_imports() -> None:
    for topic in Topic.objects.filter(crawl__running=True):
        reread_discarded(topic)


def search_again() -> None:
    for topic in Topic.objects.filter(crawl__running=True):
        run_due(topic)
        queue_blocked_articles(topic)
