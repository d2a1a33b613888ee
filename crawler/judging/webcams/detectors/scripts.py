"""JavaScript that keeps a picture fresh."""

from collections.abc import Iterator

from canon.cameras import CameraKind
from crawler.judging.webcams.detection import Detection
from crawler.judging.webcams.detectors.pictures import candidates, shows_only_charts
from crawler.judging.webcams.page import WebcamPage
from crawler.judging.webcams.patterns import found

FUNCTION_POINTS = 5
PHOTOGRAPH_POINTS = 30
TIMER_POINTS = 15
FRESH_ADDRESS_POINTS = 8


def detect(page: WebcamPage) -> Iterator[Detection]:
    code = page.scripts
    if not found("sets_source", code) or shows_only_charts(page):
        return
    if name := found("refreshing_function", code):
        yield Detection("refresh function", FUNCTION_POINTS, f"A script has “{name}”.")
    if change := found("changing_address", code):
        if found("timer", code) and page.is_brief and (photograph := found("changing_photograph", code)):
            quoted = (picture for picture in candidates(page) if picture.tag == "script" and "?" in picture.written)
            cameras = tuple(camera for picture in quoted for camera in page.cameras(picture, CameraKind.IMAGE))
            yield Detection("reloaded image", PHOTOGRAPH_POINTS, f"A timer reloads a photograph: {photograph}", cameras)
        elif found("timer", code):
            yield Detection(
                "reloaded image", TIMER_POINTS, f"A timer reloads an image with a changing address: {change}"
            )
        else:
            yield Detection("reloaded image", FRESH_ADDRESS_POINTS, f"An image is given a changing address: {change}")
