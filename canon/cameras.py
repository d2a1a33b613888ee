"""The ways in which a page can show a camera, and what makes two addresses one camera's."""

import re
from enum import StrEnum

MAX_CAMERAS = 50  # of one resource
STREAM_SCHEME = re.compile(r"(rtsps?|rtmps?|mms|pnm)://", re.IGNORECASE)
LOGIN = re.compile(r"//[^/@]{1,200}@|[?&](pwd|pass|passwd|password|loginpas)=", re.IGNORECASE)

_PICTURE_FILE = re.compile(r"\.(jpe?g|png|gif|webp)$", re.IGNORECASE)
_BUSTER_NAME = r"_|_t|_ts|cb|no_?cache|cache(_?bust(er)?)?|bust|dummy|ra?nd(om)?|timestamp|uniq(ue)?|refresh|reload"
_SHORT_NAME = r"t|ts|r|v|d|x|time|date|now|ver|count"  # these may also choose a camera
_CLOCK_OR_CHANCE = r"\d{7,}|\d*\.\d+|"
_BUSTER = re.compile(rf"({_BUSTER_NAME})=[\w.]*|(({_SHORT_NAME})=)?({_CLOCK_OR_CHANCE})", re.IGNORECASE)
_BUSTER_OF_A_FILE = re.compile(rf"({_SHORT_NAME})=[\d.]*|\d{{4,}}|\w+=(1\d{{12}})?", re.IGNORECASE)

_YEAR, _MONTH, _DAY = r"20[2-9]\d", r"(0[1-9]|1[0-2])", r"(0[1-9]|[12]\d|3[01])"
_DATE = rf"{_YEAR}[-_/.]?{_MONTH}[-_/.]?{_DAY}|{_DAY}[-_.]?{_MONTH}[-_.]?{_YEAR}"
_TIME = r"([01]\d|2[0-3])([-_/.:h]?[0-5]\d){1,2}(\d{2,3})?"
_UNIX_TIME = r"(1[7-9]|2[01])\d{8}(\d{3})?(?=\.\w{3,4}$)"
_MOMENT = re.compile(rf"(?<!\d)(({_DATE})([-_/T]?{_TIME})?|{_UNIX_TIME})(?!\d)")
_TIME_AS_NAME = re.compile(rf"(?<!\d){_TIME}(?=\.\w{{3,4}}$)")
_SERIAL = re.compile(r"(?<==)[\w-]{16,}|\d{3,}")
_ANY_MOMENT = "{date}"


class CameraKind(StrEnum):
    IMAGE = "image"  # a still that is replaced from time to time
    MJPEG = "mjpeg"
    HLS = "hls"
    STREAM = "stream"  # one that browsers cannot play, such as RTSP, Windows Media or RealPlayer
    PLAYER = "player"  # a page made to be embedded, such as YouTube's or a webcam host's


def without_cache_buster(written: str) -> str:
    """A picture's address less the parameters that only defeat caches. In webcam.php?2, the 2 chooses a camera."""
    path, _, query = written.partition("?")
    is_file = _PICTURE_FILE.search(path)
    kept = [
        pair
        for pair in query.split("&")
        if not (_BUSTER.fullmatch(pair) or (is_file and _BUSTER_OF_A_FILE.fullmatch(pair)))
    ]
    return f"{path}?{'&'.join(kept)}" if kept else path


def series_of(url: str) -> str:
    """What all the addresses of a camera with dated file names share. Any other address is its own series."""
    series = _MOMENT.sub(_ANY_MOMENT, url)
    return url if series == url else _TIME_AS_NAME.sub(_ANY_MOMENT, series)


def is_dated(url: str) -> bool:
    return series_of(url) != url


def is_renumbered(old: str, new: str) -> bool:
    """Whether two addresses differ only in a date, a serial number or a token."""
    return _SERIAL.sub("", series_of(old)) == _SERIAL.sub("", series_of(new))
