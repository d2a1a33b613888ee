"""Stands in for a curator and a moderator, so that the demo has something to show."""

import secrets
import time
from contextlib import suppress
from urllib.parse import urlsplit
from zlib import crc32

import tomli_w
from django.conf import settings
from django.contrib.auth.models import User

from canon.data_files import read_table
from catalog.models import Topic
from catalog.moderation import decisions
from crawler.control import state
from crawler.frontier.claims import has_work
from crawler.models import Url
from crawler.topic_file import import_topic_text
from crawler.upkeep.referrals import count_referrals
from knowledgebase.samples.server import SampleWeb

ACCOUNT = "admin"
SLUGS = ("urban-wood", "webcams")
LEAVE_ONE_IN = 3
MIN_SCORE = 0.5
PATIENCE_SECONDS = 5
POLL_SECONDS = 0.5


def sample_port() -> int | None:
    """Where an earlier run found the sample sites, so that its resources' addresses still work."""
    first = Url.objects.order_by("pk").first()
    return urlsplit(first.address).port if first else None


def start_topics(samples: SampleWeb) -> list[Topic]:
    """Load the shipped topics that are missing, with the sample sites in place of their real seeds, and start them."""
    topics = []
    for slug in SLUGS:
        if not Topic.objects.filter(slug=slug).exists():
            fields = read_table(settings.SHIPPED_TOPICS / f"{slug}.toml")
            topic, _ = import_topic_text(tomli_w.dumps(fields | {"seeds": samples.seeds(slug), "queries": []}))
            state.start(topic)
            topics.append(topic)
    return topics


def new_password() -> str:
    password = secrets.token_urlsafe(12)
    account, _ = User.objects.get_or_create(username=ACCOUNT, defaults={"is_staff": True, "is_superuser": True})
    account.set_password(password)
    account.save()
    return password


def is_left_for_review(url: str) -> bool:
    """The same pages in every run, whatever the port and the order in which they are found."""
    return crc32(urlsplit(url).path.encode()) % LEAVE_ONE_IN == LEAVE_ONE_IN - 1


def approve_some(topic: Topic) -> int:
    """Approve most of the likelier finds as they come, until the crawl runs dry. The rest are left to the user."""
    is_crawling = True
    while is_crawling:
        is_crawling = has_work(topic, PATIENCE_SECONDS)
        for resource in topic.resources.queued().filter(score__gte=MIN_SCORE, version=1):
            if not is_left_for_review(resource.url):
                with suppress(decisions.Conflict):
                    decisions.approve(resource, None, why="Approved by the demo.")
        time.sleep(POLL_SECONDS)
    count_referrals(topic)
    return topic.resources.public().count()
