"""Real crawls in the test's own process, and pages for them to find. The topic is tests.factories.make_topic."""

import random

from canon.urls import url_key
from crawler.engine.foreground import ForegroundPlan
from crawler.engine.loop import CrawlLoop
from crawler.models import Url
from crawler.pipeline.seeds import add_seeds
from crawler.upkeep.referrals import count_referrals

ON_TOPIC = "Urban wood goes from the street to the sawmill, and the lumber is dried in a kiln."
OFF_TOPIC = "The harbour opens in spring, and the ferries run until the first ice."
WORDS = """apple bridge candle danger engine feather garden hammer island jacket kettle ladder meadow needle orange
pencil quarry river saddle tunnel valley window yellow anchor basket copper desert eagle ginger""".split()  # noqa: SIM905


def crawl(topic, *seeds, max_pages=None, patience=0.0):
    """Crawl until nothing is due within `patience` seconds."""
    add_seeds(topic, seeds)
    CrawlLoop(ForegroundPlan(topic, max_pages, patience)).run()
    count_referrals(topic)


def prose(seed, opening=ON_TOPIC):
    """Sentences that are no near copy of those of any other seed."""
    pick = random.Random(seed).choice
    return " ".join(
        [opening, *(f"The {pick(WORDS)} and the {pick(WORDS)} were near a {pick(WORDS)}." for _ in range(12))]
    )


def article(title, *links, opening=ON_TOPIC, head="", text=None):
    """A link is an address, or an address and its anchor text."""
    pairs = [(link, "another page") if isinstance(link, str) else link for link in links]
    items = "".join(f'<li><a href="{href}">{anchor}</a></li>' for href, anchor in pairs)
    body = f"<main><article><h1>{title}</h1><p>{text or prose(title, opening)}</p></article></main>"
    return f'<html lang="en"><head><title>{title}</title>{head}</head><body>{body}<aside><ul>{items}</ul></aside>'


def elsewhere(title, *links, **options):
    """An off-topic page."""
    return article(title, *links, opening=OFF_TOPIC, **options)


def url_at(topic, address):
    return Url.objects.get(topic=topic, key=url_key(address))


def pages(site):
    """What a site was asked for, robots.txt aside."""
    return [path for path in site.paths if path != "/robots.txt"]
