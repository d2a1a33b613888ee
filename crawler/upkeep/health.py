"""What the result of a link check does to a resource. Nothing here removes one, or changes what a person decided."""

import time
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from canon.urls import site_of, url_key
from catalog.db.change_log import announce
from catalog.models import Address, Resource, ResourceText
from catalog.models.resource import MAX_TEXT_CHARS
from crawler.frontier import leased_queue
from crawler.models import LinkCheck
from crawler.upkeep.due_queue import DAY, HOUR
from crawler.upkeep.link_probe import LinkCheckResult, LinkWarning, Sign, same_site

FAILURES_TO_DIE = 3
TIME_TO_DIE = timedelta(days=7)
RETRY_FAILURE_SECONDS = 4 * DAY
RETRY_OUTAGE_SECONDS = 6 * HOUR

Health = Resource.Health
_PUBLIC_FIELDS = ("url", "site", "health", "archived_url")


@transaction.atomic
def settle(check: LinkCheck, finding: LinkCheckResult) -> Resource | None:
    """Record a finding, unless another worker has taken the check over or a person has changed the address."""
    resource = Resource.objects.select_for_update().filter(pk=check.pk).first()
    if not (resource and resource.url == check.address and leased_queue.unchanged(check).exists()):
        return None
    before = {name: getattr(resource, name) for name in _PUBLIC_FIELDS}
    check.checked_at, check.reason = timezone.now(), finding.reason
    if finding.sign is Sign.FAILURE:
        _count_failure(check, resource)
    elif finding.sign is Sign.UNCLEAR and resource.health != Health.DEAD:
        resource.health = Health.UNVERIFIABLE
    elif finding.sign is Sign.CHANGED and finding.doubt and resource.health != Health.DEAD:
        resource.health = Health.CHANGED
    elif finding.sign in (Sign.ALIVE, Sign.CHANGED) and not finding.doubt:
        _note_life(check, resource, finding)
    if finding.doubt:
        _warn(finding.doubt, resource)
    check.due_at, check.lease = time.time() + _seconds_to_next(finding, resource), 0
    check.save()
    changed = [name for name, value in before.items() if getattr(resource, name) != value]
    resource.save(update_fields=changed)
    if changed:
        announce([resource.pk])
    return resource


def _count_failure(check: LinkCheck, resource: Resource) -> None:
    check.failures, check.failing_since = check.failures + 1, check.failing_since or timezone.now()
    if check.failures >= FAILURES_TO_DIE and timezone.now() - check.failing_since >= TIME_TO_DIE:
        resource.health = Health.DEAD
    elif resource.health != Health.DEAD:
        resource.health = Health.UNVERIFIABLE


def _note_life(check: LinkCheck, resource: Resource, finding: LinkCheckResult) -> None:
    check.alive_at, check.failures, check.failing_since = timezone.now(), 0, None
    check.etag, check.last_modified = finding.validators or (check.etag, check.last_modified)
    check.fingerprints = list(finding.fingerprints) or check.fingerprints
    check.on_topic = check.on_topic or finding.on_topic
    resource.health, resource.archived_url = Health.CHANGED if finding.sign is Sign.CHANGED else Health.ALIVE, ""
    resource.flags.open().from_link_checks().delete()
    if finding.moved_to:
        _follow(check, resource, finding.moved_to)
    if finding.text and resource.origin == Resource.Origin.CRAWLED:
        # It lacks one if it was approved after the bound on undecided texts had taken it.
        _, is_new = ResourceText.objects.get_or_create(
            resource=resource, defaults={"text": finding.text[:MAX_TEXT_CHARS]}
        )
        if is_new:
            announce([resource.pk])


def _follow(check: LinkCheck, resource: Resource, url: str) -> None:
    resource.health, check.reason = Health.MOVED, f"It redirects for good to {url}"
    if "url" in resource.edited_fields or not same_site(resource.url, url):
        return
    address, _ = Address.objects.get_or_create(
        topic_id=resource.topic_id, key=url_key(url), defaults={"resource": resource, "url": url}
    )
    if address.resource_id != resource.pk:
        _warn(LinkWarning.SAME_AS_OTHER, resource)
        return
    check.reason = f"Its address was updated from {resource.url}"
    check.address, resource.url, resource.site = url, url, site_of(url)


def _warn(warning: LinkWarning, resource: Resource) -> None:
    """A warning that a moderator has closed is not raised again. One that meets another open flag waits."""
    if not resource.flags.filter(Q(cause=warning.cause) | Q(is_open=True)).exists():
        resource.flags.create(cause=warning.cause)


def _seconds_to_next(finding: LinkCheckResult, resource: Resource) -> float:
    usual: float = settings.KB_LINK_CHECK_DAYS * DAY
    if finding.sign is Sign.OUTAGE:
        return min(usual, RETRY_OUTAGE_SECONDS)
    if finding.sign is Sign.FAILURE and resource.health != Health.DEAD:
        return min(usual, RETRY_FAILURE_SECONDS)
    return usual
