"""Gives the frontier the links of a page that has been read before."""

from canon.urls import url_key
from catalog.chunks import chunks
from crawler.frontier.bulk import insert_rows
from crawler.frontier.growth import Offer
from crawler.frontier.locking import locked
from crawler.frontier.ranking import rerank
from crawler.loaded import LoadedTopic
from crawler.models import Link, Url
from crawler.models.url import MAX_ANCHOR_CHARS
from crawler.pipeline.outcome import Result


def add_new_links(loaded: LoadedTopic, page: Url, result: Result) -> int:
    """Says how many new addresses now wait. A known one gains no evidence, which this page may have given already."""
    distance = 0 if result.keep_links or result.state == Url.State.HUB or page.is_seed else page.distance + 1
    urls, added = Url.objects.filter(topic=loaded.topic), 0
    for links in chunks(result.links):
        offers = {
            url_key(link.url): Offer(link.url, link.anchor, clue, page.pk, distance, result.keep_links)
            for link, clue in links
        }
        with locked(loaded.topic) as crawl:
            known = dict(urls.filter(key__in=offers).values_list("key", "pk"))
            if result.keep_links:
                rows = [
                    (page.pk, pk, offers[key].anchor[:MAX_ANCHOR_CHARS]) for key, pk in known.items() if pk != page.pk
                ]
                insert_rows(Link, ["source", "target", "anchor"], rows)
            if new := {key: offer for key, offer in offers.items() if key not in known}:
                growth = loaded.growth(crawl)
                growth.add(list(new.values()))
                rerank(growth.sites)
                added += list(urls.filter(key__in=new).values_list("state", flat=True)).count(Url.State.WAITING)
    return added
