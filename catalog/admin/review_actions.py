"""Carries out what a moderator chose on a card: a verdict, a merge or a skip."""

from dataclasses import dataclass

from django.contrib.auth.models import User
from django.db import transaction
from django.template.defaultfilters import pluralize

from catalog.admin.forms import ReviewForm
from catalog.admin.verdicts import APPROVE, MERGE, SKIP, VERDICTS
from catalog.models import Decision, Resource
from catalog.moderation import assignments, decisions, merge, works
from catalog.moderation.edits import field
from catalog.moderation.snapshots import ResourceSnapshot


@dataclass(frozen=True, slots=True)
class ReviewOutcome:
    decision: Decision | None
    message: str


def carry_out(choice: str, resource: Resource, user: User, form: ReviewForm) -> ReviewOutcome:
    """The form is valid, unless the choice is to skip a card that has no edits."""
    shown = form.shown_parts()
    if choice == SKIP:
        outcome = _skip(resource, user, form, shown)
    elif choice == MERGE:
        outcome = _merge(resource, user, form)
    else:
        outcome = _give_verdict(choice, resource, user, form, shown)
    assignments.release([resource.pk, *(part.pk for part in shown)], user)
    return outcome


def _skip(resource: Resource, user: User, form: ReviewForm, parts: list[ResourceSnapshot]) -> ReviewOutcome:
    if not form.edited_names():
        return ReviewOutcome(None, "Skipped")
    decision = decisions.edit(resource, user, form.edits())
    works.edit_parts(decision, resource, parts, user)
    return ReviewOutcome(decision, "Saved and skipped")


def _merge(resource: Resource, user: User, form: ReviewForm) -> ReviewOutcome:
    keeper = form.cleaned_data["keeper"]
    with transaction.atomic():
        decision = merge.merge(resource, keeper, user, form.edits())
        withheld = merge.pass_on_edits(decision, resource, keeper, user)
    if withheld:
        names = ", ".join(str(field(name).verbose_name) for name in withheld)
        return ReviewOutcome(decision, f"Merged. The other keeps its own {names}, and yours stays with the copy")
    return ReviewOutcome(decision, "Merged, with your edits" if form.edited_names() else "Merged")


def _give_verdict(
    choice: str, resource: Resource, user: User, form: ReviewForm, parts: list[ResourceSnapshot]
) -> ReviewOutcome:
    verdict, unticked = VERDICTS[choice], form.unticked_parts()
    decision = verdict.give_as_shown(resource, user, form.edits(approving=choice == APPROVE), form.snapshot)
    ticked = [part for part in parts if part.pk not in unticked]
    done = works.decide_parts(decision, resource, ticked, user)
    works.edit_parts(decision, resource, [part for part in parts if part.pk in unticked], user)
    message = f"{verdict.done}, with {done} part{pluralize(done)}" if done else verdict.done
    if left := len(ticked) - done:
        message += f" ({left} that changed meanwhile {pluralize(left, 'was,were')} left alone)"
    return ReviewOutcome(decision, message)
