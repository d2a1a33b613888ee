"""A topic's logo is stored as a small PNG, whatever picture the curator brought."""

from io import BytesIO

MAX_LOGO_BYTES = 10_000_000
MAX_LOGO_PIXELS = 50_000_000
LOGO_BOX = (600, 200)


def as_logo(picture: bytes) -> bytes:
    """Raises ValueError, with a sentence for the curator."""
    from PIL import Image

    if len(picture) > MAX_LOGO_BYTES:
        raise ValueError(f"The picture is larger than {MAX_LOGO_BYTES // 10**6} MB.")
    try:
        image = Image.open(BytesIO(picture), formats=["PNG", "JPEG", "GIF", "WEBP"])
        if image.width * image.height > MAX_LOGO_PIXELS:
            raise ValueError(f"The picture has more than {MAX_LOGO_PIXELS // 10**6} million pixels.")
        small = image.convert("RGBA")
    except (OSError, SyntaxError, Image.DecompressionBombError):  # Pillow calls a damaged PNG a syntax error
        raise ValueError("It is not a PNG, JPEG, GIF or WebP picture.") from None
    small.thumbnail(LOGO_BOX)
    small.save(png := BytesIO(), "PNG")
    return png.getvalue()
