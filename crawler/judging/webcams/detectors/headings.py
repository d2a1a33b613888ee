"""Pages that say that they show a webcam."""

from collections.abc import Iterator

from crawler.judging.webcams.detection import Detection
from crawler.judging.webcams.page import WebcamPage
from crawler.judging.webcams.patterns import found

NAME = "heading"
WEBCAM_POINTS = 10
CAMERA_POINTS = 5


def names_a_webcam(text: str) -> bool:
    return bool(found("webcam", text) or found("live_view", text) or (found("camera", text) and found("live", text)))


def detect(page: WebcamPage) -> Iterator[Detection]:
    for heading in (page.title, *page.headings):
        if names_a_webcam(heading):
            yield Detection(NAME, WEBCAM_POINTS, f"“{heading}”")
        elif found("camera", heading):
            yield Detection(NAME, CAMERA_POINTS, f"“{heading}”")
