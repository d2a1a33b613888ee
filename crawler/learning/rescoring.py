"""Judges what awaits review again, whenever the topic's keywords, categories or models have changed."""

import json
import math
import time
from collections.abc import Callable, Collection
from dataclasses import replace
from typing import Any

from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from canon.url_causes import UrlCause
from catalog.db.bulk import update_rows
from catalog.db.chunks import chunks
from catalog.models import Resource, Topic
from catalog.search.semantic.pages import recall
from crawler.control.described import cannot_judge
from crawler.judging.assessment import Assessment, Signal, Verdict
from crawler.models import FindEvidence
from crawler.pipeline.context import TopicContext
from crawler.pipeline.profiles import encoder_for
from crawler.pipeline.site_records.find_evidence import ROLE_REASONS

RESOURCES_AT_ONCE = 50
BROUGHT_BACK = "It had been set aside, but is no longer taken for a miss."

_FIELDS = ("score", "weighty_terms", "primary_category", "secondary_category", "aside", "reason", "scored_with")


def rescore(topic: Topic, seconds: float = math.inf, progress: Callable[[str], None] = lambda _: None) -> int:
    """Returns how many were judged. The stalest go first, so that the end of a long queue gets its turn."""
    deadline = time.monotonic() + seconds
    topic.refresh_from_db()
    stale = list(_stale(topic).order_by("scored_with", "-score").values_list("pk", flat=True))
    if not stale or cannot_judge(topic):
        return 0
    loaded, done = TopicContext(topic), 0
    for ids in chunks(stale, RESOURCES_AT_ONCE):
        done += _rescore(loaded, ids)
        progress(f"{done:,} of {len(stale):,} waiting resources judged")
        if time.monotonic() > deadline:
            break
    return done


def awaits_rescoring(topic: Topic) -> bool:
    return _stale(topic).exists()


def _stale(topic: Topic) -> QuerySet[Resource]:
    """What a moderator has open is left for later, so that they approve the categories that they saw."""
    pending = Resource.objects.filter(topic=topic, status=Resource.Status.PENDING)
    return pending.exclude(Q(scored_with=topic.revision) | Q(claimed_until__gt=timezone.now()))


def _rescore(loaded: TopicContext, ids: Collection[int]) -> int:
    stale = _stale(loaded.topic).filter(pk__in=ids)
    said = {}
    found = stale.annotate(text=F("full_text__text"), is_whole=F("evidence__is_whole"))
    recall(encoder_for(loaded.topic), Resource, {row.pk: (row.title, row.text or row.synopsis) for row in found})
    for row in found:
        signals = [Signal(**signal) for signal in row.signals]
        # Only the crawler's own finds ever had to pass the gate.
        gated = row.origin == Resource.Origin.CRAWLED and bool(row.text or signals)
        text = row.text or row.synopsis
        assessment = loaded.judge.reconsider(row.title, text, signals, gated=gated)
        if row.is_whole:  # it stands or falls with its parts, whatever its front page says
            assessment = replace(assessment, verdict=Verdict.QUEUE, reason=row.reason)
        said[row.pk, row.version] = assessment, gated, bool(text or signals)
    with transaction.atomic():
        # Read again under a lock: a moderator, a rule or a curator may have acted while the judge was thinking.
        current = list(stale.select_for_update().order_by("pk"))
        categories = dict(loaded.topic.categories.values_list("slug", "pk"))
        roles = dict(FindEvidence.objects.filter(pk__in=ids).values_list("pk", "role"))
        rows = [
            (
                *_values(row, *said[row.pk, row.version], categories, roles.get(row.pk, "")),
                loaded.topic.revision,
                row.pk,
            )
            for row in current
            if (row.pk, row.version) in said
        ]
        update_rows(Resource, _FIELDS, rows)
    return len(rows)


def _values(
    resource: Resource, assessment: Assessment, gated: bool, has_text: bool, categories: dict[str, int], role: str
) -> tuple[Any, ...]:
    filed = [resource.primary_category_id, resource.secondary_category_id]
    if "primary_category" not in resource.edited_fields and (has_text or resource.title):
        filed = [*(categories[slug] for slug in assessment.categories if slug in categories), None, None][:2]
    placing = _placing(resource, assessment, gated, role) if has_text or role else (resource.aside, resource.reason)
    return assessment.score, json.dumps(assessment.weighty_terms), *filed, *placing


def _placing(resource: Resource, assessment: Assessment, gated: bool, role: str) -> tuple[str, str]:
    """The cause of its being set aside, if any, and the reason for where it is."""
    if resource.keep_in_queue or resource.aside in (Resource.Aside.RULE, Resource.Aside.WITHDRAWN):
        return resource.aside, resource.reason
    if role and resource.origin == Resource.Origin.CRAWLED:
        return role, ROLE_REASONS[role]
    if assessment.verdict is not Verdict.QUEUE:
        missed = Resource.Aside.NO_WEBCAM if assessment.url_cause == UrlCause.NO_WEBCAM else Resource.Aside.GATE
        return str(assessment.aside_cause or missed), assessment.reason
    if gated:
        return "", assessment.reason
    return "", BROUGHT_BACK if resource.aside else resource.reason
