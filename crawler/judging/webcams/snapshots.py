"""One look at a camera's image, reduced to what is worth keeping."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from hashlib import blake2b
from io import BytesIO

from PIL import Image

from crawler.judging.webcams.shapes import could_be_camera
from crawler.reading.document import Unreadable

MAX_IMAGE_BYTES = 15_000_000
MAX_DECODED_PIXELS = 9_000_000  # a JPEG is decoded at as little as an eighth of its sides, so it may have 64 times this
THUMBNAIL_PIXELS = (480, 360)
THUMBNAIL_QUALITY = 75
MAX_DRAWING_COLOURS = 256

_FORMATS = ("JPEG", "PNG", "GIF", "WEBP")
_JPEG_START = b"\xff\xd8\xff"


@dataclass(frozen=True, slots=True)
class ImageSnapshot:
    at: datetime
    modified: datetime | None  # by our clock
    width: int
    height: int
    digest: str  # of the pixels, so that a new comment in the file is no change
    is_drawing: bool = False  # such as a graph or a radar map
    thumbnail: bytes = field(default=b"", repr=False)  # a JPEG

    @property
    def age(self) -> timedelta:
        """Nothing, if the server does not say."""
        return self.at - (self.modified or self.at)

    @property
    def is_like_a_camera(self) -> bool:
        return could_be_camera(self.width, self.height) and not self.is_drawing


def may_be_image(content_type: str) -> bool:
    """Cameras mislabel their pictures as almost anything, but not as film or sound."""
    return not content_type.lower().startswith(("video/", "audio/"))


def examine(headers: Mapping[str, str], body: bytes, at: datetime) -> ImageSnapshot:
    """Read an image, or the start of an MJPEG stream, that was fetched at a moment. Raises Unreadable."""
    headers = {name.lower(): value for name, value in headers.items()}
    if len(body) >= MAX_IMAGE_BYTES:
        raise Unreadable(f"The image is larger than {MAX_IMAGE_BYTES // 1_000_000} MB.")
    if headers.get("content-type", "").lower().startswith("multipart/"):
        body = body[max(0, body.find(_JPEG_START)) :]
    try:
        with Image.open(BytesIO(body), formats=_FORMATS) as image:
            width, height = image.size
            small = _shrunk(image)
            is_drawing = image.format in ("PNG", "GIF") and image.getcolors(MAX_DRAWING_COLOURS) is not None
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        raise Unreadable("The address does not give a whole JPEG, PNG, GIF or WebP image.") from error
    thumbnail = BytesIO()
    small.save(thumbnail, "JPEG", quality=THUMBNAIL_QUALITY)
    digest = blake2b(small.tobytes(), digest_size=16).hexdigest()
    return ImageSnapshot(at, _modified(headers, at), width, height, digest, is_drawing, thumbnail.getvalue())


def _shrunk(image: Image.Image) -> Image.Image:
    scale = max(1.0, image.width / THUMBNAIL_PIXELS[0], image.height / THUMBNAIL_PIXELS[1])
    image.draft("RGB", (max(1, round(image.width / scale)), max(1, round(image.height / scale))))
    if image.width * image.height > MAX_DECODED_PIXELS:
        raise Unreadable(f"The image has more than {MAX_DECODED_PIXELS // 1_000_000} million pixels to decode.")
    small = image.convert("RGB")
    small.thumbnail(THUMBNAIL_PIXELS)
    small.info.clear()
    return small


def _modified(headers: Mapping[str, str], at: datetime) -> datetime | None:
    """Cameras' clocks are often wrong, so the age is taken against the server's own Date."""
    modified, now = _moment(headers.get("last-modified", "")), _moment(headers.get("date", "")) or at
    return at - (now - min(now, modified)) if modified else None


def _moment(http_date: str) -> datetime | None:
    try:
        moment = parsedate_to_datetime(http_date)
    except (ValueError, OverflowError):
        return None
    is_plausible = 1970 <= moment.year <= 2200
    return moment.replace(tzinfo=moment.tzinfo or UTC) if is_plausible else None
