"""Keeps what would otherwise grow for ever within its bound. No resource, address or decision is ever removed."""

from datetime import timedelta
from typing import Any

from axes.models import AccessAttempt, AccessFailureLog, AccessLog
from django.conf import settings
from django.contrib.admin.models import LogEntry
from django.contrib.sessions.models import Session
from django.db import transaction
from django.db.models import Case, QuerySet, When
from django.utils import timezone
from django_q.models import Task

from canon.url_causes import UrlCause
from catalog.db.change_log import counter, start_epoch
from catalog.db.chunks import chunks, id_chunks
from catalog.models import Resource, ResourceText, Thumbnail, Tombstone, Topic
from crawler.frontier.locking import locked
from crawler.frontier.ranking import PINNED
from crawler.frontier.rendering import REMEMBER_SECONDS
from crawler.frontier.states import move
from crawler.models import ArticlePage, FindEvidence, Robots, ScriptedSite, Url

MAX_LOG_ROWS = 100_000  # in each log, however young
MAX_TOMBSTONES = 100_000
MAX_ROWS_AT_A_TIME = 200_000  # of one kind in one run
TEXTS_AT_ONCE = 20
CROWDED_OUT = "The frontier was full, and it was among the least promising. Another link to it brings it back."


def trim_logs() -> None:
    now = timezone.now()
    oldest = now - timedelta(days=settings.KB_LOG_DAYS)
    for model, when in (
        (Task, "stopped"),
        (LogEntry, "action_time"),
        (AccessLog, "attempt_time"),
        (AccessAttempt, "attempt_time"),
        (AccessFailureLog, "attempt_time"),
    ):
        rows = model._default_manager.all()
        _delete(rows.filter(**{f"{when}__lt": oldest}))
        for ids in chunks(_surplus(rows.order_by(when), MAX_LOG_ROWS)):
            rows.filter(pk__in=ids).delete()
    _delete(Session.objects.filter(expire_date__lt=now))
    _delete(Robots.objects.filter(expires_at__lt=oldest.timestamp(), moved_to=""))
    _delete(ScriptedSite.objects.filter(seen_at__lt=now.timestamp() - REMEMBER_SECONDS))


def trim_tombstones() -> None:
    """An index that is behind needs every tombstone since. So they go only with a new epoch, which rebuilds it."""
    if Tombstone.objects.count() > MAX_TOMBSTONES:
        stamp = counter().stamp
        start_epoch()
        _delete(Tombstone.objects.filter(stamp__lte=stamp))


def trim_texts(topic: Topic) -> None:
    """What was set aside loses its text first, and then what is least likely to be approved."""
    undecided = topic.resources.filter(
        status=Resource.Status.PENDING,
        origin=Resource.Origin.CRAWLED,
        keep_in_queue=False,
        decisions=None,
        full_text__isnull=False,
    )
    worst_first = undecided.order_by(Case(When(aside="", then=1), default=0), "score", "pk")
    for ids in chunks(_surplus(worst_first, settings.KB_UNDECIDED_TEXTS), TEXTS_AT_ONCE):
        with transaction.atomic():
            # Locked and asked again, since a moderator may have decided meanwhile.
            held = list(Resource.objects.filter(pk__in=ids).select_for_update().values_list("pk", flat=True))
            pruned = list(undecided.filter(pk__in=held).values_list("pk", flat=True))
            ResourceText.objects.filter(pk__in=pruned).delete()
            ArticlePage.objects.filter(resource__in=pruned).update(text="")
            Thumbnail.objects.filter(pk__in=pruned).delete()


def trim_decided(topic: Topic) -> None:
    """Remove what served only the review, once a decision is unlikely to be undone. The text stays, to learn from."""
    long_ago = timezone.now() - timedelta(days=settings.KB_LOG_DAYS)
    old = {"resource__topic": topic, "resource__decided_at__lt": long_ago}
    _delete(FindEvidence.objects.filter(**old).exclude(resource__status=Resource.Status.PENDING))
    rejected = old | {"resource__status": Resource.Status.REJECTED}
    _delete(Thumbnail.objects.filter(**rejected))
    pages = ArticlePage.objects.filter(**rejected).exclude(text="")
    for ids in id_chunks(pages, size=TEXTS_AT_ONCE):
        pages.filter(pk__in=ids).update(text="")


def trim_frontier(topic: Topic) -> None:
    """The least promising URLs stop waiting. Of those not worth fetching, the least promising are forgotten."""
    spare = Url.objects.filter(is_seed=False, resource=None, fetched_at=None, priority__lt=PINNED)
    waiting = spare.filter(state=Url.State.WAITING)
    skipped = spare.filter(state__in=[Url.State.SKIPPED, Url.State.OUTSIDE], redirected=None)
    for ids in chunks(_surplus(waiting.filter(topic=topic).order_by("priority", "pk"), settings.KB_FRONTIER_URLS)):
        move(topic, waiting.filter(pk__in=ids), Url.State.SKIPPED, CROWDED_OUT, cause=UrlCause.FRONTIER_FULL)
    for ids in chunks(_surplus(skipped.filter(topic=topic).order_by("priority", "pk"), settings.KB_FRONTIER_URLS)):
        with locked(topic):
            skipped.filter(pk__in=ids).delete()


def _surplus(worst_first: QuerySet[Any], bound: int) -> list[Any]:
    surplus = min(worst_first.count() - bound, MAX_ROWS_AT_A_TIME)
    return list(worst_first.values_list("pk", flat=True)[:surplus]) if surplus > 0 else []


def _delete(rows: QuerySet[Any]) -> None:
    for ids in id_chunks(rows):
        rows.filter(pk__in=ids).delete()
