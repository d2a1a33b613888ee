"""Pages that say that they show a webcam."""

from collections.abc import Iterator

from crawler.judging.webcams.detection import Detection
from crawler.judging.webcams.page import WebcamPage
from crawler.judging.webcams.patterns import found

NAME = "heading"
WEBCAM_POINTS = 10
CAMERA_POINTS = 5
MAX_LABEL_WORDS = 4


def names_a_webcam(text: str) -> bool:
    return bool(found("webcam", text) or found("live_view", text) or (found("camera", text) and found("live", text)))


def names_a_camera(text: str) -> bool:
    return names_a_webcam(text) or bool(found("camera", text))


def labels_a_webcam(text: str) -> bool:
    """Whether it is a mere label, such as "Our webcam", and no sentence about one."""
    return len(text.split()) <= MAX_LABEL_WORDS and names_a_webcam(text)


def detect(page: WebcamPage) -> Iterator[Detection]:
    for heading in (page.title, *page.headings):
        if names_a_webcam(heading):
            yield Detection(NAME, WEBCAM_POINTS, f"“{heading}”")
        elif found("camera", heading):
            yield Detection(NAME, CAMERA_POINTS, f"“{heading}”")
    for words in dict.fromkeys([page.description, *(each.caption for each in page.references if not each.link)]):
        if names_a_webcam(words):
            yield Detection(NAME, WEBCAM_POINTS if labels_a_webcam(words) else CAMERA_POINTS, f"“{words}”")
