"""What the clock runs, besides the link checks. Each can run twice, on several machines, or be killed."""

from catalog.models import Topic
from crawler.upkeep import retention
from crawler.upkeep.revisits import choose_hubs, revisit_hubs


def find_fresh() -> None:
    for topic in Topic.objects.filter(crawl__running=True):
        revisit_hubs(topic)


def tidy() -> None:
    retention.trim_logs()
    retention.trim_tombstones()
    for topic in Topic.objects.all():
        retention.trim_texts(topic)
        retention.trim_frontier(topic)
        choose_hubs(topic)
