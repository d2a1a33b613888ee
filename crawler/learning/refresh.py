"""Brings all that is worked out about a topic in line with what people have done since."""

import math

from catalog.models import Topic
from crawler.learning.calibrating import calibrate
from crawler.learning.feedback import follow_decisions
from crawler.learning.pacing import train_if_due
from crawler.learning.recounting import recount
from crawler.learning.rescoring import rescore
from crawler.learning.training import Progress, awaits_vectors, is_out_of_date, train
from crawler.pipeline.site_records.rechoosing import rechoose_overdue


def catch_up(topic: Topic, seconds: float = math.inf, *, paced: bool = False) -> None:
    """The steps that can stop and go on later share the seconds, so that none starves another. Training cannot stop.

    `paced` is for calls by the clock, which leave a costly training for later.
    """
    topic.refresh_from_db()
    follow_decisions(topic, seconds / 4)
    if paced:
        train_if_due(topic)
    elif is_out_of_date(topic) and not awaits_vectors(topic):
        train(topic)
    rechoose_overdue(topic, seconds / 4)
    rescore(topic, seconds / 2)
    calibrate(topic)
    recount(topic, seconds / 4)


def retrain_now(topic: Topic, progress: Progress = lambda _: None) -> str:
    """Train whether or not anything is new, and judge the whole queue again. Returns what came of it."""
    training = train(topic, progress)
    topic.revise()
    judged = rescore(topic, progress=progress)
    calibrate(topic)
    recount(topic)
    return f"{training} Waiting resources judged again: {judged:,}."
