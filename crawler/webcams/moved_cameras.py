"""Reads a camera's page again when its picture stops, in case the camera has a new address."""

import time
from dataclasses import replace

from canon.cameras import CameraKind, is_dated, is_renumbered, series_of
from canon.urls import text_key
from catalog.camera_edits import series_edited
from catalog.models import Camera
from crawler.fetching.client import FetchError
from crawler.frontier import leased_queue
from crawler.frontier.rendering import visit_page
from crawler.judging.assessment import Assessment, DetectedCamera
from crawler.judging.webcams.judge import WebcamJudge
from crawler.models import Watch
from crawler.pipeline.context import TopicContext, new_fetcher
from crawler.pipeline.download import interpret, is_readable
from crawler.pipeline.results import Download
from crawler.pipeline.webcams.page_loads import with_loads
from crawler.reading.document import Unreadable
from crawler.reading.reader import Reader

LEASE_SECONDS = 300  # a page may need the browser
PATIENCE_SECONDS = 10  # for the host's turn
REMEMBER_SECONDS = 10  # so that a page whose cameras all stop is not read for each


class MovedCameraFinder:
    """Probing threads may share one."""

    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._pages: dict[tuple[int, str], tuple[float, Assessment | None]] = {}

    def successor(self, loaded: TopicContext, watched: Watch) -> DetectedCamera | None:
        """The camera that its page now shows in its place, if there is no doubt which that is."""
        cameras = Camera.objects.filter(key=watched.key, resource__topic=loaded.topic).select_related("resource")
        owners = [camera.resource for camera in cameras]
        if not (owners or is_dated(watched.url)) or not leased_queue.claim(watched, LEASE_SECONDS):
            return None
        page = self._assessment(loaded, owners[0].url if owners else watched.referer)
        if not page:
            return None
        named, series = page.cameras, series_of(watched.url)
        others = [url for url in page.wanted_images if url not in {camera.url for camera in named}]
        shown = [*named, *(DetectedCamera(url, CameraKind.IMAGE) for url in others)]
        if same := [camera for camera in shown if series_of(camera.url) == series]:
            return same[0] if same[0].url != watched.url else None
        by_hand = {each for owner in owners for each in series_edited(owner.camera_edits)}
        if not owners or series in by_hand:
            return None
        siblings = set(map(series_of, Camera.objects.filter(resource=owners[0]).values_list("url", flat=True)))
        # An image that has been looked at before was on the page beside the camera.
        known = Watch.objects.filter(topic=loaded.topic, key__in=[text_key(camera.url) for camera in shown])
        taken = siblings | by_hand | set(map(series_of, known.values_list("url", flat=True)))
        alike = [c for c in shown if series_of(c.url) not in taken and is_renumbered(watched.url, c.url)]
        new = [camera for camera in named if series_of(camera.url) not in taken]
        missing = siblings - by_hand - {series_of(camera.url) for camera in shown}
        choice = alike or (new if len(missing) == 1 else [])
        return choice[0] if len(choice) == 1 else None

    def _assessment(self, loaded: TopicContext, page: str) -> Assessment | None:
        key = loaded.topic.pk, page
        until, read = self._pages.get(key, (0.0, None))
        if time.time() >= until:
            read, now = self._read(loaded, page), time.time()
            self._pages = {name: each for name, each in self._pages.copy().items() if each[0] > now}
            self._pages[key] = now + REMEMBER_SECONDS, read
        return read

    def _read(self, loaded: TopicContext, page: str) -> Assessment | None:
        exclusions, judge = loaded.exclusions.for_address(loaded.topic.pk, page), loaded.judge
        try:
            with new_fetcher() as fetcher:
                visited = visit_page(
                    page, fetcher, exclusions=exclusions, want=is_readable, patience_seconds=PATIENCE_SECONDS
                )
                if not (isinstance(download := interpret(visited.reply), Download) and isinstance(judge, WebcamJudge)):
                    return None
                download = with_loads(download, fetcher, exclusions, visited.cookies)
            return judge.weigh_page(replace(self._reader.skim(download.source), loads=download.loads))
        except (FetchError, Unreadable):
            return None
