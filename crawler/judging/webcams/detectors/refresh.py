"""Pages that reload themselves, or ask not to be cached."""

import re
from collections.abc import Iterator

from canon.urls import address
from crawler.judging.webcams.detection import Detection
from crawler.judging.webcams.page import WebcamPage

NAME = "page refresh"
REFRESH_POINTS = 10
NO_CACHE_POINTS = 4
MAX_REFRESH_SECONDS = 3_600

_REFRESH = re.compile(r"""\s*(\d{1,6})[\s;,.]*(?:url\s*=\s*)?["']?([^"']*)""", re.IGNORECASE)


def detect(page: WebcamPage) -> Iterator[Detection]:
    if match := _REFRESH.match(page.headers.get("refresh", "")):
        seconds, target = int(match[1]), match[2].strip()
        is_redirect = target and address(target, page.url or None) != page.url
        if 0 < seconds <= MAX_REFRESH_SECONDS and not is_redirect:
            yield Detection(NAME, REFRESH_POINTS, f"The page reloads every {seconds} s.")
    for name in ("cache-control", "pragma"):
        value = page.headers.get(name, "").lower()
        if "no-cache" in value or "no-store" in value:
            yield Detection("no cache", NO_CACHE_POINTS, f"{name}: {value}")
