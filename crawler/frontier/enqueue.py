"""Adds links to the frontier, in a fixed number of queries however many there are."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from django.db import connection
from django.utils import timezone

from canon.url_causes import UrlCause
from canon.urls import host_of, origin_of, text_key, url_key
from catalog.db.bulk import insert_rows, update_rows
from catalog.models import Topic
from crawler.fetching.traps import not_a_document, trap
from crawler.frontier.fence import OUTSIDE
from crawler.frontier.hosts import host_ids
from crawler.frontier.parameters.parsing import has_parameters
from crawler.frontier.parameters.rules import ParameterRules
from crawler.frontier.parameters.screening import Needless, screen, spot_checks
from crawler.frontier.ranking import PINNED
from crawler.frontier.states import READ, WAITING_ITS_TURN
from crawler.frontier.url_rules import Exclusions, reason_for
from crawler.judging.links.features import LinkObservation, gather
from crawler.judging.links.model import LinkCandidate, LinkModel
from crawler.models import Link, Site, Url
from crawler.models.url import MAX_ANCHOR_CHARS

MAX_OFFERS = 800  # in one transaction
MAX_REMEMBERED_ADDRESSES = 20_000
OPEN_TO_LINKS = (Url.State.WAITING, Url.State.SKIPPED, Url.State.OUTSIDE)
MIN_LINKS_TO_DOUBT = 3  # on one page, to other addresses of what the site's rules take for one page


class DiscoveredLink(NamedTuple):
    """A link to consider. One with no clue brings a priority of its own, as a seed or a redirect does."""

    url: str
    anchor: str = ""
    clue: LinkObservation | None = None
    referrer_id: int | None = None
    distance: int = 0
    keep_link: bool = False
    is_repeat: bool = False  # its page has been read before, so a URL that is known has had its say
    refusal: str = ""  # why this link, at least, looks like a trap
    priority: float = 0
    evidence: bytes = b""
    hops: int = 0
    reason: str = WAITING_ITS_TURN
    cause: UrlCause = UrlCause.LINK
    in_menu: bool = False


@dataclass(slots=True)
class Target:
    """The part of a Url that links change."""

    key: int
    address: str
    pk: int | None = None
    site_id: int = 0
    state: str = Url.State.SKIPPED
    priority: float = 0
    evidence: bytes = b""
    referrer_id: int | None = None
    anchor: str = ""
    strength: float = -1
    distance: int = 2**30
    reason: str | None = None  # None leaves the stored one
    rule_id: int | None = None
    hops: int = 0
    cause: UrlCause = UrlCause.UNKNOWN  # stored with the reason


class Enqueuer:
    """Use it with the frontier locked, and then rerank the `sites` that it touched.

    It notes in `fetched` the addresses that turn out to have been read, since a further link to one tells nothing.
    """

    def __init__(self, topic: Topic, exclusions: Exclusions, model: LinkModel, fetched: set[str]) -> None:
        self._topic = topic
        self._exclusions = exclusions
        self._model = model
        self._fetched = fetched
        self._today = timezone.now().date()
        self._referrers: dict[int | None, str] = {}  # of the links that lead outside the chosen sites
        self._site_ids: dict[str, int] = {}  # by origin
        self._needless: dict[str, Needless] = {}
        self.sites: set[int] = set()
        self.new_addresses = defaultdict[int | None, list[str]](list)  # that now wait, by their referrer's id

    def add(self, offers: Sequence[DiscoveredLink]) -> int:
        """Says how many new URLs now wait."""
        offers, self._referrers = self._exclusions.fence.screen(offers)
        offers = self._screened(offers)
        keys = [url_key(offer.url) for offer in offers]
        targets = self._load(set(keys))
        if len(self._fetched) > MAX_REMEMBERED_ADDRESSES:
            self._fetched.clear()
        changed: dict[int, Target] = {}
        scored: dict[int, Target] = {}
        for key, offer in zip(keys, offers, strict=True):
            target = targets.get(key) or targets.setdefault(key, Target(key, offer.url))
            if target.state in OPEN_TO_LINKS and not (offer.is_repeat and target.pk):
                changed[key] = target
                self._absorb(target, offer)
                if offer.clue and target.priority < PINNED:
                    scored[key] = target
            elif target.state in READ:
                self._fetched.add(offer.url)
        leads = [LinkCandidate(target.evidence, target.anchor, target.address) for target in scored.values()]
        for target, priority in zip(scored.values(), self._model.priorities(leads), strict=True):
            target.priority = priority
        self._update([target for target in changed.values() if target.pk])
        self._insert([target for target in changed.values() if not target.pk])
        self.sites.update(target.site_id for target in changed.values() if target.state == Url.State.WAITING)
        self._link([(offer, targets[key]) for key, offer in zip(keys, offers, strict=True) if offer.keep_link])
        new = [target for target in changed.values() if not target.pk and target.state == Url.State.WAITING]
        for target in new:
            self.new_addresses[target.referrer_id].append(target.address)
        return len(new)

    def _screened(self, offers: Sequence[DiscoveredLink]) -> Sequence[DiscoveredLink]:
        """A link to another address of a page counts for the one that is fetched. Seeds and redirects are exempt."""
        self._needless = {}
        if not any(has_parameters(offer.url) for offer in offers):
            return offers
        if not (rules := self._load_sites({origin_of(offer.url) for offer in offers})):
            return offers
        links = [offer for offer in offers if offer.clue and origin_of(offer.url) in rules]
        self._needless = screen(self._topic, {link.url: rules[origin_of(link.url)] for link in links})
        same = [link for link in links if link.url in self._needless and self._needless[link.url].instead]
        moved = [link._replace(url=self._needless[link.url].instead) for link in same]
        # A page that lists many addresses of "one page" suggests that the rule is wrong there.
        listed = defaultdict[tuple[int | None, str], list[str]](list)
        for link, other in zip(same, moved, strict=True):
            listed[link.referrer_id, other.url].append(link.url)
        doubted = {chosen: others for (_, chosen), others in listed.items() if len(others) >= MIN_LINKS_TO_DOUBT}
        for address in spot_checks(self._topic, doubted):
            self._needless.pop(address, None)
        written = [offer._replace(keep_link=False) if offer.url in self._needless else offer for offer in offers]
        return written + moved

    def _absorb(self, target: Target, offer: DiscoveredLink) -> None:
        target.distance = min(target.distance, offer.distance)
        if offer.clue:
            is_best = offer.clue.strength > target.strength
            target.evidence = gather(target.evidence, offer.clue, is_best=is_best)
            target.strength = max(offer.clue.strength, target.strength)
        elif is_best := offer.priority >= target.priority:
            target.priority, target.evidence, target.hops = (
                offer.priority,
                offer.evidence or target.evidence,
                offer.hops,
            )
        if is_best:
            target.referrer_id = offer.referrer_id or target.referrer_id
            target.anchor = offer.anchor[:MAX_ANCHOR_CHARS] or target.anchor
        # One that is held back though its address is inside redirects outside, and no link changes that.
        is_outside = target.state == Url.State.OUTSIDE and not self._exclusions.fence.holds(target.address)
        if target.state == Url.State.SKIPPED or is_outside:
            self._admit(target, offer)

    def _admit(self, target: Target, offer: DiscoveredLink) -> None:
        """Give a state to a URL that is new, or that was skipped and now has another link to speak for it."""
        if rule := self._exclusions.match(target.address):
            target.state, target.rule_id = Url.State.EXCLUDED, rule.pk
            target.cause, target.reason = UrlCause.RULE, reason_for(rule)
        elif offer.priority < PINNED and (objection := self._objection(target, offer)):
            target.cause, target.reason = objection
            target.state = Url.State.SKIPPED
        elif not self._exclusions.fence.admits(target.address, self._referrers.get(offer.referrer_id)):
            target.state, target.cause, target.reason = Url.State.OUTSIDE, UrlCause.OUTSIDE, OUTSIDE
        else:
            if offer.referrer_id in self._referrers:  # it is fetched only on the word of this page
                target.referrer_id = offer.referrer_id
            target.state, target.cause, target.reason = Url.State.WAITING, offer.cause, offer.reason

    def _objection(self, target: Target, offer: DiscoveredLink) -> tuple[UrlCause, str] | None:
        if offer.clue and (needless := self._needless.get(offer.url)):
            return needless.cause, needless.reason
        if offer.refusal:
            return UrlCause.TRAP, offer.refusal
        limit = self._topic.max_distance
        if limit is not None and target.distance > limit:
            reason = f"It lies beyond {target.distance} off-topic pages in a row, and the topic's limit is {limit}."
            return UrlCause.TOO_FAR, reason
        if reason := not_a_document(target.address):
            return UrlCause.NOT_A_DOCUMENT, reason
        if reason := trap(target.address, today=self._today):
            return UrlCause.TRAP, reason
        return None

    def _load(self, keys: Collection[int]) -> dict[int, Target]:
        columns = "address, id, site_id, state, priority, evidence, referrer_id, anchor, strength, distance"
        return {row[0]: Target(*row) for row in self._select("crawler_url", columns, keys)}

    def _select(self, table: str, columns: str, keys: Collection[int]) -> list[tuple]:  # type: ignore[type-arg]
        if not keys:
            return []
        with connection.cursor() as cursor:
            listed = ", ".join(map(str, keys))
            cursor.execute(
                f"SELECT `key`, {columns} FROM {table} WHERE topic_id = %s AND `key` IN ({listed})", [self._topic.pk]
            )
            return list(cursor.fetchall())

    def _update(self, targets: list[Target]) -> None:
        rows = [(t.priority, t.evidence, t.referrer_id, t.anchor, t.strength, t.distance, t.pk) for t in targets]
        update_rows(Url, ["priority", "evidence", "referrer", "anchor", "strength", "distance"], rows)
        rows_admitted = [(t.state, t.cause, t.reason, t.rule_id, t.hops, t.pk) for t in targets if t.reason]
        update_rows(Url, ["state", "cause", "reason", "rule", "hops"], rows_admitted)

    def _insert(self, targets: list[Target]) -> None:
        self._add_sites({origin_of(target.address) for target in targets})
        for target in targets:
            target.site_id = self._site_ids[origin_of(target.address)]
        names = "site key address state reason rule priority evidence referrer anchor strength distance hops cause"
        rows = [
            (
                *(t.site_id, t.key, t.address, t.state, t.reason, t.rule_id, t.priority, t.evidence),
                *(t.referrer_id, t.anchor, t.strength, t.distance, t.hops, t.cause, self._topic.pk),
            )
            for t in targets
        ]
        insert_rows(Url, [*names.split(), "topic"], rows)

    def _load_sites(self, origins: Iterable[str]) -> dict[str, ParameterRules]:
        """Note the ids of the sites that are known, and give the rules of those that have any."""
        rows = self._select("crawler_site", "origin, id, parameter_rules", [text_key(origin) for origin in origins])
        self._site_ids |= {origin: pk for _, origin, pk, _ in rows}
        return {origin: ParameterRules.from_json(rules) for _, origin, _, rules in rows if rules}

    def _add_sites(self, wanted: set[str]) -> None:
        self._load_sites(wanted - self._site_ids.keys())
        if origins := wanted - self._site_ids.keys():
            hosts = host_ids({host_of(origin + "/") for origin in origins})
            rows = [(self._topic.pk, hosts[host_of(origin + "/")], origin, text_key(origin)) for origin in origins]
            insert_rows(Site, ["topic", "host", "origin", "key"], rows)
            self._load_sites(origins)

    def _link(self, links: list[tuple[DiscoveredLink, Target]]) -> None:
        new_ids = dict(self._select("crawler_url", "id", {target.key for _, target in links if not target.pk}))
        rows = [(o.referrer_id, t.pk or new_ids[t.key], o.anchor[:MAX_ANCHOR_CHARS], o.in_menu) for o, t in links]
        insert_rows(Link, ["source", "target", "anchor", "in_menu"], [row for row in rows if row[0] != row[1]])
