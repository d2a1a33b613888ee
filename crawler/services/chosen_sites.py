"""What the curator's pages say about the chosen sites, and the job that follows a change to them."""

from collections import defaultdict
from typing import NamedTuple

from django.db.models import QuerySet
from django.template.defaultfilters import pluralize

from catalog.models import Topic
from crawler import jobs
from crawler.frontier.chosen_sites import sort_frontier
from crawler.frontier.fence import Fence
from crawler.frontier.url_rules import Exclusions
from crawler.models import ChosenSite, Job, Link, Url
from crawler.services.stats import MAX_COUNTED, count_urls

LISTED_SITES = 10
MAX_LINKS_READ = 20_000  # so that the dashboard does not wait for a million


class OutsideSite(NamedTuple):
    name: str
    pages: int  # good ones that link to it
    links: int  # its addresses that wait outside
    is_partly_chosen: bool
    site_ids: tuple[int, ...] = ()


def sort_urls(job: Job) -> jobs.Result:
    topic = jobs.topic_of(job)
    jobs.report(job, 0, None, "Going through the waiting links")
    held, released = sort_frontier(topic)
    counts = (f"Links {what}: {count:,}." for what, count in (("held back", held), ("released", released)) if count)
    return {"summary": " ".join([reach_of_crawl(topic), *counts])}


def reach_of_crawl(topic: Topic) -> str:
    fence = Fence.of(topic)
    if not (count := len(fence.patterns)):
        return "The crawl may go to any site."
    documents = ", and takes the documents linked from there" if fence.takes_documents else ""
    return f"The crawl keeps to {count:,} chosen {pluralize(count, 'site,sites')}{documents}."


def what_is_outside(topic: Topic) -> str:
    """A sentence, or "" if no URL is."""
    count = count_urls(topic, Url.State.OUTSIDE)
    return f"URLs outside the chosen sites: {count:,}{'+' if count == MAX_COUNTED else ''}." if count else ""


def links_outside() -> QuerySet[Link]:
    """Links are kept only from pages that are on topic or are hubs. Those from rejected pages do not count."""
    return Link.objects.filter(target__state=Url.State.OUTSIDE).exclude(source__approved=False)


def most_linked_outside(topic: Topic) -> list[OutsideSite]:
    if not topic.chosen_sites.exists():
        return []
    links = links_outside().filter(target__topic=topic)
    pages, site_ids = defaultdict(set), defaultdict(set)
    for origin, site_id, page_id in links.values_list("target__site__origin", "target__site", "source")[
        :MAX_LINKS_READ
    ]:
        pages[name := ChosenSite.site_of(origin + "/")].add(page_id)
        site_ids[name].add(site_id)
    exclusions, outside = Exclusions.of(topic), Url.objects.filter(state=Url.State.OUTSIDE)
    homes = {name: f"https://{name}/" for name in sorted(pages, key=lambda name: (-len(pages[name]), name))}
    names = [name for name, home in homes.items() if not (exclusions.match(home) or exclusions.fence.holds(home))]
    return [
        OutsideSite(
            name,
            links_outside().filter(target__site__in=site_ids[name]).values("source").distinct().count(),
            outside.filter(site__in=site_ids[name]).count(),
            exclusions.fence.whole_sites.holds(homes[name]),
            tuple(sorted(site_ids[name])),
        )
        for name in names[:LISTED_SITES]
    ]
