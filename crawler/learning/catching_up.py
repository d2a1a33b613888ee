"""Brings all that is worked out about a topic in line with what people have done since."""

import math

from canon.urls import text_key
from catalog.models import Topic
from crawler.frontier.locking import crawl_of
from crawler.learning.following import follow_decisions
from crawler.models import Crawl


def catch_up(topic: Topic, seconds: float = math.inf) -> None:
    follow_decisions(topic, seconds)
    judged_with = text_key(repr((topic.terms(), topic.min_core, topic.min_further)))
    if crawl_of(topic).judged_with != judged_with:
        Crawl.objects.filter(pk=topic.pk).update(judged_with=judged_with)
