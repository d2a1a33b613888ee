"""Pages that talk of webcams and show none: demos of the visitor's own camera, shops and reviews."""

from collections.abc import Iterator

from crawler.judging.webcams.finding import Finding
from crawler.judging.webcams.page import Page
from crawler.judging.webcams.patterns import found

OWN_CAMERA_CODE_POINTS = -30
OWN_CAMERA_WORDS_POINTS = -10
SHOP_POINTS = -15
HARDWARE_POINTS = -5
PRICED_HARDWARE_POINTS = -25
ARTICLE_POINTS = -15


def detect(page: Page) -> Iterator[Finding]:
    if call := found("own_camera_code", page.scripts):
        yield Finding("visitor's own camera", OWN_CAMERA_CODE_POINTS, f"A script uses “{call}”.")
    if words := found("own_camera_words", page.wording):
        yield Finding("visitor's own camera", OWN_CAMERA_WORDS_POINTS, f"The page says “{words}”.")
    if words := found("selling", page.wording):
        yield Finding("shop or article", SHOP_POINTS, f"The page says “{words}”.")
    if words := found("hardware", page.wording):
        is_priced = found("price", page.wording)
        points = PRICED_HARDWARE_POINTS if is_priced else HARDWARE_POINTS
        yield Finding(
            "shop or article", points, f"The page says “{words}”" + (" and gives prices." if is_priced else ".")
        )
    if page.has_listing:
        yield Finding("shop or article", ARTICLE_POINTS, "The page prints code, as a tutorial does.")
    if words := found("about_cameras", page.title):
        yield Finding("shop or article", ARTICLE_POINTS, f"The title says “{words}”.")
