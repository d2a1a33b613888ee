"""What django-q runs by the clock, for the topics that are being crawled."""

from catalog.models import Topic
from crawler.seeding.blocked import queue_blocked_articles
from crawler.seeding.imported import follow_imports
from crawler.seeding.queries import run_due


def follow_all_imports() -> None:
    for topic in Topic.objects.filter(crawl__running=True):
        follow_imports(topic)


def search_again() -> None:
    for topic in Topic.objects.filter(crawl__running=True):
        run_due(topic)
        queue_blocked_articles(topic)
