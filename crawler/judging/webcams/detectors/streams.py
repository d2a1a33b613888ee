"""Video streams and players. Those that only cameras use count alone; the rest need the page to say what they show."""

import re
from collections.abc import Iterator

from canon.cameras import CameraKind
from crawler.judging.webcams.detection import Detection
from crawler.judging.webcams.detectors.headings import names_a_camera, names_a_webcam
from crawler.judging.webcams.page import WebcamPage
from crawler.judging.webcams.patterns import found
from crawler.judging.webcams.references import Reference

CAMERA_POINTS = 40
FRAME_POINTS = 30
LIVE_POINTS = 20
VIDEO_POINTS = 25

NAME = "stream"
_FRAMES = ("iframe", "frame", "embed", "object")
_PICTURE = re.compile(r"\.(jpe?g|png|webp)\b", re.IGNORECASE)


def detect(page: WebcamPage) -> Iterator[Detection]:
    for reference in page.references:
        if reference.written and (finding := _stream(page, reference) or _frame(page, reference)):
            yield finding
    if names_a_camera(page.name) and (code := found("stream_code", page.scripts)):
        points = VIDEO_POINTS if names_a_webcam(page.name) else LIVE_POINTS
        yield Detection(NAME, points, f"A script plays a stream, with “{code}”.")


def _stream(page: WebcamPage, reference: Reference) -> Detection | None:
    return _camera_stream(page, reference) or _other_stream(page, reference)


def _frame(page: WebcamPage, reference: Reference) -> Detection | None:
    """A player from a host that we do not know."""
    is_frame = reference.tag in _FRAMES or (reference.tag == "script" and found("frame_key", reference.names))
    if not is_frame or _kind(reference) or found("not_a_player", reference.written):
        return None
    written = reference.written
    if found("webcam", reference.description) or found("camera", written) or found("camera_viewer", written):
        points = FRAME_POINTS
    elif found("chart", reference.description):
        return None
    elif names_a_webcam(f"{reference.heading} {reference.caption}"):
        points = VIDEO_POINTS
    elif names_a_webcam(page.name):
        points = VIDEO_POINTS if page.is_brief else LIVE_POINTS
    elif page.is_brief and found("camera", page.name):
        points = VIDEO_POINTS
    else:
        return None
    evidence = f"A frame is presented as a camera: {reference.written}"
    return Detection(NAME, points, evidence, page.cameras(reference, CameraKind.PLAYER))


def _is_hosted(reference: Reference) -> bool:
    """Scripts also hold plain links to webcam hosts, which show nothing."""
    is_shown = (
        found("embedding", f"{reference.written} {reference.names}")
        if reference.tag == "script"
        else reference.tag not in ("a", "img")
    )
    return bool(is_shown and found("webcam_host", reference.written) and not _PICTURE.search(reference.written))


def _camera_stream(page: WebcamPage, reference: Reference) -> Detection | None:
    written = reference.written
    if found("mjpeg", written):
        kind, what = CameraKind.MJPEG, "An MJPEG stream"
    elif written.lower().startswith(("rtsp://", "rtsps://")) and not found("broadcast", reference.description):
        kind, what = CameraKind.STREAM, "An RTSP stream"
    elif _is_hosted(reference):
        kind, what = CameraKind.HLS if found("hls", written) else CameraKind.PLAYER, "A webcam host's player"
    else:
        return None
    # A link leads to someone's camera, where an embedded stream shows it.
    points = LIVE_POINTS if reference.tag == "a" and kind is CameraKind.MJPEG else CAMERA_POINTS
    return Detection(NAME, points, f"{what}: {written}", page.cameras(reference, kind))


def _other_stream(page: WebcamPage, reference: Reference) -> Detection | None:
    kind = _kind(reference)
    if kind is None:
        return None
    near = f"{reference.description} {reference.heading} {reference.caption}"
    # A radio or television station may have a webcam, so its name in the host's does not count.
    if found("broadcast", re.sub(r"//[^/]*", "", reference.description)) and not found("webcam", reference.description):
        return None
    about = f"{near} {page.name} {page.description}"
    if page.is_brief and not found("webcam", about) and found("webcam", page.text) and found("live", page.text):
        about = f"{about} {page.text}"
    is_webcam = found("webcam", about) or found("live_view", about)
    says_live = found("live", about) or found("live_player", reference.written)
    may_be_recorded = kind is CameraKind.PLAYER and not says_live
    if found("broadcast", f"{near} {page.name}") and not found("webcam", near if may_be_recorded else about):
        return None
    if may_be_recorded:
        is_camera = ("autoplay=1" in reference.written and found("camera", about)) or (
            page.is_brief and found("many_cameras", page.name)
        )
        points, what = VIDEO_POINTS if is_webcam or is_camera else 0, "A video that the page calls a camera"
    elif is_webcam or found("camera", about):
        points, what = CAMERA_POINTS, "A camera's live stream"
    else:
        points, what = LIVE_POINTS if says_live or kind is not CameraKind.PLAYER else 0, "A stream"
    return Detection(NAME, points, f"{what}: {reference.written}", page.cameras(reference, kind)) if points else None


def _kind(reference: Reference) -> CameraKind | None:
    if found("hls", reference.written):
        return CameraKind.HLS
    if found("old_stream", reference.written) and not (reference.tag == "a" and ".rpm" in reference.written):
        return CameraKind.STREAM
    if reference.tag != "a" and (found("live_player", reference.written) or found("video_player", reference.written)):
        return CameraKind.PLAYER
    return None
