"""The last step: write a batch of outcomes, whole or not at all."""

import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

from django.db.models import F
from django.utils import timezone

from canon.url_causes import UrlCause
from canon.urls import origin_of
from catalog.db.bulk import update_models
from crawler.frontier import hosts, robots, url_patterns
from crawler.frontier.claims import SLOW_SITE_SECONDS
from crawler.frontier.enqueue import MAX_OFFERS, DiscoveredLink, Enqueuer
from crawler.frontier.locking import locked
from crawler.frontier.ranking import favour, rerank
from crawler.frontier.robots import RobotsRequest
from crawler.frontier.sitemaps import sitemap_offers
from crawler.models import Crawl, Site, Tally, Url
from crawler.pipeline.context import TopicContext
from crawler.pipeline.enqueue_links import add_in_chunks, offers_of
from crawler.pipeline.follow_redirects import settle_chain
from crawler.pipeline.identity.joining import follow_up
from crawler.pipeline.learn_parameters import ParameterLearner
from crawler.pipeline.link_vectors import with_link_vectors
from crawler.pipeline.place_evidence import add_place_evidence
from crawler.pipeline.results import EXPLANATION_FIELDS, ClaimResult, Find
from crawler.pipeline.save_resource import keep_page
from crawler.pipeline.site_records.site_samples import add_samples, home_offers, note_site, unless_only_a_sample
from crawler.pipeline.webcams.defer_page import hold

MAX_ATTEMPTS = 7
FIRST_RETRY_SECONDS = 2
RETRY_GROWTH = 5
MAX_RETRY_SECONDS = 24 * 3600
MAX_HANG_BACK_OFF_SECONDS = 3600  # less, since it may be only some of a site's pages that hang

URL_FIELDS = (
    *("address", "state", *EXPLANATION_FIELDS, "title", "rule", "resource", "redirect", "relevance"),
    *("due_at", "lease", "attempts", "hops", "fetched_at"),
)
SITE_FIELDS = ("favour", "due_at", "failures", "problem", "fetched", "finds", "since_find", "reply_seconds")


def back_off(failures: int) -> float:
    """Seconds to wait after so many failures in a row."""
    return float(min(FIRST_RETRY_SECONDS * RETRY_GROWTH ** min(failures - 1, 10), MAX_RETRY_SECONDS))


def store(loaded: TopicContext, outcomes: Sequence[ClaimResult], then: Callable[[], None] = lambda: None) -> Crawl:
    """Store the outcomes whose claims still hold, and give back their hosts. `then` runs before the lock is let go."""
    outcomes = with_link_vectors(loaded, outcomes)
    for outcome in outcomes:
        # A sitemap's worth of links would hold the lock too long. To add them early, or twice, does no harm.
        if len(outcome.result.links) > MAX_OFFERS:
            add_in_chunks(loaded, offers_of(outcome.result, outcome.claim.url)[MAX_OFFERS:])
    with locked(loaded.topic) as crawl:
        Batch(loaded, crawl, outcomes).write()
        hosts.release([hosts.Release(o.claim.host_id, o.claim.lease, o.turn.ended_at, o.turn.pause) for o in outcomes])
        then()
    return crawl


