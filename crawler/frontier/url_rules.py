"""A topic's URL rules: which addresses they match, and what saving or removing them does.

Rules are taken many at a time, so that a list of them costs one pass over the frontier.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from copy import copy
from typing import Any, TypeVar
from urllib.parse import unquote

from django.db import transaction
from django.db.models import QuerySet

from canon.url_causes import UrlCause
from canon.urls import host_of
from catalog.db.chunks import chunks
from catalog.models import Flag, Resource, Topic
from catalog.models.flag import RULE_CAUSES, SENTENCES
from crawler.frontier.fence import NO_FENCE, Fence
from crawler.frontier.locking import crawl_of, locked
from crawler.frontier.states import UNFETCHED, move
from crawler.models import Url, UrlRule

SCANNED_ROWS = 5000  # at a time

MaybeRule = TypeVar("MaybeRule", bound=UrlRule | None)


class Exclusions:
    """What a topic may not fetch: whatever a rule matches, and whatever is outside its fence."""

    def __init__(self, rules: Iterable[UrlRule], fence: Fence = NO_FENCE) -> None:
        rules = list(rules)
        self.fence = fence
        self._sites = {rule.pattern: rule for rule in rules if rule.kind != UrlRule.Kind.PART}
        self._parts = {unquote(rule.pattern).lower(): rule for rule in rules if rule.kind == UrlRule.Kind.PART}
        self.has_parts = bool(self._parts)

    @classmethod
    def of(cls, topic: Topic) -> "Exclusions":
        crawl_of(topic)
        return cls(UrlRule.objects.filter(topic=topic), Fence.of(topic))

    def for_link(self, url: str, referrer: str) -> "Exclusions":
        """Those for one fetch, which may be of a linked document outside the fence."""
        return self._with(self.fence.for_link(url, referrer))

    def for_address(self, topic_id: int, url: str) -> "Exclusions":
        return self._with(self.fence.for_address(topic_id, url))

    def without_rules(self) -> "Exclusions":
        return Exclusions((), self.fence)

    def match(self, url: str) -> UrlRule | None:
        return next(self.all_matches(url), None)

    def all_matches(self, url: str) -> Iterator[UrlRule]:
        site = host_of(url)
        while site:
            if site in self._sites:
                yield self._sites[site]
            site = site.partition(".")[2]
        whole = unquote(url).lower()
        after_host = whole[whole.index("/", len("https://")) :]
        # A plain part, such as "alumni", says nothing about a host's name. One with a slash may begin in it.
        yield from (rule for part, rule in self._parts.items() if part in (whole if "/" in part else after_host))

    def _with(self, fence: Fence) -> "Exclusions":
        if fence is self.fence:
            return self
        changed = copy(self)
        changed.fence = fence
        return changed


def reason_for(rule: UrlRule) -> str:
    return SENTENCES[rule.kind].format(rule.pattern)


def add_rule(topic: Topic, kind: str, pattern: str, who: str = "") -> UrlRule:
    return add_rules(topic, [(kind, pattern)], who)[0]


def remove_rule(rule: UrlRule) -> None:
    remove_rules(rule.topic, [rule])


def add_rules(topic: Topic, wanted: Iterable[tuple[str, str]], who: str = "") -> list[UrlRule]:
    """Save rules, each given as its kind and pattern. Raises ValueError, and then saves none.

    Their matches leave the frontier and the queue. Approved resources are only flagged.
    """
    tidied = dict.fromkeys((kind, UrlRule.tidy(kind, pattern)) for kind, pattern in wanted)
    if not tidied:
        return []
    rules = []
    for chunk in chunks(tidied):
        with locked(topic):
            likely = topic.rules.filter(pattern__in=[pattern for _, pattern in chunk])
            saved = {(rule.kind, rule.pattern): rule for rule in likely}
            rules += [saved.get(key) or topic.rules.create(kind=key[0], pattern=key[1], added_by=who) for key in chunk]
    topic.revise()
    exclusions = Exclusions(rules)
    for rule, ids in _by_rule(matching_urls(topic, exclusions)):
        move(
            topic,
            Url.objects.filter(pk__in=ids, state__in=UNFETCHED),
            Url.State.EXCLUDED,
            reason_for(rule),
            cause=UrlCause.RULE,
            rule=rule,
        )
    matches = list(matching_resources(topic, exclusions))
    pending = Resource.objects.filter(status=Resource.Status.PENDING, keep_in_queue=False)
    for rule, ids in _by_rule(matches):
        newly_excluded = pending.filter(pk__in=ids).exclude(aside=Resource.Aside.RULE)
        newly_excluded.update(aside=Resource.Aside.RULE, reason=reason_for(rule))
    for rule, ids in _by_rule((rule, pk, url) for _, pk, url in matches for rule in exclusions.all_matches(url)):
        with transaction.atomic():
            public = list(Resource.objects.public().filter(pk__in=ids).values_list("pk", flat=True))
            Flag.objects.raise_on(public, rule.kind, rule.pattern)
    return rules


def remove_rules(topic: Topic, rules: Collection[UrlRule]) -> None:
    """Delete rules and bring back what they removed, unless another rule matches that too."""
    if not rules:
        return
    for chunk in chunks(rules):
        topic.rules.filter(pk__in=[rule.pk for rule in chunk]).delete()
    topic.revise()
    remaining = Exclusions.of(topic)
    _drop_lapsed_flags(topic)
    _release_resources(topic, remaining)
    _release_urls(topic, remaining)


def matching_urls(topic: Topic, exclusions: Exclusions) -> Iterator[tuple[UrlRule, int, str]]:
    """The rule, id and address of each unfetched URL that matches. The rules need not be saved."""
    if exclusions.has_parts:
        rows = (row for state in UNFETCHED for row in _scan(topic.urls.filter(state=state), "address"))
    else:
        sites = [pk for pk, origin in topic.sites.values_list("pk", "origin") if exclusions.match(origin + "/")]
        unfetched = Url.objects.filter(state__in=UNFETCHED).values_list("pk", "address")
        rows = (row for ids in chunks(sites) for row in unfetched.filter(site__in=ids))
    return ((rule, pk, address) for pk, address in rows if (rule := exclusions.match(address)))


def matching_resources(topic: Topic, exclusions: Exclusions) -> Iterator[tuple[UrlRule, int, str]]:
    """The same for resources, of any status, by their main address."""
    rows = topic.resources.values_list("pk", "url")
    return ((rule, pk, url) for pk, url in rows if (rule := exclusions.match(url)))


def _drop_lapsed_flags(topic: Topic) -> None:
    kept = set(topic.rules.values_list("kind", "pattern"))
    flags = Flag.objects.filter(resource__topic=topic, cause__in=RULE_CAUSES).values_list("pk", "cause", "about")
    for ids in chunks([pk for pk, kind, pattern in flags if (kind, pattern) not in kept]):
        Flag.objects.filter(pk__in=ids).delete()


def _release_resources(topic: Topic, remaining: Exclusions) -> None:
    set_aside = topic.resources.filter(aside=Resource.Aside.RULE)
    for heir, ids in _by_rule((remaining.match(url), pk, url) for pk, url in set_aside.values_list("pk", "url")):
        if heir:
            set_aside.filter(pk__in=ids).update(reason=reason_for(heir))
        else:
            # Its text may speak against it too, so it is marked as still to be judged.
            set_aside.filter(pk__in=ids).update(aside="", reason="The rule against it has been removed.", scored_with=0)


def _release_urls(topic: Topic, remaining: Exclusions) -> None:
    """All whose rule is gone, so that a removal that was cut short is finished by the next."""
    kept = set(topic.rules.values_list("pk", flat=True))
    rows = _scan(topic.urls.filter(state=Url.State.EXCLUDED), "address", "rule")
    for heir, ids in _by_rule((remaining.match(url), pk, url) for pk, url, rule in rows if rule not in kept):
        urls = Url.objects.filter(pk__in=ids, state=Url.State.EXCLUDED)
        if heir:
            move(topic, urls, Url.State.EXCLUDED, reason_for(heir), cause=UrlCause.RULE, rule=heir)
        else:
            move(
                topic,
                urls,
                Url.State.WAITING,
                "The rule that excluded it has been removed.",
                cause=UrlCause.QUEUED,
                rule=None,
            )


def _by_rule(matches: Iterable[tuple[MaybeRule, int, str]]) -> Iterator[tuple[MaybeRule, list[int]]]:
    """Each saved rule with its matches' ids, in chunks."""
    ids = defaultdict(list)
    for rule, pk, _ in matches:
        ids[rule].append(pk)
    return ((rule, chunk) for rule, own in ids.items() for chunk in chunks(own))


def _scan(urls: QuerySet[Url], *fields: str) -> Iterator[tuple[Any, ...]]:
    """The id and fields of each, a few at a time: MySQL's client would hold a whole frontier in memory."""
    last = 0
    while rows := list(urls.filter(pk__gt=last).order_by("pk").values_list("pk", *fields)[:SCANNED_ROWS]):
        yield from rows
        last = rows[-1][0]
