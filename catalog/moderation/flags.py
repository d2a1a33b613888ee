"""What a decision does to a resource's flags."""

from catalog.models import Decision, Resource


def close_flags(resource: Resource, decision: Decision) -> None:
    resource.flags.open().update(is_open=False, closed_by=decision)


def reopen_flags(resource: Resource, closed_by: Decision) -> None:
    """Open those that a decision closed and that still apply."""
    closed = resource.flags.filter(closed_by=closed_by)
    if resource.health == Resource.Health.ALIVE:
        closed.from_link_checks().delete()
    closed.update(is_open=True, closed_by=None)
