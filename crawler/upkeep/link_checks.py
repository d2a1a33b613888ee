"""A round of link checks. Any number of machines may run one at once."""

import logging
import time
from collections.abc import Iterable

from django.conf import settings
from django.db import transaction
from django.db.models import F
from django.db.models.functions import Left

from catalog.db.change_log import announce
from catalog.db.chunks import id_chunks
from catalog.db.each_topic import TopicFaults
from catalog.models import Flag, Resource, ResourceText, Topic
from crawler.fetching.services.service import ServiceError
from crawler.fetching.services.wayback import Wayback
from crawler.frontier.fence import Fence
from crawler.frontier.leased_queue import take_due
from crawler.models import LinkCheck
from crawler.pipeline.context import TopicContext, new_fetcher, new_reader
from crawler.reading.document import Document
from crawler.upkeep.connectivity import reach_of, vouched_for
from crawler.upkeep.due_queue import DAY, ask_each
from crawler.upkeep.first_fetch import note_first_fetches
from crawler.upkeep.health import settle
from crawler.upkeep.link_probe import LinkCheckResult, Sign, look

MAX_CHECKS = 300  # in one round
ROUND_SECONDS = 60  # for each of its steps
SAMPLE_CHARS = 20_000

log = logging.getLogger(__name__)


def check_links() -> None:
    if not settings.KB_LINK_CHECK_DAYS:
        note_first_fetches()
        return
    topics = _Topics()
    _forget_old_addresses()
    _enrol(topics)
    note_first_fetches()
    approved = LinkCheck.objects.filter(resource__status=Resource.Status.APPROVED)
    taken = take_due(approved.select_related("resource"), MAX_CHECKS)
    loaded = {check.pk: context for check in taken if (context := topics[check.resource.topic_id])}
    checks = [check for check in taken if check.pk in loaded]
    found = _probe_all(checks, loaded)
    dead = _settle((check, finding) for check, finding in found if not finding.may_be_ours)
    suspects = [(check, finding) for check, finding in found if finding.may_be_ours]
    fence = Fence.around({loaded[check.pk].exclusions.fence for check, _ in suspects})
    working = vouched_for([check.address for check, _ in suspects], fence)
    _settle((check, _excused(finding)) for check, finding in suspects if reach_of(check.address) not in working)
    # Asked again, since our connection may have come back only just in time for the test of other sites.
    dead += _settle(_probe_all([check for check, _ in suspects if reach_of(check.address) in working], loaded))
    if settings.KB_WAYBACK_URL:
        _find_copies(dead)
    topics.faults.raise_first()


class _Topics(dict[int, TopicContext | None]):
    """None for one that could not be loaded, and sits out the round."""

    def __init__(self) -> None:
        self.faults = TopicFaults()

    def __missing__(self, topic_id: int) -> TopicContext | None:
        self[topic_id] = None
        with self.faults.held(topic := Topic.objects.get(pk=topic_id)):
            self[topic_id] = TopicContext(topic)
        return self[topic_id]


def _forget_old_addresses() -> None:
    """What was found at an address says nothing about the one that a person has put in its place."""
    for ids in id_chunks(LinkCheck.objects.exclude(address=F("resource__url"))):
        with transaction.atomic():
            Resource.objects.filter(pk__in=ids).update(health=Resource.Health.UNCHECKED, archived_url="")
            Flag.objects.filter(resource__in=ids).from_link_checks().delete()
            for check in LinkCheck.objects.filter(pk__in=ids).select_related("resource"):
                LinkCheck(
                    pk=check.pk, address=check.resource.url, fingerprints=check.fingerprints, on_topic=check.on_topic
                ).save()
            announce(ids)


def _enrol(topics: _Topics) -> None:
    deadline = time.monotonic() + ROUND_SECONDS
    for ids in id_chunks(Resource.objects.public().filter(link_check=None)):
        resources = Resource.objects.filter(pk__in=ids).exclude(topic__in=topics.faults.topic_ids)
        texts = dict(ResourceText.objects.filter(pk__in=resources).values_list("pk", Left("text", SAMPLE_CHARS)))
        checks = []
        for resource in resources.prefetch_related("fingerprints", "addresses"):
            if (context := topics[resource.topic_id]) and resource.topic_id not in topics.faults.topic_ids:
                with topics.faults.held(context.topic):
                    checks.append(_first_check(resource, texts.get(resource.pk, ""), context))
        LinkCheck.objects.bulk_create(checks, ignore_conflicts=True)
        if time.monotonic() > deadline:
            return


def _first_check(resource: Resource, text: str, context: TopicContext) -> LinkCheck:
    check = LinkCheck(resource=resource, address=resource.url)
    check.on_topic = context.judge.glance(Document(resource.url, "text", resource.title, text)).passes
    if resource.origin != Resource.Origin.CRAWLED:
        check.due_at = resource.found_at.timestamp() + DAY
        return check
    check.due_at = resource.found_at.timestamp() + settings.KB_LINK_CHECK_DAYS * DAY
    check.alive_at = resource.found_at
    # With several addresses, the stored text may be that of another, such as the PDF behind a landing page.
    if len(resource.addresses.all()) == 1 and len(keys := [each.key for each in resource.fingerprints.all()]) > 1:
        check.fingerprints = keys
    return check


def _probe_all(checks: Iterable[LinkCheck], loaded: dict[int, TopicContext]) -> list[tuple[LinkCheck, LinkCheckResult]]:
    with new_fetcher() as fetcher, new_reader() as reader:

        def ask(check: LinkCheck) -> LinkCheckResult:
            return look(check, fetcher, reader, loaded[check.pk].judge, loaded[check.pk].exclusions.fence)

        return ask_each(checks, ask, ROUND_SECONDS)


def _excused(finding: LinkCheckResult) -> LinkCheckResult:
    return LinkCheckResult(
        Sign.OUTAGE, f"{finding.reason} No other site could be reached either, so this does not count."
    )


def _settle(found: Iterable[tuple[LinkCheck, LinkCheckResult]]) -> list[LinkCheck]:
    """Returns the checks of those that are dead and have no archived copy."""
    settled = ((check, settle(check, finding)) for check, finding in found)
    return [
        check
        for check, resource in settled
        if resource and resource.health == Resource.Health.DEAD and not resource.archived_url
    ]


def _find_copies(dead: Iterable[LinkCheck]) -> None:
    """Those that get none are asked about again at their next check."""
    wayback = Wayback(settings.KB_WAYBACK_URL, settings.KB_CONTACT_URL)
    deadline = time.monotonic() + ROUND_SECONDS
    for check in dead:
        try:
            copy = wayback.closest(check.address, check.alive_at.date() if check.alive_at else None)
        except ServiceError as error:
            log.warning("%s", error)
            return
        with transaction.atomic():
            if copy and Resource.objects.filter(pk=check.pk, health=Resource.Health.DEAD).update(archived_url=copy):
                announce([check.pk])
        if time.monotonic() > deadline:
            return
        time.sleep(settings.KB_CRAWL_DELAY)
