"""Pictures that the markup presents as a camera's, judged without fetching them."""

import re
from collections.abc import Iterator

from canon.cameras import CameraKind
from crawler.judging.webcams.finding import Finding
from crawler.judging.webcams.page import Page, Reference
from crawler.judging.webcams.patterns import found
from crawler.judging.webcams.shapes import could_be_camera

SURE_POINTS = 30
NAMED_POINTS = 20
HINTED_POINTS = 10
MIN_THUMBNAILS = 3

_PHOTOGRAPH = re.compile(r"\.jpe?g", re.IGNORECASE)
_PICTURE_ADDRESS = re.compile(r"\.jpe?g|://.{0,300}(\.png|\.webp|/image\b|snapshot)", re.IGNORECASE)
_HOST = re.compile(r"^(https?:)?//[^/]*")
_DRAWING = re.compile(r"\.(png|gif)", re.IGNORECASE)
_UPLOADED_ONCE = re.compile(r"/(19|20)\d\d/\d\d/|[/_](img|dsc)_?\d{4}", re.IGNORECASE)


def detect(page: Page) -> Iterator[Finding]:
    for picture in candidates(page):
        if points := min(_points(picture), HINTED_POINTS if _is_teaser(page, picture) else SURE_POINTS):
            evidence = f"A picture is named like a camera's: {picture.written or picture.names} {picture.label}".strip()
            yield Finding("camera picture", points, evidence, page.cameras(picture, CameraKind.IMAGE))


def candidates(page: Page) -> list[Reference]:
    """The pictures that might be a camera's. One that is a link, or has no size, still might."""
    pictures = [
        picture
        for picture in _pictures(page)
        if could_be_camera(picture.width, picture.height)
        and not found("furniture", _HOST.sub("", picture.written))
        and not found("mjpeg", picture.written)
        and not _is_chart(picture)
    ]
    onward = {picture.link for picture in pictures if page.leads_within_site(picture.link)}
    # A directory's thumbnails belong to the pages that they lead to.
    return (
        [picture for picture in pictures if picture.link not in onward] if len(onward) >= MIN_THUMBNAILS else pictures
    )


def likeliest_first(page: Page) -> list[Reference]:
    return sorted(candidates(page), key=lambda p: (-_points(p), not _PHOTOGRAPH.search(p.written), -p.width * p.height))


def shows_only_charts(page: Page) -> bool:
    """Whether what the page refreshes is radar, satellite pictures or graphs."""
    return any(map(_is_chart, _pictures(page))) and not any(map(_points, candidates(page)))


def _pictures(page: Page) -> Iterator[Reference]:
    for reference in page.references:
        if reference.tag == "img" or (reference.tag != "a" and _PICTURE_ADDRESS.search(reference.written)):
            yield reference


def _is_teaser(page: Page, picture: Reference) -> bool:
    """Sites put a small copy on every page, as a link to the camera's own."""
    is_about_cameras = found("webcam", page.title) or found("camera", page.title)
    return not is_about_cameras and page.leads_within_site(picture.link) and bool(found("webcam", picture.link))


def _is_chart(picture: Reference) -> bool:
    return bool(found("chart", picture.description)) and not found("webcam", picture.description)


def _points(picture: Reference) -> int:
    if found("webcam_host", picture.written):
        return SURE_POINTS
    if _UPLOADED_ONCE.search(picture.written):
        return 0
    is_latest = found("latest_picture", picture.written)
    is_camera = found("camera", picture.description)
    if is_latest and found("webcam", picture.written):
        return SURE_POINTS
    if found("webcam", picture.description) or (is_camera and (is_latest or found("live", picture.description))):
        return HINTED_POINTS if _DRAWING.search(picture.written) and not is_latest else NAMED_POINTS
    is_under_heading = _PHOTOGRAPH.search(picture.written) and found("webcam", picture.heading)
    return HINTED_POINTS if is_latest or is_camera or is_under_heading else 0
