"""Repeats a moderator's correction on the other finds of the same site, now and in future.

Each change is an edit in the record of decisions, so no crawl overwrites it and it can be undone.
"""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from catalog.db.chunks import id_chunks
from catalog.models import Correction, Decision, Resource
from catalog.moderation import batches
from catalog.moderation.decisions import decide, undo_each
from catalog.moderation.edits import Edits
from catalog.moderation.names import Spellings, as_list, respell_find
from catalog.moderation.undo_batch import undo_batch

MAX_CORRECTED_AT_ONCE = 1000  # the rest are corrected as they come up for review


def suggested_by(decision: Decision) -> list[Correction]:
    """The corrections that would repeat a decision's edits, unsaved. Those that are stored already are left out."""
    resource = decision.resource
    if resource is None or decision.undoes_id or decision.correction_id or hasattr(decision, "undone_by"):
        return []
    suggested = []
    for name in decision.after.keys() & Correction.Field.values:
        before, after = as_list(decision.before.get(name)), as_list(decision.after[name])
        old, new = [each for each in before if each not in after], [each for each in after if each not in before]
        if before and not old:
            continue  # an author who was added to others says nothing about other finds
        correction = Correction(topic_id=resource.topic_id, site=resource.site, field=name, old=old, new=new)
        if name == Correction.Field.AUTHORS:
            organisations = decision.after.get("corporate_authors", resource.corporate_authors)
            correction.organisations = [each for each in new if each in organisations]
        if not any(other.new == new for other in _replaced_by(correction)):
            suggested.append(correction)
    return sorted(suggested, key=lambda correction: correction.field)


def count_matches(correction: Correction, user: User) -> int:
    """How many finds `spread` would change."""
    return sum(1 for _ in _matches(correction, user))


def spread(correction: Correction, user: User) -> int:
    """Store it, and say how many finds it changed. Cards that this user holds are changed too."""
    with transaction.atomic():
        Correction.objects.filter(pk__in=[other.pk for other in _replaced_by(correction)]).delete()
        correction.who = user.get_username()
        correction.save()
        batches.begin(correction.topic_id, user, f"Correct {correction.site}: {correction}", correction)
    return sum(_apply(correction, pk, user) for pk in _matches(correction, user))


def apply_corrections(resource: Resource, user: User | None = None) -> None:
    """Give a stored find its site's corrections and the merged names, and bring `resource` up to date.

    `user` may be holding it.
    """
    respell_find(resource)  # first, since a correction names what a moderator saw
    for correction in Correction.objects.filter(topic=resource.topic_id, site=resource.site):
        if _edits(correction, resource) and _apply(correction, resource.pk, user):
            resource.refresh_from_db()


def take_back(correction: Correction, user: User) -> tuple[int, int]:
    """Remove it and undo its edits. Says how many were undone, and how many stay since a person has built on them."""
    if batch := _batch_of(correction):
        outcome = undo_batch(batch, user)
        return outcome.done, outcome.skipped
    ids = list(correction.decisions.filter(undone_by=None).values_list("pk", flat=True))
    correction.delete()
    done = undo_each(ids, user)
    return done, len(ids) - done


def _apply(correction: Correction, pk: int, user: User | None) -> bool:
    with transaction.atomic():
        resource = _correctable(correction, user).select_for_update().filter(pk=pk).first()
        if resource is None or not _is_machines(resource) or not (edits := _edits(correction, resource)):
            return False
        edits = {**edits, **Spellings(correction.topic_id).respelled(edits)}
        why = f"A correction for {correction.site}."
        decide(
            resource, None, Decision.Action.EDIT, {}, edits, why, follows=_batch_of(correction), correction=correction
        )
    return True


def _batch_of(correction: Correction) -> Decision | None:
    """It is the first of its decisions. A correction that was made before there were batches has none."""
    first = correction.decisions.order_by("pk").first()
    return first if first and first.is_batch else None


def _matches(correction: Correction, user: User) -> Iterator[int]:
    finds = _correctable(correction, user).only(correction.field, "corporate_authors", "edited_fields")
    on_site = Resource.objects.filter(topic=correction.topic_id, site=correction.site)
    rows = (find for ids in id_chunks(on_site) for find in list(finds.filter(pk__in=ids)))
    return islice((find.pk for find in rows if _is_machines(find) and _edits(correction, find)), MAX_CORRECTED_AT_ONCE)


def _correctable(correction: Correction, user: User | None) -> QuerySet[Resource]:
    """What waits, less what someone else holds, what a person has worked on, and what it has been applied to before."""
    history = Decision.objects.filter(resource=OuterRef("pk"))
    in_force = history.filter(undone_by=None, undoes=None).exclude(action=Decision.Action.RESPELL)
    is_free = Q(claimed_by=None) | Q(claimed_by=user) | Q(claimed_until__lte=timezone.now())
    finds = Resource.objects.filter(is_free, ~Exists(in_force.filter(correction=None)), status=Resource.Status.PENDING)
    if correction.pk:
        finds = finds.exclude(Exists(history.filter(correction=correction)))
    return finds.annotate(is_corrected=Exists(in_force))


def _is_machines(find: Any) -> bool:
    """Whether its edited fields, if it has any, came from corrections."""
    return find.is_corrected or not find.edited_fields


def _edits(correction: Correction, resource: Resource) -> Edits:
    """Empty if the resource does not have the old value."""
    values, old = as_list(getattr(resource, correction.field)), correction.old
    if not (set(old) <= set(values) if old else not values):
        return {}
    if correction.field != Correction.Field.AUTHORS:
        return {correction.field: next(iter(correction.new), "")}
    at = values.index(old[0]) if old else 0
    authors = [name for name in dict.fromkeys([*values[:at], *correction.new, *values[at:]]) if name not in old]
    organisations = {*resource.corporate_authors, *correction.organisations}
    return {"authors": authors, "corporate_authors": [name for name in authors if name in organisations]}


def _replaced_by(correction: Correction) -> list[Correction]:
    alike = Correction.objects.filter(topic=correction.topic_id, site=correction.site, field=correction.field)
    return [other for other in alike if other.old == correction.old]
