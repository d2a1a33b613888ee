"""Pages that say that they show a webcam."""

from collections.abc import Iterator

from crawler.judging.webcams.finding import Finding
from crawler.judging.webcams.page import Page
from crawler.judging.webcams.patterns import found

NAME = "heading"
WEBCAM_POINTS = 10
CAMERA_POINTS = 5


def detect(page: Page) -> Iterator[Finding]:
    for heading in (page.title, *page.headings):
        is_camera = found("camera", heading)
        if found("webcam", heading) or (is_camera and found("live", heading)):
            yield Finding(NAME, WEBCAM_POINTS, f"“{heading}”")
        elif is_camera:
            yield Finding(NAME, CAMERA_POINTS, f"“{heading}”")
