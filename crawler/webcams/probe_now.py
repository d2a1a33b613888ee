"""Probes a page's images while someone waits, as `inspect` does. Nothing is stored."""

import time
from collections.abc import Sequence
from contextlib import suppress

from crawler.frontier.polite_fetch import Busy
from crawler.judging.assessment import Judge, Verdict
from crawler.judging.webcams.changes import wait_for_another_look
from crawler.judging.webcams.judge import WebcamJudge
from crawler.judging.webcams.snapshots import ImageSnapshot
from crawler.models import Watch
from crawler.pipeline.context import TopicContext, new_camera_fetcher
from crawler.reading.document import Document
from crawler.webcams.probe import CameraProber

SECOND_LOOK_SECONDS = 3


def judge_with_images(loaded: TopicContext, document: Document) -> Judge:
    """The topic's judge, once it has seen the images that it wants."""
    judge = loaded.judge
    if not isinstance(judge, WebcamJudge):
        return judge
    snapshots: dict[str, list[ImageSnapshot]] = {url: [] for url in judge.assess(document).wanted_images}

    def probe(urls: Sequence[str]) -> None:
        with new_camera_fetcher() as fetcher:
            for url in urls:
                target = Watch(topic=loaded.topic, url=url, referer=document.url)
                with suppress(Busy):
                    if snapshot := CameraProber(fetcher, loaded.exclusions).look(target).sighting:
                        snapshots[url].append(snapshot)

    probe(list(snapshots))
    hopeful = [url for url, seen in snapshots.items() if seen and wait_for_another_look(seen)]
    if hopeful and judge.seeing(snapshots).assess(document).verdict is Verdict.OFF_TOPIC:
        time.sleep(SECOND_LOOK_SECONDS)
        probe(hopeful)
    return judge.seeing(snapshots)
