"""JavaScript that keeps a picture fresh."""

from collections.abc import Iterator

from canon.cameras import CameraKind
from crawler.judging.webcams.detection import Detection
from crawler.judging.webcams.detectors.headings import names_a_camera
from crawler.judging.webcams.detectors.pictures import candidates, shows_only_charts
from crawler.judging.webcams.page import WebcamPage
from crawler.judging.webcams.patterns import found

RELOADED = "reloaded image"
FUNCTION_POINTS = 5
PHOTOGRAPH_POINTS = 30
CAMERA_TIMER_POINTS = 20
TIMER_POINTS = 15
FRESH_ADDRESS_POINTS = 8


def detect(page: WebcamPage) -> Iterator[Detection]:
    code = page.scripts
    if not found("sets_source", code) or shows_only_charts(page):
        return
    says_camera = names_a_camera(" ".join((page.name, *page.headings)))
    if found("slide_show", code) and not says_camera:
        return
    if name := found("refreshing_function", code):
        yield Detection("refresh function", FUNCTION_POINTS, f"A script has “{name}”.")
    if not (change := found("changing_address", code)):
        return
    if not found("timer", code):
        yield Detection(RELOADED, FRESH_ADDRESS_POINTS, f"An image is given a changing address: {change}")
    elif (page.is_brief or says_camera) and (photograph := found("changing_photograph", code)):
        quoted = (picture for picture in candidates(page) if picture.tag == "script" and "?" in picture.written)
        cameras = tuple(camera for picture in quoted for camera in page.cameras(picture, CameraKind.IMAGE))
        yield Detection(RELOADED, PHOTOGRAPH_POINTS, f"A timer reloads a photograph: {photograph}", cameras)
    else:
        points = CAMERA_TIMER_POINTS if says_camera else TIMER_POINTS
        yield Detection(RELOADED, points, f"A timer reloads an image with a changing address: {change}")
