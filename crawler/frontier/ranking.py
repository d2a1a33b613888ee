"""The order of sites in the frontier."""

from collections.abc import Collection

from django.db import connection

from crawler.models import Site

PINNED = 2.0  # the priority of seeds: above anything that the link model gives, and never lowered by it
BARREN_PAGES = 200  # a site's favour halves after this many pages without a find
DECISION_PRIOR = 30  # as if each site began with this many approvals and as many rejections
DECISION_WEIGHT = 0.25

BEST_WAITING = (
    "FROM crawler_url WHERE site_id = crawler_site.id AND state = 'waiting' ORDER BY priority DESC, id DESC LIMIT 1"
)


def favour(site: Site) -> float:
    """Approvals raise a site and rejections lower it. One that yields nothing for long gives way to others."""
    trust: float = ((site.approved + DECISION_PRIOR) / (site.rejected + DECISION_PRIOR)) ** DECISION_WEIGHT
    return trust / (1 + site.since_find / BARREN_PAGES)


def rerank(site_ids: Collection[int]) -> None:
    """Call this, with the frontier locked, for every site whose waiting URLs or favour have changed."""
    if site_ids:
        with connection.cursor() as cursor:
            cursor.execute(
                f"UPDATE crawler_site SET `rank` = favour * (SELECT priority {BEST_WAITING})"
                f" WHERE id IN ({', '.join(['%s'] * len(site_ids))})",
                list(site_ids),
            )
