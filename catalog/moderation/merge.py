"""Makes two resources one, and one two. Both are decisions, and can be undone.

A merged copy keeps its row, text and history, and its public page leads to the keeper, which gets its addresses
and cameras.
"""

from django.contrib.auth.models import User
from django.db import transaction

from canon.urls import site_of, url_key
from catalog.models import Address, Decision, Resource, ResourceText
from catalog.moderation.decisions import FLAG, Conflict, changes_to_revert, decide, last_merge, verdict
from catalog.moderation.edits import EDITABLE_FIELDS, FIELD_GROUPS, PART_FIELDS, Edits, field
from catalog.moderation.own_edits import own_edits_for

MAX_LOOK_ALIKES = 3


def merge(copy: Resource, keeper: Resource, user: User | None, edits: Edits | None = None) -> Decision:
    if copy.pk == keeper.pk or copy.topic_id != keeper.topic_id:
        raise Conflict("Only two different resources of one topic can be merged.")
    changes = _as_copy_of(keeper)
    with transaction.atomic():
        # In the order of their ids, so that two merges in opposite directions cannot deadlock.
        pair = Resource.objects.filter(pk__in=[copy.pk, keeper.pk]).order_by("pk").select_for_update()
        public = [resource.pk for resource in pair if resource.status == Resource.Status.APPROVED]
        if public == [copy.pk]:
            raise Conflict(
                f"“{copy}” is public and “{keeper}” is not. Keep the public one, or approve the other first."
            )
        return decide(copy, user, Decision.Action.MERGE, changes, edits, f"It is the same work as “{keeper}”.")


def pass_on_edits(merging: Decision, copy: Resource, keeper: Resource, user: User | None) -> list[str]:
    """Give the keeper the edits that came with a merge. Says which fields it kept, as a person's work or its own."""
    edited = [name for name in EDITABLE_FIELDS if field(name).attname in merging.after]
    differing = [name for name in edited if getattr(copy, name) != getattr(keeper, name)]
    groups = [next((group for group in FIELD_GROUPS if name in group), (name,)) for name in differing]
    passed = [
        name
        for group in groups
        if group[0] not in ("url", "superseded_by", *PART_FIELDS, *keeper.edited_fields)
        for name in group
    ]
    own_edits, own_kept = own_edits_for(keeper, merging)
    if edits := {name: getattr(copy, name) for name in passed} | own_edits:
        decide(keeper, user, Decision.Action.EDIT, {}, edits, f"From its copy “{copy}”.", follows=merging)
    return [name for name in differing if name not in passed] + own_kept


@transaction.atomic
def separate(address: Address, user: User | None) -> Decision:
    """Take an address from its resource. What was merged comes back as it was; any other address joins the queue."""
    keeper = Resource.objects.select_for_update().get(pk=address.resource_id)
    if not keeper.addresses.filter(pk=address.pk).exists():
        raise Conflict("Someone else has moved that address in the meantime.")
    if address.key == url_key(keeper.url):
        raise Conflict("The main address cannot be separated. Separate the others instead.")
    merged = (copy for copy in keeper.copies.all() if url_key(copy.url) == address.key)
    copy = next(merged, None) or _copy_at(address.url, keeper)
    changes = verdict(Resource.Status.PENDING) | {"merged_into_id": None}
    if earlier := last_merge(copy):
        changes |= {name: getattr(copy, name) for name in changes}
        changes |= changes_to_revert(earlier)
    return decide(copy, user, Decision.Action.SEPARATE, changes, why=f"It is not the same work as “{keeper}”.")


def look_alikes(resource: Resource) -> list[Resource]:
    """Other resources with the same title or DOI, public ones first."""
    others = Resource.objects.filter(topic=resource.topic_id, merged_into=None).exclude(pk=resource.pk)
    same = others.filter(title__iexact=resource.title) if resource.title else others.none()
    if resource.doi:
        same |= others.filter(doi__iexact=resource.doi)
    return list(same.order_by("status", "pk")[:MAX_LOOK_ALIKES])


def _as_copy_of(keeper: Resource) -> dict[str, object]:
    return verdict(Resource.Status.REJECTED, Resource.Rejection.DUPLICATE) | {"merged_into_id": keeper.pk}


def _copy_at(url: str, keeper: Resource) -> Resource:
    """The row that an address would have had, if a person and not the crawler had joined it to the keeper."""
    copy = Resource.objects.create(
        topic_id=keeper.topic_id,
        url=url,
        site=site_of(url),
        score=keeper.score,
        keep_in_queue=True,
        reason=f"It was separated from “{keeper}”.",
        **{name: value for name, value in _as_copy_of(keeper).items() if name != FLAG},
    )
    ResourceText.objects.create(resource=copy)
    return copy
