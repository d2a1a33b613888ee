"""Pages that say that they show a webcam."""

from collections.abc import Iterator

from crawler.judging.webcams.detection import Finding
from crawler.judging.webcams.page import Page
from crawler.judging.webcams.patterns import found

NAME = "heading"
WEBCAM_POINTS = 10
CAMERA_POINTS = 5


def names_a_webcam(text: str) -> bool:
    return bool(found("webcam", text) or found("live_view", text) or (found("camera", text) and found("live", text)))


def detect(page: Page) -> Iterator[Finding]:
    for heading in (page.title, *page.headings):
        if names_a_webcam(heading):
            yield Finding(NAME, WEBCAM_POINTS, f"“{heading}”")
        elif found("camera", heading):
            yield Finding(NAME, CAMERA_POINTS, f"“{heading}”")
