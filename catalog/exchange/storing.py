"""Stores a chunk of imported rows, whole or not at all."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from django.contrib.auth.models import User
from django.db import connection, transaction
from django.db.models import Count, Exists, Max, OuterRef
from django.utils import timezone

from canon.urls import site_of
from catalog.db.change_log import announce
from catalog.exchange.merge_row import Draft, PreparedRow
from catalog.models import Address, Decision, FoundKeyword, Resource, ResourceText, Topic


@dataclass(frozen=True, slots=True)
class RowOutcome:
    was_known: bool
    changed: bool
    kept: list[str]  # the fields in which the resource kept its own value, against the row's
    filled: Sequence[str] = ()  # the columns that the rows of its chunk have given the resource so far
    resource: Resource | None = None


@transaction.atomic
def store(
    topic: Topic, offers: Sequence[PreparedRow], user: User | None, batch: Decision | None = None
) -> list[RowOutcome]:
    """What became of each row."""
    owners = _owners(topic, [key for offer in offers for key in offer.addresses])
    outcomes = []
    changed: dict[int, Draft] = {}
    for offer in offers:
        known = next((owners[key] for key in offer.addresses if key in owners), None)
        draft = known or _new_draft(topic, offer.entry.urls[0])
        free = {key: url for key, url in offer.addresses.items() if key not in owners}
        owners |= dict.fromkeys(free, draft)
        if took := not draft.resource.merged_into_id and draft.take(offer, free):
            changed[id(draft)] = draft
        outcomes.append(RowOutcome(bool(known), took, draft.keeps(offer), list(draft.before), draft.resource))
    drafts = list(changed.values())
    _insert([draft for draft in drafts if draft.is_new])
    _update([draft for draft in drafts if not draft.is_new])
    _attach(drafts)
    Decision.objects.bulk_create(_decision(draft, user, batch) for draft in drafts)
    announce([draft.resource.pk for draft in drafts if draft.resource.status == Resource.Status.APPROVED])
    return outcomes


def _owners(topic: Topic, keys: list[int]) -> dict[int, Draft]:
    """The stored resources that have these addresses, locked."""
    ids = dict(Address.objects.filter(topic=topic, key__in=keys).values_list("key", "resource_id"))
    resources: Iterable[Any] = (
        Resource.objects.select_for_update()
        .filter(pk__in=ids.values())
        .annotate(
            has_text=Exists(ResourceText.objects.filter(resource=OuterRef("pk")).exclude(text="")),
            has_keywords=Exists(FoundKeyword.objects.filter(resource=OuterRef("pk"))),
            was_undone=Exists(Decision.objects.filter(resource=OuterRef("pk"), action=Decision.Action.UNDO)),
        )
    )
    drafts = {row.pk: Draft(row, row.has_text, row.has_keywords, row.was_undone) for row in resources}
    return {key: drafts[pk] for key, pk in ids.items() if pk in drafts}


def _new_draft(topic: Topic, url: str) -> Draft:
    resource = Resource(
        topic_id=topic.pk,
        url=url,
        site=site_of(url),
        origin=Resource.Origin.IMPORTED,
        reason="It was imported.",
        health=Resource.Health.UNCHECKED,
    )
    return Draft(resource, is_new=True)


def _insert(drafts: list[Draft]) -> None:
    now = timezone.now()
    resources = [draft.resource for draft in drafts]
    for draft in drafts:
        draft.resource.found_at = now
        draft.resource.rank_quality(len(draft.keywords))
    if connection.features.can_return_rows_from_bulk_insert:
        Resource.objects.bulk_create(resources)
        return
    newest = Resource.objects.aggregate(pk=Max("pk"))["pk"] or 0
    Resource.objects.bulk_create(resources)
    ids = dict(Resource.objects.filter(pk__gt=newest, found_at=now).values_list("url", "pk"))
    for resource in resources:
        resource.pk = ids[resource.url]


def _update(drafts: list[Draft]) -> None:
    found = FoundKeyword.objects.filter(resource__in=[draft.resource.pk for draft in drafts])
    counts = dict(found.order_by().values_list("resource").annotate(Count("pk")))
    for draft in drafts:
        resource = draft.resource
        resource.rank_quality(len(draft.keywords) or counts.get(resource.pk, 0))
        Resource.objects.filter(pk=resource.pk).update(
            **_after(draft), quality=resource.quality, version=resource.version + 1, scored_with=0
        )
    ResourceText.objects.filter(pk__in=[draft.resource.pk for draft in drafts if draft.text]).delete()


def _attach(drafts: list[Draft]) -> None:
    Address.objects.bulk_create(
        Address(topic_id=draft.resource.topic_id, resource_id=draft.resource.pk, url=url, key=key)
        for draft in drafts
        for key, url in draft.addresses.items()
    )
    ResourceText.objects.bulk_create(
        ResourceText(resource_id=draft.resource.pk, text=draft.text) for draft in drafts if draft.is_new or draft.text
    )
    FoundKeyword.objects.bulk_create(
        FoundKeyword(resource_id=draft.resource.pk, keyword=keyword, count=count)
        for draft in drafts
        for keyword, count in draft.keywords.items()
    )


def _decision(draft: Draft, user: User | None, batch: Decision | None) -> Decision:
    """That of a new resource holds only its verdict, since the rest would store the whole file twice."""
    resource = draft.resource
    gained = {"addresses": draft.addresses, "text": draft.text, "keywords": draft.keywords}
    names = ", ".join(name for name, value in gained.items() if value)
    return Decision(
        topic_id=resource.topic_id,
        resource_id=resource.pk,
        user=user,
        who=user.get_username() if user else "",
        action=Decision.Action.IMPORT,
        why=f"Added: {names}." if names and not draft.is_new else "",
        before={} if draft.is_new else draft.before,
        after={"status": resource.status, "rejection": resource.rejection} if draft.is_new else _after(draft),
        follows=batch,
    )


def _after(draft: Draft) -> dict[str, Any]:
    return {name: getattr(draft.resource, name) for name in draft.before}
