from io import BytesIO

import pytest
from PIL import Image

from catalog.logos import as_logo


def test_a_png_that_is_damaged_past_its_header_is_refused():
    Image.effect_noise((400, 400), 100).save(png := BytesIO(), "PNG")
    with pytest.raises(ValueError, match="not a PNG"):
        as_logo(b"\0\0\0\0".join(png.getvalue().rsplit(b"IDAT", 1)))
