"""Fresh finds: revisits the hubs, feeds and sitemaps that have led to finds, for addresses that are new.

A revisit leaves the page's own state and resource alone, and speaks only for addresses that the frontier does not know.
So no link is counted twice, and no page is judged twice.
"""

import time
from dataclasses import dataclass, replace
from http import HTTPStatus

from django.db.models import Count, F, Q
from django.utils import timezone

from canon.urls import text_key
from catalog.db.chunks import chunks
from catalog.models import Resource, Topic
from crawler.control.state import allowance
from crawler.fetching.client import FetchError
from crawler.fetching.transport import Transport
from crawler.frontier.leased_queue import release, take_due
from crawler.frontier.polite_fetch import Busy
from crawler.frontier.rendering import visit_page
from crawler.frontier.sitemaps import PRODUCTIVE_FINDS
from crawler.models import Revisit, Url
from crawler.pipeline.analyse import examine
from crawler.pipeline.context import TopicContext, new_fetcher, new_reader
from crawler.pipeline.download import interpret, is_readable
from crawler.pipeline.enqueue_links import add_new_links
from crawler.pipeline.results import PageResult
from crawler.reading.reader import Reader
from crawler.upkeep.due_queue import DAY, HOUR, PATIENCE_SECONDS, ask_each, conditions, validators

MAX_HUBS = 2000  # in one topic
MAX_REVISITS = 40  # in one round, for each topic
ROUND_SECONDS = 30
FIRST_INTERVAL, MIN_INTERVAL, MAX_INTERVAL = DAY, 3 * HOUR, 60 * DAY

_READ = (Url.State.HUB, Url.State.KEPT, Url.State.NEAR_MISS, Url.State.OFF_TOPIC)


@dataclass(frozen=True, slots=True)
class Seen:
    result: PageResult
    validators: tuple[str, str] | None = None


def choose_hubs(topic: Topic) -> None:
    """Revisit what led to most finds, and the feeds and sitemaps of productive sites. Rejected ones are ignored."""
    finds = Url.objects.filter(topic=topic, state=Url.State.KEPT, referrer__isnull=False, resource__aside="")
    wanted = finds.exclude(resource__status=Resource.Status.REJECTED)
    led_to = dict(wanted.values_list("referrer").annotate(finds=Count("pk")).order_by("-finds")[: 5 * MAX_HUBS])
    read = Url.objects.filter(topic=topic, state__in=_READ, fetched_at__isnull=False)
    hubs: list[Url] = []
    for ids in chunks(led_to):
        productive = [pk for pk in ids if led_to[pk] >= PRODUCTIVE_FINDS]
        hubs += read.filter(Q(state=Url.State.HUB) | Q(is_seed=True) | Q(pk__in=productive), pk__in=ids)
    listings = read.filter(state=Url.State.HUB, relevance=None, site__finds__gte=F("site__rejected") + PRODUCTIVE_FINDS)
    hubs += listings.order_by("-site__finds")[:MAX_HUBS]
    chosen = {url.pk: url for url in sorted(hubs, key=lambda url: -led_to.get(url.pk, 0))[:MAX_HUBS]}
    scheduled = set(Revisit.objects.filter(url__topic=topic).values_list("pk", flat=True))
    for ids in chunks(scheduled - chosen.keys()):
        Revisit.objects.filter(pk__in=ids).delete()
    for ids in chunks(chosen.keys() - scheduled):
        Revisit.objects.bulk_create([_first_revisit(chosen[pk]) for pk in ids], ignore_conflicts=True)


def revisit_hubs(topic: Topic) -> None:
    """One round. A topic that rests at one of its limits is left in peace."""
    scheduled = Revisit.objects.filter(url__topic=topic).select_related("url")
    if not (due := take_due(scheduled, min(MAX_REVISITS, allowance(topic)[0]))):
        return
    loaded = TopicContext(topic)
    with new_fetcher() as fetcher, new_reader() as reader:
        found = ask_each(due, lambda revisit: _look(revisit, loaded, fetcher, reader), ROUND_SECONDS)
    for revisit, seen in found:
        _settle(revisit, seen, loaded)


def _first_revisit(url: Url) -> Revisit:
    due_at = (url.fetched_at or timezone.now()).timestamp() + FIRST_INTERVAL
    return Revisit(url=url, address=url.address, interval=FIRST_INTERVAL, due_at=due_at)


def _look(revisit: Revisit, loaded: TopicContext, fetcher: Transport, reader: Reader) -> Seen:
    try:
        reply = visit_page(
            revisit.address,
            fetcher,
            exclusions=loaded.exclusions,
            headers=conditions(revisit),
            want=is_readable,
            patience_seconds=PATIENCE_SECONDS,
        ).reply
    except Busy:
        raise
    except FetchError as error:
        return Seen(PageResult(Url.State.LATER if error.transient else Url.State.FAILED, str(error)))
    if reply.status == HTTPStatus.NOT_MODIFIED:
        return Seen(PageResult(Url.State.HUB, "It has not changed."))
    if isinstance(answer := interpret(reply), PageResult):
        return Seen(answer)
    return Seen(replace(examine(answer, loaded.judge, reader), find=None), validators(reply))


def _settle(revisit: Revisit, seen: Seen, loaded: TopicContext) -> None:
    result, new = seen.result, 0
    if seen.validators:
        revisit.etag, revisit.last_modified = seen.validators
        links_key = text_key(" ".join(sorted(link.url for link, _ in result.links)))
        new = add_new_links(loaded, revisit.url, result) if links_key != revisit.links_key else 0
        revisit.links_key = links_key
    # A passing failure, which may be ours, says nothing about how often the page changes.
    if result.state != Url.State.LATER:
        revisit.interval = min(max(revisit.interval * (0.5 if new else 2), MIN_INTERVAL), MAX_INTERVAL)
    release(
        revisit,
        **{name: getattr(revisit, name) for name in ("etag", "last_modified", "links_key", "interval")},
        reason=f"New addresses: {new:,}." if seen.validators else result.reason,
        checked_at=timezone.now(),
        due_at=time.time() + revisit.interval,
    )
