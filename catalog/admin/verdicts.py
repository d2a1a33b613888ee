"""The verdicts that the review screen, a resource's page and the list of resources all offer."""

from collections.abc import Callable
from dataclasses import dataclass

from django.contrib.auth.models import User
from django.db import transaction

from catalog.models import Decision, Resource
from catalog.moderation import decisions
from catalog.moderation.edits import Edits
from catalog.moderation.snapshots import ResourceSnapshot

APPROVE = "approve"
SKIP, MERGE = "skip", "merge"  # what the review screen offers beside the verdicts

Give = Callable[[Resource, User, Edits], Decision]


@dataclass(frozen=True, slots=True)
class VerdictAction:
    name: str
    label: str
    done: str  # what is said afterwards
    give: Give
    key: str = ""  # on the review screen, which offers only the verdicts that have one
    button: str = ""  # its short label there
    in_bulk: bool = True
    take_back: Callable[[Decision], None] | None = None  # told of every undone decision, to reverse any side effect

    def give_as_shown(self, resource: Resource, user: User, edits: Edits, shown: ResourceSnapshot | None) -> Decision:
        """An approval publishes the record that was shown, whatever the crawler has made of it since."""
        if self.name != APPROVE or shown is None:
            return self.give(resource, user, edits)
        with transaction.atomic():
            shown.restore()
            return self.give(resource, user, edits)


VERDICTS: dict[str, VerdictAction] = {}


def offer(verdict: VerdictAction) -> None:
    """Other apps add theirs as the admin loads."""
    VERDICTS[verdict.name] = verdict


def after_undoing(decision: Decision) -> None:
    for verdict in VERDICTS.values():
        if verdict.take_back:
            verdict.take_back(decision)


def _rejection(rejection: Resource.Rejection, key: str, described: str) -> VerdictAction:
    return VerdictAction(
        rejection.value.replace(" ", "_"),
        f"Reject as {described}",
        f"Rejected as {described}",
        lambda resource, user, edits: decisions.reject(resource, user, rejection, edits),
        key,
        str(rejection.label),
    )


def _bring_back(resource: Resource, user: User, edits: Edits) -> Decision:
    return decisions.requeue(resource, user, edits=edits)


offer(VerdictAction(APPROVE, "Approve", "Approved", decisions.approve, "a", "Approve"))
offer(_rejection(Resource.Rejection.OFF_TOPIC, "r", "off topic"))
offer(_rejection(Resource.Rejection.DUPLICATE, "d", "a duplicate"))
offer(_rejection(Resource.Rejection.POOR_QUALITY, "q", "poor quality"))
offer(VerdictAction("bring_back", "Bring back to the queue", "Brought back to the queue", _bring_back))
