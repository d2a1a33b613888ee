"""The sizes that cameras' pictures have."""

MIN_WIDTH_PIXELS = 160
MIN_HEIGHT_PIXELS = 120
MIN_PANORAMA_HEIGHT_PIXELS = 300  # above the tallest of the usual banners
NARROWEST, WIDEST, WIDEST_PANORAMA = 0.55, 2.4, 12.0  # width over height
ADVERTISEMENTS = frozenset({(300, 250), (336, 280), (250, 250), (200, 200), (180, 150), (240, 400), (970, 550)})


def could_be_camera(width: int, height: int) -> bool:
    """Whether a picture is neither a badge nor a banner. A side that is not known is given as 0."""
    if 0 < width < MIN_WIDTH_PIXELS or 0 < height < MIN_HEIGHT_PIXELS or (width, height) in ADVERTISEMENTS:
        return False
    if not (width and height):
        return True
    widest = WIDEST_PANORAMA if height >= MIN_PANORAMA_HEIGHT_PIXELS else WIDEST
    return NARROWEST <= width / height <= widest
