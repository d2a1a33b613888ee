"""Adds a verdict to the review screen: reject a resource and exclude its site, in one step that can be undone."""

from django.contrib.auth.models import User

from catalog.admin.verdicts import VerdictAction, offer
from catalog.models import Decision, Resource
from catalog.moderation import decisions
from catalog.moderation.edits import Edits
from crawler.frontier.url_rules import add_rule, remove_rule
from crawler.models import UrlRule


def reject_and_exclude(resource: Resource, user: User, edits: Edits) -> Decision:
    site = resource.site
    is_new = not UrlRule.objects.filter(topic=resource.topic_id, kind=UrlRule.Kind.SITE, pattern=site).exists()
    decision = decisions.reject(resource, user, edits=edits, why=_why(site) if is_new else "")
    add_rule(resource.topic, UrlRule.Kind.SITE, site, user.get_username())
    return decision


def lift_exclusion(decision: Decision) -> None:
    """Only a rule that this very decision made is removed."""
    for rule in UrlRule.objects.filter(topic=decision.topic_id, kind=UrlRule.Kind.SITE, added_by=decision.who):
        if decision.why == _why(rule.pattern):
            remove_rule(rule)


def _why(site: str) -> str:
    return f"Off topic, and the site {site} was excluded."


offer(
    VerdictAction(
        "exclude",
        "Reject and exclude the site",
        "Rejected, and its site excluded",
        reject_and_exclude,
        key="x",
        button="Exclude site",
        in_bulk=False,
        take_back=lift_exclusion,
    )
)
