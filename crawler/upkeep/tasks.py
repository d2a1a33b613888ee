"""What the clock runs, besides the link checks. Each can run twice, on several machines, or be killed."""

from catalog.models import Topic
from crawler.upkeep import bounds
from crawler.upkeep.revisits import choose_hubs, revisit_hubs


def find_fresh() -> None:
    for topic in Topic.objects.filter(crawl__running=True):
        revisit_hubs(topic)


def tidy() -> None:
    bounds.trim_logs()
    bounds.trim_tombstones()
    for topic in Topic.objects.all():
        bounds.trim_texts(topic)
        bounds.trim_frontier(topic)
        choose_hubs(topic)
