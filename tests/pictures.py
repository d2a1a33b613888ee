"""Images for tests, and a camera to serve them."""

import time
from email.utils import formatdate
from io import BytesIO
from itertools import count

from PIL import Image

from tests.web import Response


def jpeg(shade=0, size=(320, 240)):
    picture = BytesIO()
    Image.new("RGB", size, (40 * shade % 256, 120, 180)).save(picture, "JPEG")
    return picture.getvalue()


def still(shade=0, size=(320, 240), age_seconds=5):
    modified = {} if age_seconds is None else {"Last-Modified": formatdate(time.time() - age_seconds, usegmt=True)}
    return Response(jpeg(shade, size), headers=modified, content_type="image/jpeg")


def camera(**options):
    """A handler whose picture is new at each request."""
    shades = count()
    return lambda request: still(next(shades), **options)
