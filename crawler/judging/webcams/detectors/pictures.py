"""Pictures that the markup presents as a camera's, judged without fetching them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

from canon.cameras import CameraKind, is_dated, without_cache_buster
from crawler.judging.webcams.detection import Detection
from crawler.judging.webcams.detectors.headings import names_a_camera, names_a_webcam
from crawler.judging.webcams.directories import is_directory
from crawler.judging.webcams.page import WebcamPage
from crawler.judging.webcams.patterns import found
from crawler.judging.webcams.references import Reference
from crawler.judging.webcams.shapes import could_be_camera

SURE_POINTS = 30
LIKELY_POINTS = 25
NAMED_POINTS = 20
HINTED_POINTS = 10
MIN_THUMBNAILS = 3
FEW_PICTURES = 2
MIN_THUMBNAIL_PIXELS = 100

_PHOTOGRAPH = re.compile(r"\.jpe?g", re.IGNORECASE)
_STILL = re.compile(r"\.(jpe?g|php|cgi|aspx|ashx)", re.IGNORECASE)
_PICTURE_ADDRESS = re.compile(r"\.jpe?g|://.{0,300}(\.png|\.webp|/image\b|snapshot)", re.IGNORECASE)
_HOST = re.compile(r"^(https?:)?//[^/]*")
_DRAWING = re.compile(r"\.(png|gif)", re.IGNORECASE)
_UPLOADED_ONCE = re.compile(r"/(19|20)\d\d/\d\d/|[/_](img|dsc)_?\d{4}|(maxres|hq|sd)default", re.IGNORECASE)


def detect(page: WebcamPage) -> Iterator[Detection]:
    shown = candidates(page)
    setting = _Setting.of(page, shown)
    for picture in shown:
        if points := max(_points(picture), setting.points(picture)):
            evidence = (
                f"A picture is presented as a camera's: {picture.written or picture.names} {picture.label}".strip()
            )
            yield Detection("camera picture", points, evidence, page.cameras(picture, CameraKind.IMAGE))


@dataclass(frozen=True, slots=True)
class _Setting:
    """What a brief page as a whole says of its pictures, whatever their own names."""

    is_brief: bool
    says_webcam: bool
    says_camera: bool
    has_few: bool
    says_updated: bool
    says_cameras: bool
    has_many_from_cameras: bool  # on other servers, at addresses that name cameras

    @classmethod
    def of(cls, page: WebcamPage, shown: list[Reference]) -> Self:
        is_brief = page.is_brief and not _is_about_charts(page)
        has_few = len({picture.written for picture in shown}) <= FEW_PICTURES and not is_directory(page)
        has_few = has_few and not any(map(_is_chart, _pictures(page)))
        from_cameras = {picture.written for picture in shown if _is_from_elsewhere_and_named(picture.written)}
        return cls(
            is_brief=is_brief,
            says_webcam=names_a_webcam(page.name),
            says_camera=bool(found("camera", page.name)),
            has_few=has_few,
            says_updated=bool(found("updating", page.text)),
            says_cameras=bool(found("many_cameras", page.name)),
            has_many_from_cameras=len(from_cameras) > FEW_PICTURES,
        )

    def points(self, picture: Reference) -> int:
        written = picture.written
        if _is_uploaded_once(written) or _DRAWING.search(written):
            return 0
        # A camera's picture is mostly on another server than the page, and a page's decoration mostly is not.
        is_hot_linked = bool(_HOST.match(written))
        is_introduced = names_a_webcam(f"{picture.heading} {picture.caption}")
        if self.has_many_from_cameras and _is_from_elsewhere_and_named(written):
            return SURE_POINTS
        if not self.is_brief:
            is_named = is_hot_linked or _points(picture) >= NAMED_POINTS
            return LIKELY_POINTS if is_named and (is_introduced or (self.says_webcam and self.says_updated)) else 0
        if is_hot_linked and _folder_names_webcams(written) and not picture.link:
            return SURE_POINTS
        if self.says_webcam or is_introduced:
            is_listed = picture.tag == "script" and bool(picture.label)
            is_singled_out = is_listed or self.says_updated or (self.says_webcam and self.has_few)
            return NAMED_POINTS if is_hot_linked or (is_singled_out and (is_listed or _STILL.search(written))) else 0
        if is_hot_linked and (found("camera", picture.description) or found("home_host", written)):
            return LIKELY_POINTS if self.says_camera else NAMED_POINTS
        if (self.says_cameras and is_hot_linked) or (self.says_camera and self.says_updated and _STILL.search(written)):
            return NAMED_POINTS
        return NAMED_POINTS if self.has_few and found("latest_picture", written) else 0


def candidates(page: WebcamPage) -> list[Reference]:
    """The pictures that might be a camera's. One that is a link, or has no size, still might."""
    pictures = [
        picture
        for picture in _pictures(page)
        if (could_be_camera(picture.width, picture.height) or _is_hosts_thumbnail(picture))
        and not found("furniture", _HOST.sub("", picture.written))
        and not found("stock_host", picture.written)
        and not found("mjpeg", picture.written)
        and not _is_chart(picture)
    ]
    teasers = {without_cache_buster(picture.written) for picture in pictures if _is_teaser(page, picture)}
    pictures = [picture for picture in pictures if without_cache_buster(picture.written) not in teasers]
    onward = {picture.link for picture in pictures if page.leads_within_site(picture.link)}
    # A directory's thumbnails belong to the pages that they lead to.
    return (
        [picture for picture in pictures if picture.link not in onward] if len(onward) >= MIN_THUMBNAILS else pictures
    )


