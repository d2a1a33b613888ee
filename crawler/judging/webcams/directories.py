"""Directories of webcams, which are worth following though they show no camera."""

from crawler.judging.webcams.page import WebcamPage
from crawler.judging.webcams.patterns import found

MIN_CAMERA_LINKS = 3
MIN_LINKS_UNDER_TITLE = 5


def is_directory(page: WebcamPage) -> bool:
    """Whether several links name webcams, or a page that is titled as a list of them has several links."""
    links = [reference for reference in page.references if reference.tag == "a" and reference.written]
    links = [link for link in links if not any(found(name, link.label) for name in ("own_camera_words", "selling"))]
    to_cameras = {link.written for link in links if found("webcam", f"{link.label} {link.written}")}
    to_cameras |= {ref.link for ref in page.references if ref.link and found("webcam", ref.description)}
    if len(to_cameras) >= MIN_CAMERA_LINKS:
        return True
    return len(links) >= MIN_LINKS_UNDER_TITLE and bool(found("many_cameras", page.title))
