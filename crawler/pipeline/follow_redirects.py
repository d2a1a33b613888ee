"""Decides which row makes the next request of a chain of redirects, as a batch is stored.

A stable address gets a row of its own, so that it is fetched once however many others lead to it. Any other hop is made
by the row that came to it: one that is signed, needs this chain's cookies, or whose row has been used by another chain.
"""

from canon.url_causes import UrlCause
from canon.urls import url_key
from crawler.fetching.redirects import ENDLESS_REDIRECT, MAX_REDIRECTS, RedirectChain
from crawler.frontier import chains
from crawler.frontier.states import READ
from crawler.models import Url
from crawler.pipeline.results import ClaimResult


def settle_chain(outcome: ClaimResult, url: Url) -> set[int]:
    """Call this once the URL has its new state and its offers are in the frontier, and then save it.

    Says which sites to rerank.
    """
    if chain := outcome.result.chain:
        target = Url.objects.filter(topic=url.topic_id, key=url_key(chain.url)).first()
        if target and target.pk != url.pk and _can_take_over(target, chain):
            return chains.detach(url) | _hand_over(url, target, chain)
        return _carry_on(url, chain, outcome.claim.url.attempts)
    if url.cause == UrlCause.REDIRECT_LOOP:
        _fail_those_leading_to(url)
    return set() if url.state == Url.State.WAITING else chains.detach(url)


def _can_take_over(target: Url, chain: RedirectChain) -> bool:
    if not chain.hops[-1].is_stable or target.state == Url.State.FETCHING:
        return False
    if target.state == Url.State.REDIRECTED:
        return chain.has_returned or (_is_home_page(chain.url) and _leads_to_a_page(target))
    if target.state == Url.State.WAITING:
        return not (target.chain and chain.cookies)
    if target.state in (Url.State.FAILED, Url.State.LATER, Url.State.NO_CONTENT):
        return not chain.cookies and target.cause != UrlCause.REDIRECT_LOOP  # with cookies it may fare better
    return True


def _is_home_page(address: str) -> bool:
    return not address.split("/", 3)[3]


def _leads_to_a_page(url: Url) -> bool:
    return Url.objects.filter(pk=url.redirect_id or 0, state__in=READ).exists()


def _hand_over(url: Url, target: Url, chain: RedirectChain) -> set[int]:
    url.redirect_id = target.pk
    if target.state == Url.State.REDIRECTED and chain.has_returned:
        _wait_for_hop(target, chain)
        target.save(update_fields=["state", "cause", "reason", "redirect"])
    elif target.state != Url.State.WAITING:
        return set()
    # A resource that has moved is read at its new address. Sites send what is gone to their home page.
    if url.resource_id and not target.resource_id and not _is_home_page(chain.url):
        Url.objects.filter(pk=target.pk).update(resource=url.resource_id)
    return set() if target.chain else chains.attach(target, chain)


def _carry_on(url: Url, chain: RedirectChain, attempts: int) -> set[int]:
    """A redirect is no success yet, so the failures of earlier tries still count."""
    if url_key(chain.url) == url.key:
        url.address = chain.url  # as the server spells it
    url.attempts = attempts
    _wait_for_hop(url, chain)
    return chains.attach(url, chain)


def _wait_for_hop(url: Url, chain: RedirectChain) -> None:
    url.state, url.cause, url.redirect_id = Url.State.WAITING, UrlCause.REDIRECT, None
    url.reason = f"It is following a redirect to {chain.url.partition('?')[0]}"


def _fail_those_leading_to(url: Url) -> None:
    ids = [url.pk]
    for _ in range(MAX_REDIRECTS):
        leading = Url.objects.filter(redirect__in=ids, state=Url.State.REDIRECTED)
        if not (ids := list(leading.values_list("pk", flat=True))):
            return
        failed = {"state": Url.State.FAILED, "cause": UrlCause.REDIRECT_LOOP, "reason": ENDLESS_REDIRECT}
        Url.objects.filter(pk__in=ids).update(**failed, redirect=None)
