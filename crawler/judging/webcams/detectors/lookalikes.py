"""Pages that talk of webcams and show none: demos of the visitor's own camera, shops and reviews."""

from collections.abc import Iterator

from crawler.judging.webcams.detection import Detection
from crawler.judging.webcams.page import WebcamPage
from crawler.judging.webcams.patterns import count, found

OWN_CAMERA = "visitor's own camera"
SHOP_OR_ARTICLE = "shop or article"

CERTAIN_POINTS = -30
TITLE_POINTS = -25
LIKELY_POINTS = -15
POSSIBLE_POINTS = -10
SLIGHT_POINTS = -3
MANY_PRICES = 3


def detect(page: WebcamPage) -> Iterator[Detection]:
    yield from _own_camera(page)
    yield from _shop(page)
    yield from _article(page)


def _own_camera(page: WebcamPage) -> Iterator[Detection]:
    if call := found("own_camera_code", page.scripts):
        yield Detection(OWN_CAMERA, CERTAIN_POINTS, f"A script uses “{call}”.")
    if words := found("own_camera_words", f"{page.name} {page.text} {page.buttons}"):
        is_waiting = any(each.tag == "video" and not each.written for each in page.references)
        yield Detection(OWN_CAMERA, CERTAIN_POINTS if is_waiting else POSSIBLE_POINTS, f"The page says “{words}”.")


def _shop(page: WebcamPage) -> Iterator[Detection]:
    """A resort's camera page may give a price, and an amateur's may name its hardware. A shop does both."""
    prices = count("price", page.wording)
    selling = found("selling", f"{page.wording} {page.buttons}")
    goods = found("makes", f"{page.name} {page.wording}") or found("hardware", page.wording)
    if words := selling or goods:
        points = CERTAIN_POINTS if prices or (selling and goods) else LIKELY_POINTS if selling else SLIGHT_POINTS
        yield Detection(SHOP_OR_ARTICLE, points, f"The page says “{words}”" + (" and gives prices." if prices else "."))
    if prices >= MANY_PRICES:
        yield Detection(SHOP_OR_ARTICLE, LIKELY_POINTS, f"The page gives {prices} prices.")
    elif prices and page.is_brief:
        yield Detection(SHOP_OR_ARTICLE, POSSIBLE_POINTS, "The page gives a price.")


def _article(page: WebcamPage) -> Iterator[Detection]:
    if page.has_listing:
        yield Detection(SHOP_OR_ARTICLE, LIKELY_POINTS, "The page prints code, as a tutorial does.")
    if words := found("about_cameras", page.title) or found("makes", page.title):
        yield Detection(SHOP_OR_ARTICLE, TITLE_POINTS, f"The title says “{words}”.")
    if words := found("other_trades", page.text):
        yield Detection(SHOP_OR_ARTICLE, LIKELY_POINTS, f"The page says “{words}”.")
