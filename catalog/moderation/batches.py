"""A change to many resources, which is one entry among the decisions.

That entry, the batch, is a decision with no resource. Each resource gets a decision of its own, which follows it.
Every resource is changed in a transaction of its own, so work that was cut short can simply be run again.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.template.defaultfilters import pluralize
from django.utils.text import Truncator

from catalog.db.chunks import chunks
from catalog.models import Correction, Decision, Resource
from catalog.moderation.decisions import Conflict

MAX_LISTED_SKIPS = 200
MAX_TITLE_CHARS = 80
FOR_SITE = "site"  # in the `after` of a batch that spreads a correction, which may have been removed since

ResourceChange = Callable[[Resource], Decision | None]
"""Decides on a locked resource. It gives None if there is nothing to change, and raises Conflict to skip it."""

Progress = Callable[[int, int], None]  # is told how many have been seen to, and of how many


@dataclass(slots=True)
class BatchOutcome:
    done: int = 0
    unchanged: int = 0
    skipped: int = 0
    skips: list[str] = field(default_factory=list)  # the first MAX_LISTED_SKIPS, each with its cause

    def skip(self, what: object, cause: str) -> None:
        self.skipped += 1
        if self.skipped <= MAX_LISTED_SKIPS:
            self.skips.append(f"“{Truncator(str(what)).chars(MAX_TITLE_CHARS)}”: {cause}")

    def summary(self, done_as: str = "Changed") -> str:
        counts = {done_as: self.done, "Already so": self.unchanged, "Left alone": self.skipped}
        told = [(label, count) for label, count in counts.items() if count or label == done_as]
        return " ".join(f"{label}: {count:,} resource{pluralize(count)}." for label, count in told)

    def problems(self, most: int = MAX_LISTED_SKIPS) -> list[str]:
        listed = self.skips[:most]
        return [*listed, f"And {self.skipped - len(listed):,} more."] if self.skipped > len(listed) else listed


def begin(topic_id: int, user: User | None, description: str, correction: Correction | None = None) -> Decision:
    return Decision.objects.create(
        topic_id=topic_id,
        user=user,
        who=user.get_username() if user else "",
        action=Decision.Action.BATCH,
        why=description,
        after={FOR_SITE: correction.site} if correction else {},
        correction=correction,
    )


def carry_out(
    batch: Decision, ids: Collection[int], change: ResourceChange, progress: Progress = lambda done, total: None
) -> BatchOutcome:
    """It stops if someone undoes the batch meanwhile."""
    outcome = BatchOutcome()
    for chunk in chunks(ids):
        done_before = set(batch.followers.filter(resource__in=chunk).values_list("resource", flat=True))
        outcome.done += len(done_before)
        for pk in chunk:
            if pk not in done_before and not _change_one(batch, pk, change, outcome):
                return outcome
            progress(outcome.done + outcome.unchanged + outcome.skipped, len(ids))
    return outcome


def drop_if_empty(batch: Decision) -> bool:
    """Says whether it was."""
    deleted, _ = Decision.objects.filter(pk=batch.pk, followers=None, merged_names=None, undone_by=None).delete()
    return bool(deleted)


@transaction.atomic
def _change_one(batch: Decision, pk: int, change: ResourceChange, outcome: BatchOutcome) -> bool:
    """False if the batch has been undone."""
    resource = Resource.objects.select_for_update().filter(pk=pk, topic=batch.topic_id).first()
    if Decision.objects.filter(undoes=batch).exists():
        return False
    if resource is None or resource.merged_into_id:
        outcome.skip(resource or f"Resource {pk}", "It has been deleted or merged into another.")
        return True
    try:
        with transaction.atomic():
            decision = change(resource)
    except Conflict as conflict:
        outcome.skip(resource, str(conflict))
    except ValidationError as error:
        outcome.skip(resource, " ".join(error.messages))
    else:
        if decision:
            Decision.objects.filter(pk=decision.pk).update(follows=batch)
        outcome.done += bool(decision)
        outcome.unchanged += not decision
    return True
