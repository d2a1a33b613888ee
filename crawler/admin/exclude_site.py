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
    why = f"Off topic, and the site {site} was excluded." if is_new else ""
    decision = decisions.reject(resource, user, edits=edits, why=why)
    rule = add_rule(resource.topic, UrlRule.Kind.SITE, site, user.get_username())
    if is_new:
        UrlRule.objects.filter(pk=rule.pk).update(decision=decision)
    return decision


def lift_exclusion(decision: Decision) -> None:
    """Only a rule that this very decision made is removed."""
    for rule in UrlRule.objects.filter(decision=decision):
        remove_rule(rule)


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
