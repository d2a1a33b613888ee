"""Fills a database with a large made-up frontier, shaped like that of a crawl that has run for months."""

import random
from collections import Counter
from datetime import timedelta
from itertools import accumulate

from django.db import connection, transaction
from django.utils import timezone

from canon.url_causes import UrlCause
from canon.urls import host_of, text_key, url_key
from catalog.db.bulk import insert_rows, update_rows
from catalog.db.chunks import chunks
from crawler.frontier.hosts import host_ids
from crawler.frontier.locking import crawl_of
from crawler.frontier.ranking import rerank
from crawler.frontier.states import WAITING_ITS_TURN
from crawler.judging.links.features import bare_clue, gather
from crawler.models import Crawl, Site, Tally, Url
from crawler.pipeline.context import TopicContext

DAYS = 90
SEEDS = 200
ROWS_AT_ONCE = 2000
WORDS = ("news", "about", "forest", "timber", "city", "events", "research", "report", "people", "tree", "shop", "guide")
STATES = {  # each with its share in 1,000 URLs, its cause and its reason
    Url.State.WAITING: (780, UrlCause.LINK, WAITING_ITS_TURN),
    Url.State.SKIPPED: (40, UrlCause.NOT_A_DOCUMENT, "It is not a document."),
    Url.State.EXCLUDED: (20, UrlCause.RULE, "Its address holds an excluded part."),
    Url.State.FORBIDDEN: (10, UrlCause.ROBOTS, "The site's robots.txt does not allow it."),
    Url.State.OFF_TOPIC: (100, UrlCause.LACKS_KEYWORDS, "It has none of the topic's keywords."),
    Url.State.KEPT: (
        20,
        UrlCause.ON_TOPIC,
        "It has the core keyword “urban wood”, with the subject keywords “kiln” and “sawmill”.",
    ),
    Url.State.NEAR_MISS: (
        10,
        UrlCause.LACKS_KEYWORDS,
        "It has only the core keyword “urban wood”, and needs 3 different keywords.",
    ),
    Url.State.REDIRECTED: (10, UrlCause.REDIRECT, "It redirects to another address."),
    Url.State.FAILED: (10, UrlCause.HTTP_STATUS, "The server answered 404 (Not Found)."),
}
UNFETCHED = (Url.State.WAITING, Url.State.SKIPPED, Url.State.EXCLUDED, Url.State.FORBIDDEN)
URL_FIELDS = "topic site key address is_seed state cause reason priority evidence anchor fetched_at"


def made_up_origin(number):
    """Under a suffix that is reserved, so that nothing real can be asked."""
    return f"https://www.site-{number}.invalid"


def fill_frontier(topic, urls, hosts, origin=made_up_origin):
    """Every host gets a URL, and the rest follow Zipf's law. `origin` names the site of each number from 0."""
    crawl_of(topic)
    sites = _add_sites(topic, [origin(number) for number in range(hosts)])
    days, fetched, finds = Counter(), Counter(), Counter()
    for rows in chunks(_url_rows(topic, urls, sites), ROWS_AT_ONCE):
        with transaction.atomic():
            insert_rows(Url, URL_FIELDS.split(), rows)
        for _, site, _, _, _, state, *_, at in rows:
            if at:
                days[at.date(), state] += 1
                fetched[site] += 1
                finds[site] += state == Url.State.KEPT
    for ids in chunks(sites.values()):
        with transaction.atomic():
            yields = [(fetched[pk], finds[pk], 0 if finds[pk] else fetched[pk], pk) for pk in ids]
            update_rows(Site, ["fetched", "finds", "since_find"], yields)
            rerank(ids)
    insert_rows(Tally, ["topic", "day", "state", "count"], [(topic.pk, *key, count) for key, count in days.items()])
    Crawl.objects.filter(pk=topic.pk).update(pages=days.total(), last_page_at=timezone.now())
    if connection.vendor == "mysql":
        # InnoDB would do this by itself within seconds. SQLite never does, so it is left as a crawl leaves it.
        with connection.cursor() as cursor:
            cursor.execute("ANALYZE TABLE crawler_url, crawler_site, crawler_host")


def _add_sites(topic, origins):
    for chunk in chunks(origins, ROWS_AT_ONCE):
        with transaction.atomic():
            ids = host_ids({host_of(origin + "/") for origin in chunk})
            rows = [(topic.pk, ids[host_of(origin + "/")], origin, text_key(origin)) for origin in chunk]
            insert_rows(Site, ["topic", "host", "origin", "key"], rows)
    ids = dict(topic.sites.values_list("origin", "pk"))
    return {origin: ids[origin] for origin in origins}


def _url_rows(topic, urls, sites):
    chance, origins, now = random.Random(0), list(sites), timezone.now()
    zipf = list(accumulate(1 / rank for rank in range(1, len(origins) + 1)))
    owners = origins + chance.choices(origins, cum_weights=zipf, k=max(urls - len(origins), 0))
    states = chance.choices(list(STATES), [share for share, *_ in STATES.values()], k=urls)
    evidence = gather(b"", bare_clue(origins[0] + "/", "", 0.3, TopicContext(topic).judge.matcher))
    for number, (origin, state) in enumerate(zip(owners, states, strict=False)):
        words = chance.choices(WORDS, k=4)
        address = f"{origin}/{words[0]}/{'-'.join(words[1:])}-{number}"
        at = None if state in UNFETCHED else now - timedelta(days=DAYS * (1 - number / urls))
        yield (
            *(topic.pk, sites[origin], url_key(address), address, number < SEEDS, state.value, *STATES[state][1:]),
            *(chance.random(), evidence, " ".join(words), at),
        )
