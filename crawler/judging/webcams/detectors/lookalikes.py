"""Pages that talk of webcams and show none: demos of the visitor's own camera, shops and reviews."""

from collections.abc import Iterator

from crawler.judging.webcams.detection import Detection
from crawler.judging.webcams.page import WebcamPage
from crawler.judging.webcams.patterns import count, found
from crawler.reading.site_profile import TITLE_SEPARATOR

OWN_CAMERA = "visitor's own camera"
SHOP_OR_ARTICLE = "shop or article"

CERTAIN_POINTS = -30
TITLE_POINTS = -25
LIKELY_POINTS = -15
POSSIBLE_POINTS = -10
SLIGHT_POINTS = -3
MANY_PRICES = 3
MAX_NOTICE_CHARS = 80
MAX_NAME_WORDS = 3


def detect(page: WebcamPage) -> Iterator[Detection]:
    yield from _own_camera(page)
    yield from _shop(page)
    yield from _article(page)


def is_headline(title: str) -> bool:
    """Such as "Why we all wave at the webcam", where a camera's own page has a name."""
    opening = TITLE_SEPARATOR.split(title)[0]
    return len(opening.split()) > MAX_NAME_WORDS and bool(found("headline", opening))


def _own_camera(page: WebcamPage) -> Iterator[Detection]:
    if call := found("own_camera_code", page.scripts):
        yield Detection(OWN_CAMERA, CERTAIN_POINTS, f"A script uses “{call}”.")
    if found("stream_code", page.scripts):  # its empty player and its Start button are for that stream
        return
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
    if count("price_key", page.scripts) > 1:
        yield Detection(SHOP_OR_ARTICLE, LIKELY_POINTS, "A script lists things with prices.")
    if prices >= MANY_PRICES:
        yield Detection(SHOP_OR_ARTICLE, LIKELY_POINTS, f"The page gives {prices} prices.")
    elif prices and page.is_brief:
        yield Detection(SHOP_OR_ARTICLE, POSSIBLE_POINTS, "The page gives a price.")


def _article(page: WebcamPage) -> Iterator[Detection]:
    if len(page.text) <= MAX_NOTICE_CHARS and (words := found("not_yet", page.text)):
        yield Detection(SHOP_OR_ARTICLE, LIKELY_POINTS, f"The page says little but “{words}”.")
    if page.has_listing:
        yield Detection(SHOP_OR_ARTICLE, LIKELY_POINTS, "The page prints code, as a tutorial does.")
    if page.is_post and is_headline(page.title):
        yield Detection(SHOP_OR_ARTICLE, LIKELY_POINTS, "The page is a blog's post or a news item.")
    if words := found("about_cameras", page.title) or found("makes", page.title):
        yield Detection(SHOP_OR_ARTICLE, TITLE_POINTS, f"The title says “{words}”.")
    lists_webcams = found("many_cameras", page.title) and found("webcam", page.title)
    if not lists_webcams and (words := found("other_trades", page.text)):
        yield Detection(SHOP_OR_ARTICLE, LIKELY_POINTS, f"The page says “{words}”.")