class Batch:
    def __init__(self, loaded: TopicContext, crawl: Crawl, outcomes: Sequence[ClaimResult]) -> None:
        self._loaded, self._topic, self._crawl = loaded, loaded.topic, crawl
        # Read afresh, so that a late writer is refused, and so that a batch that was rolled back can be written again.
        urls = {url.pk: url for url in Url.objects.filter(pk__in=[each.claim.url.pk for each in outcomes])}
        self._held = [
            (outcome, url)
            for outcome in outcomes
            if (url := urls.get(outcome.claim.url.pk)) and url.lease == outcome.claim.lease
        ]
        self._sites = {site.pk: site for site in Site.objects.filter(pk__in=[url.site_id for _, url in self._held])}
        self._offers = {url.pk: offers_of(outcome.result, url)[:MAX_OFFERS] for outcome, url in self._held}
        own_links = (offer.url for _, url in self._held for offer in self._offers[url.pk] if _is_internal(offer, url))
        self._shapes = url_patterns.UrlPatterns(self._topic, [*(url.address for _, url in self._held), *own_links])
        self._learners = {
            url.site_id: ParameterLearner(self._topic, self._sites[url.site_id])
            for outcome, url in self._held
            if outcome.result.sample or self._sites[url.site_id].parameter_rules
        }
        self._new_finds: set[int] = set()  # ids of URLs

    def write(self) -> None:
        for outcome, url in self._held:
            self._note_site(outcome, self._sites[url.site_id])
            if learner := self._learners.get(url.site_id):
                self._note_url(replace(outcome, result=learner.unless_listing(outcome.result, url)), url)
                learner.note_page(outcome.result, url)
            else:
                self._note_url(outcome, url)
        growth = self._loaded.growth(self._crawl)
        growth.add([offer for offers in self._offers.values() for offer in offers])
        for outcome, url in self._held:
            growth.sites |= settle_chain(outcome, url)
        for site in self._sites.values():
            site.favour = favour(site)
            note_site(site, self._loaded)
        add_samples(self._topic, [outcome.result.evidence for outcome, _ in self._held if outcome.result.evidence])
        add_place_evidence(self._topic, (outcome.result.place_clues for outcome, _ in self._held))
        update_models([url for _, url in self._held], URL_FIELDS)
        follow_up(((url, outcome.result) for outcome, url in self._held), self._loaded)
        update_models(list(self._sites.values()), SITE_FIELDS)
        self._apply_parameters(growth)
        rerank(growth.sites | self._sites.keys())
        self._shapes.save()
        self._count()

    def _apply_parameters(self, growth: Enqueuer) -> None:
        for outcome, url in self._held:
            if (sample := outcome.result.sample) and sample.facets:
                is_new_find = url.pk in self._new_finds
                self._learners[url.site_id].note_links(sample, growth.new_addresses[url.pk], is_new_find=is_new_find)
        for learner in self._learners.values():
            learner.apply()
        update_models([self._sites[pk] for pk in self._learners], ["parameter_rules", "parameter_samples"])

    def _note_site(self, outcome: ClaimResult, site: Site) -> None:
        claim, result = outcome.claim, outcome.result
        if isinstance(claim.robots, RobotsRequest) and outcome.turn.ended_at:
            robots.record(claim.robots, result.robots_reply)
        if trouble := result.site_trouble:
            site.failures, site.problem = site.failures + 1, str(trouble)
            site.due_at = time.time() + (back_off(site.failures) if trouble.transient else MAX_RETRY_SECONDS)
        elif _has_hung(outcome):
            site.failures, site.problem = site.failures + 1, result.reason
            site.due_at = time.time() + min(back_off(site.failures), MAX_HANG_BACK_OFF_SECONDS)
        elif outcome.is_page:
            site.failures, site.problem = 0, ""
        if outcome.is_page or outcome.turn.seconds >= SLOW_SITE_SECONDS:  # a quick robots.txt proves nothing
            site.reply_seconds = max(outcome.turn.seconds, (site.reply_seconds or 0) / 2)
        if outcome.is_page:
            site.fetched += 1
            site.since_find += 1

    def _note_url(self, outcome: ClaimResult, url: Url) -> None:
        result = unless_only_a_sample(outcome.result, outcome.claim.url)
        url.state, url.rule_id, url.due_at, url.lease = result.state, result.rule_id, None, 0
        result.explain(url)
        if not outcome.is_page:
            return
        url.fetched_at = timezone.now()
        if result.cause == UrlCause.OWN_FAULT:
            url.state = Url.State.LATER
        url.attempts = url.attempts + 1 if url.state == Url.State.LATER else 0
        if url.attempts >= MAX_ATTEMPTS:
            url.state, url.reason = Url.State.FAILED, f"{result.reason} It was tried {MAX_ATTEMPTS} times."
        elif url.attempts:
            # After the site's own wait, so that one page that always fails cannot keep the others from their turn.
            site_ready = max(self._sites[url.site_id].due_at, time.time() + outcome.turn.pause)
            url.due_at = site_ready + back_off(url.attempts)
        if result.relevance is not None:
            url.title, url.relevance = result.title, result.relevance
        if result.unseen:
            hold(self._topic, url, result.unseen)
        if result.find and self._keep(result.find, url):
            self._new_finds.add(url.pk)
            self._offers[url.pk] += sitemap_offers(self._sites[url.site_id], outcome.claim)
            self._offers[url.pk] += home_offers(self._sites[url.site_id], result.find.document, self._loaded)
        elif result.cause not in (UrlCause.OWN_FAULT, UrlCause.NO_TEXT):  # a scan is judged once OCR has read it
            self._note_miss(url)

    def _keep(self, find: Find, url: Url) -> bool:
        """Whether it brought anything new."""
        kept = keep_page(find, self._loaded, url)
        for _, other in self._held:
            if other.resource_id in kept.absorbed:
                other.resource_id = kept.resource.pk
        if not kept.is_new:
            return False
        site = self._sites[url.site_id]
        site.finds, site.since_find = site.finds + 1, 0
        return self._shapes.hit(url.address, kept.resource.found_via, find.document.text)

    def _note_miss(self, url: Url) -> None:
        self._shapes.miss(url.address)
        self._offers[url.pk] = [
            offer._replace(refusal=url_patterns.REFUSAL)
            if self._shapes.is_exhausted(offer.url) and _is_internal(offer, url)
            else offer
            for offer in self._offers[url.pk]
        ]

    def _count(self) -> None:
        pages = [url for outcome, url in self._held if outcome.is_page]
        if not pages:
            return
        self._crawl.pages += len(pages)
        self._crawl.last_page_at = timezone.now()
        update_models([self._crawl], ["pages", "last_page_at"])
        today = {"topic": self._topic, "day": timezone.localdate()}
        for state, count in Counter(url.state for url in pages).items():
            if not Tally.objects.filter(**today, state=state).update(count=F("count") + count):
                Tally.objects.create(**today, state=state, count=count)


def _has_hung(outcome: ClaimResult) -> bool:
    """Whether the site ran out of time, or took long to fail."""
    result = outcome.result
    was_slow = result.cause == UrlCause.TIMEOUT or outcome.turn.seconds >= SLOW_SITE_SECONDS
    is_theirs = result.cause not in (UrlCause.OWN_FAULT, UrlCause.TIKA_UNAVAILABLE)
    return result.state == Url.State.LATER and was_slow and is_theirs


def _is_internal(offer: DiscoveredLink, url: Url) -> bool:
    """Whether a page links to its own site."""
    return offer.url.startswith(origin_of(url.address) + "/")
