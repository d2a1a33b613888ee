"""The sitemaps of a productive site join the frontier. Only those that its robots.txt names: none is guessed."""

from canon.url_causes import UrlCause
from crawler.fetching.robots import RobotsRules
from crawler.frontier.claims import Claim
from crawler.frontier.enqueue import DiscoveredLink
from crawler.models import Site

PRODUCTIVE_FINDS = 3
MAX_SITEMAPS = 5
PRIORITY = 0.5
REASON = "It is the sitemap of a site that has given finds."


def sitemap_offers(site: Site, claim: Claim) -> list[DiscoveredLink]:
    """The claim holds robots.txt already, so this costs no query. To offer one again changes nothing."""
    if site.finds - site.rejected < PRODUCTIVE_FINDS or not isinstance(claim.robots, RobotsRules):
        return []
    sitemaps = claim.robots.sitemaps[:MAX_SITEMAPS]
    return [DiscoveredLink(url, priority=PRIORITY, reason=REASON, cause=UrlCause.SITEMAP) for url in sitemaps]
