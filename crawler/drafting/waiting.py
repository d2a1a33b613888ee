"""Which find the model is asked about next."""

import time
from typing import NamedTuple

from django.db.models import Max

from canon.urls import text_key
from catalog.db.each_topic import TopicFaults
from catalog.models import ModelDraft, Resource, ResourceText, Topic
from crawler.drafting.question import Brief

LIKELIEST = 500  # of each topic's queue. The rest get their turn as it is reviewed
RETRY_SECONDS = 3600  # after a find's first failure. Each further wait is four times the last


class WaitingFind(NamedTuple):
    resource: Resource
    text: str
    brief: Brief
    brief_key: int


def next_find(model_name: str) -> WaitingFind | None:
    """Topics take turns, so that they share the budget. A topic's fault is raised once no other has a find."""
    latest = dict(ModelDraft.objects.values_list("resource__topic").annotate(Max("asked_at")))
    topics = [topic for topic in Topic.objects.defer("logo") if topic.traits.is_bibliographic]
    faults = TopicFaults()
    for topic in sorted(topics, key=lambda topic: latest.get(topic.pk, 0)):
        with faults.held(topic):
            if find := _next_in(topic, model_name):
                return find
    faults.raise_first()
    return None


def _next_in(topic: Topic, model_name: str) -> WaitingFind | None:
    """A draft is made again once the model, the criteria or the categories have changed."""
    brief = Brief.of(topic)
    key = text_key(f"{model_name}\n{brief.instructions}")
    queue = topic.resources.queued().order_by("-score", "pk").values_list("pk", "part_of_key")[:LIKELIEST]
    # Parts come last, since most are decided together with their work.
    ids = [pk for pk, _ in sorted(queue, key=lambda row: row[1] is not None)]
    drafts = ModelDraft.objects.only("answered_with", "asked_at", "failures").in_bulk(ids)
    for pk in ids:
        if pk not in drafts or _is_due(drafts[pk], key):
            stored = ResourceText.objects.select_related("resource").filter(pk=pk).first()
            if stored and stored.text.strip():
                return WaitingFind(stored.resource, stored.text, brief, key)
    return None


def _is_due(draft: ModelDraft, key: int) -> bool:
    wait = RETRY_SECONDS * 4 ** (draft.failures - 1) if draft.failures else 0
    return draft.answered_with != key and draft.asked_at + wait <= time.time()