def likeliest_first(page: WebcamPage) -> list[Reference]:
    return sorted(candidates(page), key=lambda p: (-_points(p), not _PHOTOGRAPH.search(p.written), -p.width * p.height))


def shows_only_charts(page: WebcamPage) -> bool:
    """Whether what the page refreshes is radar, satellite pictures or graphs."""
    has_charts = _is_about_charts(page) or any(map(_is_chart, _pictures(page)))
    return has_charts and not any(map(_points, candidates(page)))


def _is_about_charts(page: WebcamPage) -> bool:
    return bool(found("chart", page.name)) and not names_a_camera(" ".join((page.name, *page.headings)))


def _pictures(page: WebcamPage) -> Iterator[Reference]:
    for reference in page.references:
        is_named_so = reference.tag != "a" and _PICTURE_ADDRESS.search(reference.written)
        if reference.tag == "img" or is_named_so or (reference.tag == "script" and _is_served_picture(reference)):
            yield reference


def _is_served_picture(quoted: Reference) -> bool:
    """Such as webcam.php?2, which only the name that a script gives it tells from any other address."""
    if found("not_a_picture", quoted.written) or found("frame_key", quoted.names):
        return False
    is_listed = quoted.names == "url" and quoted.label and _STILL.search(quoted.written)
    return bool(is_listed or found("picture_key", quoted.names))


def _is_hosts_thumbnail(picture: Reference) -> bool:
    return picture.width >= MIN_THUMBNAIL_PIXELS and picture.height > 0 and _is_from_a_camera(picture.written)


def _is_from_a_camera(written: str) -> bool:
    return any(found(name, written) for name in ("webcam_host", "picture_host", "camera_software"))


def _is_uploaded_once(written: str) -> bool:
    """A folder for each month is a blog's, where one for each day is a camera's archive."""
    return bool(_UPLOADED_ONCE.search(written)) and ("/uploads/" in written or not is_dated(written))


def _folder_names_webcams(written: str) -> bool:
    """The host is left out: on a site such as webcams.example.org, every picture has that word."""
    return bool(found("webcam", _HOST.sub("", written).rpartition("/")[0]))


def _is_from_elsewhere_and_named(written: str) -> bool:
    return bool(_HOST.match(written) and found("webcam", _HOST.sub("", written)))


def _is_teaser(page: WebcamPage, picture: Reference) -> bool:
    """Sites put a small copy on every page, as a link to the camera's own."""
    is_about_cameras = found("webcam", page.title) or found("camera", page.title)
    return not is_about_cameras and page.leads_within_site(picture.link) and bool(found("webcam", picture.link))


def _is_chart(picture: Reference) -> bool:
    return bool(found("chart", picture.description)) and not names_a_camera(picture.description)


def _points(picture: Reference) -> int:
    if _is_from_a_camera(picture.written):
        return SURE_POINTS
    if _is_uploaded_once(picture.written):
        return NAMED_POINTS if found("webcam", picture.description) and found("live", picture.label) else 0
    is_latest = found("latest_picture", picture.written)
    is_camera = found("camera", picture.description)
    if is_latest and found("webcam", picture.written):
        return SURE_POINTS
    if found("webcam", picture.description) or (is_camera and (is_latest or found("live", picture.description))):
        return HINTED_POINTS if _DRAWING.search(picture.written) and not is_latest else NAMED_POINTS
    is_under_heading = _PHOTOGRAPH.search(picture.written) and found("webcam", f"{picture.heading} {picture.caption}")
    return HINTED_POINTS if is_latest or is_camera or is_under_heading else 0
