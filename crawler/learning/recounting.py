"""Finds the keywords in stored text again after they have changed. No resource changes its status by this."""

import math
import time
from collections import defaultdict
from collections.abc import Collection

from django.db import transaction

from canon.keywords import fold
from canon.urls import text_key
from catalog.db.bulk import insert_rows, update_models
from catalog.db.change_log import announce
from catalog.db.chunks import id_chunks
from catalog.models import FoundKeyword, Resource, Topic
from crawler.frontier.locking import crawl_of
from crawler.judging.assessment import TopicConfig
from crawler.judging.gate import Gate
from crawler.models import Crawl

RESOURCES_AT_ONCE = 40


def recount(topic: Topic, seconds: float = math.inf) -> None:
    """Work for about so long. The next call goes on from there."""
    deadline = time.monotonic() + seconds
    terms, crawl = topic.terms(), crawl_of(topic)
    wanted = text_key(repr(terms))
    if crawl.judged_with != wanted:
        crawl.judged_with, crawl.judged_to = wanted, 0
        crawl.save(update_fields=["judged_with", "judged_to"])
    if crawl.judged_to is None:
        return
    gate = Gate(TopicConfig(terms=terms))
    ours = Crawl.objects.filter(pk=topic.pk, judged_with=wanted)
    for ids in id_chunks(topic.resources.filter(pk__gt=crawl.judged_to), RESOURCES_AT_ONCE):
        _write(_changed_keywords(gate, ids))
        if not ours.update(judged_to=ids[-1]) or time.monotonic() > deadline:
            return
    ours.update(judged_to=None)


def _changed_keywords(gate: Gate, ids: Collection[int]) -> dict[int, dict[str, int]]:
    stored: dict[int, dict[str, int]] = defaultdict(dict)
    for pk, keyword, count in FoundKeyword.objects.filter(resource__in=ids).values_list("resource", "keyword", "count"):
        stored[pk][keyword] = count
    changed = {}
    columns = ("pk", "title", "full_text__text", "synopsis", "edited_fields")
    for pk, title, text, synopsis, edited_fields in Resource.objects.filter(pk__in=ids).values_list(*columns):
        found = dict(gate.find(title, text or synopsis).keywords)
        if "found_keywords" in edited_fields:  # an import listed them
            given = set(map(fold, stored[pk]))
            found = stored[pk] | {keyword: n for keyword, n in found.items() if fold(keyword) not in given}
        if found != stored[pk]:
            changed[pk] = found
    return changed


def _write(keywords: dict[int, dict[str, int]]) -> None:
    if not keywords:
        return
    with transaction.atomic():
        resources = list(Resource.objects.filter(pk__in=keywords).select_for_update().order_by("pk"))
        FoundKeyword.objects.filter(resource__in=keywords).delete()
        rows = [(resource.pk, *found) for resource in resources for found in keywords[resource.pk].items()]
        insert_rows(FoundKeyword, ["resource", "keyword", "count"], rows)
        for resource in resources:
            resource.rank_quality(len(keywords[resource.pk]))
        update_models(resources, ["quality"])
        announce([resource.pk for resource in resources if resource.status == Resource.Status.APPROVED])
