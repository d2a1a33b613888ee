"""Applies a site's rules to addresses.

No address is rewritten, since a site may insist on a token whose value means nothing. The first address of each page is
fetched as it was written, and the others are skipped.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from canon.url_causes import UrlCause
from canon.urls import text_key
from catalog.db.bulk import insert_rows
from catalog.models import Topic
from crawler.frontier.parameters.listings import MAX_BARREN_PAGES
from crawler.frontier.parameters.parsing import has_parameters, parse
from crawler.frontier.parameters.rules import ParameterRules
from crawler.frontier.states import READ, UNFETCHED
from crawler.models import ChosenAddress, Url

SPOT_CHECKS = 2
NEEDLESS_FILTER = (
    f"It combines the filters of a list, and {MAX_BARREN_PAGES} pages of that list in a row led to nothing new."
)


class Needless(NamedTuple):
    cause: UrlCause
    reason: str
    instead: str = ""  # the address at which the same page is fetched


def screen(topic: Topic, addresses: Mapping[str, ParameterRules]) -> dict[str, Needless]:
    """Those of the addresses that need not be fetched. Call it with the frontier locked.

    Of a page that has no address yet, the first one given is chosen.
    """
    needless: dict[str, Needless] = {}
    pages: dict[str, tuple[int, list[str]]] = {}
    for address in filter(has_parameters, addresses):
        rules, parsed = addresses[address], parse(address)
        if rules.is_needless_filter(parsed):
            needless[address] = Needless(UrlCause.NEEDLESS_FILTER, NEEDLESS_FILTER)
        elif (key := rules.page_key(parsed)) is not None:
            pages[address] = key, rules.ignored_names(parsed)
    chosen = _chosen(topic, {key for key, _ in pages.values()})
    new = []
    for address, (key, names) in pages.items():
        if key not in chosen:
            chosen[key] = address
            new.append((topic.pk, key, address))
        elif chosen[key] != address:
            reason = f"On this site “{'” and “'.join(names)}” makes no difference, so it is the same as {chosen[key]}"
            needless[address] = Needless(UrlCause.SAME_PAGE, reason, chosen[key])
    insert_rows(ChosenAddress, ["topic", "key", "address"], new)
    return needless


def spot_checks(topic: Topic, doubted: Mapping[str, Sequence[str]]) -> list[str]:
    """A few of each chosen address's others, to fetch and compare all the same. A page is checked only once."""
    if not doubted:
        return []
    keys = {text_key(f"checked {chosen}"): chosen for chosen in doubted}
    for key in ChosenAddress.objects.filter(topic=topic, key__in=list(keys)).values_list("key", flat=True):
        del keys[key]
    insert_rows(ChosenAddress, ["topic", "key", "address"], [(topic.pk, *pair) for pair in keys.items()])
    return [address for chosen in keys.values() for address in doubted[chosen][:SPOT_CHECKS]]


def _chosen(topic: Topic, keys: set[int]) -> dict[int, str]:
    """A page's plainest address is preferred, if a link has led to that."""
    if not keys:
        return {}
    plain = Url.objects.filter(topic=topic, key__in=keys).values_list("key", "address", "state")
    chosen = dict(ChosenAddress.objects.filter(topic=topic, key__in=keys).values_list("key", "address"))
    return chosen | {key: address for key, address, state in plain if state in READ or state in UNFETCHED}
