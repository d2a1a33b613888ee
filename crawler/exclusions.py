"""A topic's URL rules: which addresses they match, and what saving or removing one does."""

from collections.abc import Iterable
from functools import reduce
from operator import or_
from urllib.parse import quote, unquote

from django.db import transaction
from django.db.models import Q, QuerySet

from canon.urls import host_of
from catalog.chunks import chunks
from catalog.models import Resource, Topic
from crawler.frontier.locking import crawl_of
from crawler.frontier.states import UNFETCHED, move
from crawler.models import Site, Url, UrlRule


class Exclusions:
    def __init__(self, rules: Iterable[UrlRule]) -> None:
        rules = list(rules)
        self._sites = {rule.pattern: rule for rule in rules if rule.kind != UrlRule.Kind.PART}
        self._parts = {unquote(rule.pattern): rule for rule in rules if rule.kind == UrlRule.Kind.PART}

    @classmethod
    def of(cls, topic: Topic) -> "Exclusions":
        crawl_of(topic)
        return cls(UrlRule.objects.filter(topic=topic))

    def match(self, url: str) -> UrlRule | None:
        site = host_of(url)
        while site:
            if site in self._sites:
                return self._sites[site]
            site = site.partition(".")[2]
        whole = unquote(url).lower()
        after_host = whole[whole.index("/", len("https://")) :]
        # A plain part, such as "alumni", says nothing about a host's name. One with a slash may begin in it.
        return next(
            (rule for part, rule in self._parts.items() if part in (whole if "/" in part else after_host)), None
        )


def reason_for(rule: UrlRule) -> str:
    if rule.kind == UrlRule.Kind.PART:
        return f"Its address holds the excluded part “{rule.pattern}”."
    return f"{rule.pattern} is {'social media' if rule.kind == UrlRule.Kind.SOCIAL else 'an excluded site'}."


def add_rule(topic: Topic, kind: str, pattern: str, who: str = "") -> UrlRule:
    """Save a rule, clear the frontier and the queue of its matches, and flag the approved ones. Raises ValueError."""
    crawl_of(topic)
    pattern = UrlRule.tidy(kind, pattern)
    twins = (rule for rule in topic.rules.filter(kind=kind, pattern=pattern) if rule.pattern == pattern)
    rule = next(twins, None) or topic.rules.create(kind=kind, pattern=pattern, added_by=who)
    topic.revise()
    reason = reason_for(rule)
    for ids in chunks(matching_urls(rule)):
        move(topic, Url.objects.filter(pk__in=ids, state__in=UNFETCHED), Url.State.EXCLUDED, reason, rule=rule)
    for ids in chunks(matching_resources(rule)):
        with transaction.atomic():
            resources = Resource.objects.filter(pk__in=ids)
            pending = resources.filter(status=Resource.Status.PENDING, keep_in_queue=False)
            pending.exclude(aside=Resource.Aside.RULE).update(aside=Resource.Aside.RULE, reason=reason)
            resources.public().filter(flag="").update(flag=reason)
    return rule


def remove_rule(rule: UrlRule) -> None:
    """Delete a rule and bring back what it removed, unless another rule matches that too."""
    topic = rule.topic
    others = Exclusions(topic.rules.exclude(pk=rule.pk))
    for ids in chunks(matching_resources(rule)):
        with transaction.atomic():
            for pk, url in Resource.objects.filter(pk__in=ids).values_list("pk", "url"):
                resource, heir = Resource.objects.filter(pk=pk), others.match(url)
                resource.filter(flag=reason_for(rule)).update(flag=reason_for(heir) if heir else "")
                resource.filter(aside=Resource.Aside.RULE).update(
                    aside=Resource.Aside.RULE if heir else "",
                    reason=reason_for(heir) if heir else f"The rule against “{rule.pattern}” has been removed.",
                )
    excluded = Url.objects.filter(rule_id=rule.pk, state=Url.State.EXCLUDED)
    rule.delete()
    topic.revise()
    # Those that another rule matches are caught again when their turn comes, before any request.
    move(topic, excluded, Url.State.WAITING, "The rule that excluded it has been removed.", rule=None)


def matching_urls(rule: UrlRule) -> list[int]:
    """The ids of the unfetched URLs that a rule, which need not be saved, matches."""
    urls = Url.objects.filter(state__in=UNFETCHED)
    if rule.kind == UrlRule.Kind.PART:
        return _matches(rule, urls.filter(_holds_part("address", rule), topic=rule.topic_id), "address")
    sites = Site.objects.filter(topic=rule.topic_id, origin__contains=rule.pattern)
    return _matches(rule, urls.filter(site__in=sites), "address")


def matching_resources(rule: UrlRule) -> list[int]:
    """The ids of the resources, of any status, whose main address a rule matches."""
    likely = _holds_part("url", rule) if rule.kind == UrlRule.Kind.PART else Q(url__contains=rule.pattern)
    return _matches(rule, Resource.objects.filter(likely, topic=rule.topic_id), "url")


def _holds_part(field: str, rule: UrlRule) -> Q:
    """A first sieve, which the database can apply. An address with escapes may hold the part in any spelling."""
    spellings = {rule.pattern, unquote(rule.pattern), "%" if quote(rule.pattern) != rule.pattern else rule.pattern}
    return reduce(or_, (Q(**{f"{field}__icontains": spelling}) for spelling in spellings))


def _matches(rule: UrlRule, rows: QuerySet[Url] | QuerySet[Resource], field: str) -> list[int]:
    exclusions = Exclusions([rule])
    return [pk for pk, url in rows.values_list("pk", field) if exclusions.match(url)]
