"""The weekly e-mail, and the warning that a crawl has stalled. Each goes out once, however many machines try."""

import logging
from collections.abc import Callable
from datetime import timedelta
from functools import cache
from typing import NamedTuple

from django.conf import settings
from django.core.mail import send_mail
from django.db.models import QuerySet, Sum
from django.template.loader import render_to_string
from django.utils import timezone

from catalog.db.each_topic import for_each_topic
from catalog.models import Resource, Topic
from crawler import jobs
from crawler.control.state import CrawlStatus, State, crawl_of, standing
from crawler.models import Crawl, Job, Recipient
from crawler.services import stats

WEEK = timedelta(days=7)
SENDING_TIME = timedelta(hours=7)  # after the start of Monday
IDLE_TIME = timedelta(minutes=15)  # with work to do, and no page fetched
WAITING_TIME = timedelta(days=2)  # for sites that do not answer: longer than the longest wait between tries
LISTED_RESOURCES = 10

log = logging.getLogger(__name__)


class Email(NamedTuple):
    subject: str
    body: str


class Sent(NamedTuple):
    messages: int = 0
    failures: int = 0


def send_due() -> Sent:
    """Run every few minutes. What could not be sent is tried again the next time."""
    if not settings.KB_EMAIL_URL:
        return Sent()
    now = timezone.localtime() - SENDING_TIME
    week = now.toordinal() - now.weekday()
    results: list[bool] = []

    def send_weekly(topic: Topic) -> None:
        results.extend(_send_once(topic.recipients.filter(weekly=True), "last_week", week, weekly_letter, topic))

    def warn_of_stall(topic: Topic) -> None:
        crawl = crawl_of(topic)
        if _has_stalled(crawl, standing(topic)):
            recipients = topic.recipients.filter(stalls=True)
            results.extend(_send_once(recipients, "last_stall", crawl.pages, stall_letter, topic))

    for_each_topic(Topic.objects.filter(recipients__isnull=False).distinct(), send_weekly, warn_of_stall)
    return Sent(results.count(True), results.count(False))


def send_now(job: Job, pk: int) -> jobs.Result:
    """The weekly summary, out of turn, which also shows whether the mail server works."""
    topic = jobs.topic_of(job)
    if not settings.KB_EMAIL_URL or not (recipient := topic.recipients.filter(pk=pk).first()):
        raise jobs.JobFailed("No mail server is set, or the address has been taken off the list.")
    try:
        send(weekly_letter(topic), recipient)
    except OSError as error:
        raise jobs.JobFailed(f"The mail server did not take the message: {error}") from error
    return {"summary": f"The weekly summary has been sent to {recipient}."}


def weekly_letter(topic: Topic) -> Email:
    since = timezone.now() - WEEK
    finds = topic.resources.filter(found_at__gte=since, aside="").exclude(status=Resource.Status.REJECTED)
    broken = topic.resources.public().filter(health=Resource.Health.DEAD)
    tallies = topic.tallies.filter(day__gt=timezone.localdate(since))
    return _letter(
        "weekly",
        topic,
        f"{finds.count():,} new this week",
        finds=finds.order_by("-score")[:LISTED_RESOURCES],
        find_count=finds.count(),
        broken=broken.order_by("-stamp")[:LISTED_RESOURCES],
        broken_count=broken.count(),
        queued=topic.resources.queued().count(),
        pages=tallies.aggregate(pages=Sum("count"))["pages"] or 0,
        troubles=stats.service_troubles(topic),
    )


def stall_letter(topic: Topic) -> Email:
    return _letter("stall", topic, "crawling has stalled", crawl=crawl_of(topic))


def send(letter: Email, recipient: Recipient) -> None:
    """Raises OSError."""
    send_mail(letter.subject, letter.body, None, [recipient.email])


def _letter(name: str, topic: Topic, headline: str, **context: object) -> Email:
    shared = {"topic": topic, "standing": standing(topic), "site_url": settings.KB_SITE_URL}
    return Email(" ".join(f"{topic}: {headline}".split()), render_to_string(f"mail/{name}.txt", shared | context))


def _has_stalled(crawl: Crawl, now: CrawlStatus) -> bool:
    """Notes when it was first seen idle. One look is not enough: a crawl may only just have woken."""
    since, has_work = crawl.idle_since, now.state in (State.RUNNING, State.STALLED)
    last_life = max(filter(None, [crawl.last_page_at, crawl.started_at]), default=crawl.topic.created_at)
    if not has_work or not since or last_life > since:
        Crawl.objects.filter(pk=crawl.pk).update(idle_since=timezone.now() if has_work else None)
        return now.state == State.WAITING and last_life < timezone.now() - WAITING_TIME
    return since < timezone.now() - IDLE_TIME


def _send_once(
    recipients: QuerySet[Recipient], field: str, occasion: int, write: Callable[[Topic], Email], topic: Topic
) -> list[bool]:
    """Whoever writes the occasion into a recipient's field sends the letter, and takes it back if that fails."""
    write, results = cache(write), []
    for recipient in recipients.filter(**{f"{field}__lt": occasion}):
        letter, before = write(topic), {field: getattr(recipient, field)}
        if Recipient.objects.filter(pk=recipient.pk, **before).update(**{field: occasion}):
            try:
                send(letter, recipient)
                results.append(True)
            except OSError as error:
                log.warning("The e-mail to %s could not be sent: %s", recipient, error)
                Recipient.objects.filter(pk=recipient.pk).update(**before)
                results.append(False)
    return results
