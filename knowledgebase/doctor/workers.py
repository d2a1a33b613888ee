"""Whether work is being done."""

from collections.abc import Iterator
from datetime import timedelta

from django.conf import settings
from django.utils import timezone
from django_q.brokers import get_broker
from django_q.models import Failure

from catalog.models import Topic
from crawler.control.clock import has_future_times
from crawler.control.slots import CLUSTER as SHIFTS
from crawler.control.state import State, standing
from knowledgebase import heartbeats
from knowledgebase.doctor.result import CheckResult, fault, ok, warning

LONG_QUEUE = 100
LATELY = timedelta(days=1)


def examine_workers() -> Iterator[CheckResult]:
    for cluster in heartbeats.CLUSTERS:
        if machines := heartbeats.machines(cluster):
            yield ok(f"The cluster “{cluster}” is running on {', '.join(machines)}.")
        else:
            loss = "nothing is crawled" if cluster == SHIFTS else "nothing is imported, learned or checked"
            yield fault(f"The cluster “{cluster}” is not running, so {loss}. Run `knowledgebase start` or `work`.")
    failures = Failure.objects.filter(stopped__gte=timezone.now() - LATELY)
    if latest := failures.values_list("func", flat=True).first():
        yield warning(
            f"Tasks that failed in the last day: {failures.count():,}, the latest being {latest}."
            " Failed tasks, under “For whoever runs the server” in the admin, says why."
        )


def examine_clock() -> Iterator[CheckResult]:
    if has_future_times():
        yield fault(
            "Stored times lie in the future, which holds work up. Check the clock of every machine."
            " Once they are right, running workers mend this within a minute."
        )


def examine_broker() -> Iterator[CheckResult]:
    refusals: tuple[type[Exception], ...] = ()
    if settings.KB_REDIS_URL:
        from redis import RedisError

        refusals = (RedisError,)
    try:
        waiting = sum(get_broker(cluster).queue_size() for cluster in heartbeats.CLUSTERS)
    except refusals as error:
        yield fault(f"Redis says: {str(error).rstrip('.')}. Check KB_REDIS_URL, and that the server is running.")
        return
    text = f"Tasks waiting in {'Redis' if settings.KB_REDIS_URL else 'the database'}: {waiting:,}."
    if waiting > LONG_QUEUE:
        yield warning(f"{text} Add a worker, and see that all machines have the same KB_REDIS_URL, or none.")
    else:
        yield ok(text)


def examine_crawls() -> Iterator[CheckResult]:
    for topic in Topic.objects.filter(crawl__running=True):
        stands = standing(topic)
        if stands.state == State.STALLED:
            yield fault(f"{topic.slug} has stalled: no shift has run lately. See the workers, and their log.")
        else:
            yield ok(f"{topic.slug}: {stands.state}. {stands.why}")
