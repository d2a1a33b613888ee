"""What a browser saw the page reload. What it merely loaded is among the page's references."""

from collections.abc import Iterator

from canon.cameras import CameraKind
from crawler.judging.webcams.detection import Detection
from crawler.judging.webcams.detectors.pictures import candidates
from crawler.judging.webcams.detectors.scripts import PHOTOGRAPH_POINTS, RELOADED
from crawler.judging.webcams.page import WebcamPage


def detect(page: WebcamPage) -> Iterator[Detection]:
    for picture in candidates(page) if page.reloaded else ():
        for camera in page.cameras(picture, CameraKind.IMAGE):
            if camera.url in page.reloaded:
                yield Detection(RELOADED, PHOTOGRAPH_POINTS, f"In a browser, the page reloaded {camera.url}", (camera,))
