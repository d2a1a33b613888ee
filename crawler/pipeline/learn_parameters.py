"""Learns what a site's parameters do from its pages as they are stored, and applies that to its waiting URLs."""

import json
from collections.abc import Iterable
from dataclasses import replace

from django.db.models import Max

from canon.url_causes import UrlCause
from catalog.db.bulk import update_rows
from catalog.models import Topic
from crawler.frontier.parameters.listings import is_another_view, is_reshuffled
from crawler.frontier.parameters.parsing import parse
from crawler.frontier.parameters.rules import ParameterRules
from crawler.frontier.parameters.samples import PageSample
from crawler.frontier.parameters.screening import screen
from crawler.frontier.ranking import PINNED
from crawler.frontier.states import WAITING_ITS_TURN
from crawler.models import ChosenAddress, Site, Url
from crawler.pipeline.results import PageResult

MAX_SAMPLES = 40  # of one site
CHECKED_AT_ONCE = 200  # waiting URLs
MAX_RESTORED = 1000
FILTERED_LISTING = "It is a list with filters, made of items that other pages show too."


class ParameterLearner:
    """For one site and one batch. Use it with the frontier locked, and rerank the site afterwards."""

    def __init__(self, topic: Topic, site: Site) -> None:
        self._topic, self._site = topic, site
        self._rules = ParameterRules.from_json(site.parameter_rules)
        self._samples = [PageSample(*each) for each in json.loads(site.parameter_samples or "[]")]
        self._has_new_rule = False

    def unless_listing(self, result: PageResult, url: Url) -> PageResult:
        """The result, less its find if the page is only one more view of a filtered list."""
        if not (sample := result.sample) or not sample.facets:
            return result
        page = parse(sample.address)
        listing = self._rules.listing_at(page)
        listing.add_page(page, sample.facets)
        siblings = [each for each in self._siblings(sample) if each.facets]
        listing.is_reshuffled = listing.is_reshuffled or is_reshuffled(sample, siblings)
        is_wanted = url.resource_id or url.priority >= PINNED
        if result.find and not is_wanted and (listing.is_reshuffled or is_another_view(sample, siblings)):
            return replace(result, state=Url.State.HUB, cause=UrlCause.LISTING, reason=FILTERED_LISTING, find=None)
        return result

    def note_page(self, result: PageResult, url: Url) -> None:
        """Call it once the URL has its state and its resource."""
        if url.state == Url.State.FAILED and (key := self._rules.page_key(parse(url.address))):
            # Its token may have expired, so the page's next address gets a turn.
            ChosenAddress.objects.filter(topic=self._topic, key=key).delete()
        if not result.sample or result.unseen:
            return
        sample = result.sample._replace(resource_id=url.resource_id)
        if result.find and result.find.assessment.signals:  # cameras' pages differ in little but their images
            sample = sample._replace(digest=0)
        if siblings := self._siblings(sample):
            page = parse(sample.address)
            ignored = set(self._rules.ignored_names(page))
            for sibling in siblings:
                self._rules.compare(sample, sibling)
            now_ignored = set(self._rules.ignored_names(page))
            self._has_new_rule |= bool(now_ignored - ignored)
            if ignored - now_ignored:
                self._restore(page.path)
        self._samples = [*self._samples, sample][-MAX_SAMPLES:]

    def note_links(self, sample: PageSample, new_addresses: Iterable[str], *, is_new_find: bool) -> None:
        """Count a filtered list's pages that lead to nothing but more of the list."""
        page = parse(sample.address)
        listing = self._rules.listing_at(page)
        if listing.is_exhausted:
            return
        leads_on = any(link.path != page.path or not listing.has_page(link) for link in map(parse, new_addresses))
        listing.barren_pages = 0 if leads_on or is_new_find else listing.barren_pages + 1
        self._has_new_rule |= listing.is_exhausted

    def apply(self) -> None:
        """Skip the needless among the site's next URLs, and set its fields. The caller saves it."""
        if self._has_new_rule:
            self._rules.unchecked_to = Url.objects.aggregate(last=Max("pk"))["last"]
            screen(self._topic, {each.address: self._rules for each in self._samples})  # so these are the chosen
        if self._rules.unchecked_to:
            self._check_waiting()
        self._site.parameter_samples = json.dumps(self._samples, separators=(",", ":"))
        if self._rules.parameters or self._rules.listings:
            self._site.parameter_rules = self._rules.to_json()

    def _check_waiting(self) -> None:
        """Only the best are checked with each batch, which keeps ahead of the crawl and holds the lock briefly."""
        waiting = self._site.urls.filter(
            state=Url.State.WAITING, priority__lt=PINNED, pk__lte=self._rules.unchecked_to, hops=0, fetched_at=None
        )
        ids = dict(waiting.order_by("-priority", "-pk").values_list("address", "pk")[:CHECKED_AT_ONCE])
        needless = screen(self._topic, dict.fromkeys(ids, self._rules))
        rows = [(Url.State.SKIPPED, why.cause, why.reason, ids[address]) for address, why in needless.items()]
        update_rows(Url, ["state", "cause", "reason"], rows)
        if len(ids) < CHECKED_AT_ONCE:
            self._rules.unchecked_to = 0

    def _restore(self, path: str) -> None:
        """A parameter has turned out to matter on this path after all."""
        skipped = self._site.urls.filter(
            state=Url.State.SKIPPED, cause=UrlCause.SAME_PAGE, address__startswith=path.partition("*")[0]
        )
        ids = list(skipped.values_list("pk", flat=True)[:MAX_RESTORED])
        Url.objects.filter(pk__in=ids).update(state=Url.State.WAITING, cause=UrlCause.LINK, reason=WAITING_ITS_TURN)
        self._has_new_rule = True

    def _siblings(self, sample: PageSample) -> list[PageSample]:
        path = parse(sample.address).path
        prefix = path.partition("*")[0].partition("#")[0]
        return [
            each
            for each in self._samples
            if (";" in each.address or each.address.startswith(prefix))
            and each.address != sample.address
            and parse(each.address).path == path
        ]
