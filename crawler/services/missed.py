"""The pages that are probably good but could not be read, and what would mend each miss."""

import shutil
from collections.abc import Iterator
from enum import StrEnum
from http import HTTPStatus
from typing import NamedTuple

from django.db.models import Q

from canon.url_causes import UrlCause
from catalog.models import Topic
from crawler.frontier.ranking import PINNED
from crawler.frontier.rendering import has_browser
from crawler.frontier.states import READ, UNFETCHED
from crawler.frontier.url_rules import Exclusions
from crawler.models import Url

MAX_CONSIDERED = 2000  # those with the highest priority
LIKELY_PRIORITY = 0.3
MIN_PRIORITY = 0.05  # for a link that holds a keyword
REFUSING_STATUSES = (
    HTTPStatus.UNAUTHORIZED,
    HTTPStatus.PAYMENT_REQUIRED,
    HTTPStatus.FORBIDDEN,
    HTTPStatus.NOT_ACCEPTABLE,
    HTTPStatus.TOO_MANY_REQUESTS,
    HTTPStatus.UNAVAILABLE_FOR_LEGAL_REASONS,
)
_NOT_MISSED = (*READ, *UNFETCHED, Url.State.EXCLUDED, Url.State.OUTSIDE, Url.State.SKIPPED, Url.State.REDIRECTED)
_BY_HAND = "Add it, and type its details as you review it."


class Obstacle(StrEnum):
    SCRIPTS = "Needs JavaScript"
    SCAN = "A scan"
    BLOCKED = "Blocked"
    TOO_LARGE = "Too large"


OBSTACLES: dict[str, Obstacle] = {
    UrlCause.NEEDS_BROWSER: Obstacle.SCRIPTS,
    UrlCause.STILL_EMPTY: Obstacle.SCRIPTS,
    UrlCause.SCRIPT_OUTSIDE: Obstacle.SCRIPTS,
    UrlCause.SCRIPT_FAILED: Obstacle.SCRIPTS,
    UrlCause.NO_TEXT: Obstacle.SCAN,
    UrlCause.AWAITING_OCR: Obstacle.SCAN,
    UrlCause.OCR_FAILED: Obstacle.SCAN,
    UrlCause.HTTP_STATUS: Obstacle.BLOCKED,  # with one of the REFUSING_STATUSES
    UrlCause.ROBOTS: Obstacle.BLOCKED,
    UrlCause.REDIRECT_LOOP: Obstacle.BLOCKED,
    UrlCause.ENCRYPTED: Obstacle.BLOCKED,
    UrlCause.TOO_LARGE: Obstacle.TOO_LARGE,
}


class Remedy(NamedTuple):
    advice: str
    is_worth_retrying: bool = False


class Miss(NamedTuple):
    url: Url
    remedy: Remedy
    obstacle: Obstacle | None = None
    promise: str = ""  # why it is probably good


def unread_pages(topic: Topic) -> list[Miss]:
    """The likeliest first. What has become a resource, or has since been excluded, is left out."""
    is_obstructed = Q(cause__in=OBSTACLES) & (~Q(cause=UrlCause.HTTP_STATUS) | Q(status_code__in=REFUSING_STATUSES))
    # The states let the index skip the bulk of the frontier.
    urls = topic.urls.filter(is_obstructed, state__in=[state for state in Url.State if state not in _NOT_MISSED])
    rows = urls.filter(priority__gte=MIN_PRIORITY).order_by("-priority", "pk")[:MAX_CONSIDERED]
    exclusions, remedies = Exclusions.of(topic), _remedies()
    likely = [url for url in rows if not (url.resource_id or exclusions.match(url.address))]
    return [
        Miss(url, remedies[url.cause], OBSTACLES[url.cause], promise)
        for url, promise in zip(likely, _promises(likely), strict=True)
        if promise
    ]


def near_miss(url: Url) -> Miss:
    if url.cause == UrlCause.EXCLUSION_KEYWORD:
        return Miss(url, Remedy("Remove that exclusion under Rules, if it keeps out good pages."))
    if url.cause == UrlCause.NO_WEBCAM:
        return Miss(url, Remedy("Ask for fewer signs of a webcam under Settings, and fetch it again."))
    return Miss(url, Remedy("Add a keyword that it uses, or ask for fewer under Settings, and fetch it again."))


def _promises(urls: list[Url]) -> Iterator[str]:
    """For each, why it is probably good, or "" if it is not."""
    from crawler.judging.links.features import columns  # slow to load

    seen = columns([bytes(url.evidence) for url in urls])
    for url, core, subject, excluded in zip(urls, seen["core"], seen["subject"], seen["excluded"], strict=True):
        if url.is_seed:
            yield "It is a seed."
        elif excluded:
            yield ""
        elif core or subject:
            yield f"A link to it has a {'core' if core else 'subject'} keyword."
        elif url.priority >= PINNED:
            yield "It was put at the front of the crawl."
        else:
            yield "Good pages link to it." if url.priority >= LIKELY_PRIORITY else ""


def _remedies() -> dict[str, Remedy]:
    """By cause, for this installation."""
    scripts = Remedy("Ask whoever runs the server to give the crawler a browser (the setting KB_BROWSER).")
    if has_browser():
        scripts = Remedy("The crawler now has a browser, so try it again.", is_worth_retrying=True)
    no_ocr = Remedy("Ask whoever runs the server to install tesseract, a program that reads scans.")
    awaits_ocr = Remedy("It waits its turn. Scans are read one at a time while the crawl runs.")
    own_copy = "If you can open it, save a copy and give that with its address under Try this URL."
    refused = Remedy(f"The site turns the crawler away. {own_copy}", is_worth_retrying=True)
    return {
        UrlCause.NEEDS_BROWSER: scripts,
        UrlCause.STILL_EMPTY: Remedy(f"The crawler's browser could not show it. {_BY_HAND}"),
        UrlCause.SCRIPT_OUTSIDE: Remedy("Add the site of its scripts to the chosen sites, and it is fetched again."),
        UrlCause.SCRIPT_FAILED: Remedy("Part of it did not arrive, so try it again.", is_worth_retrying=True),
        UrlCause.NO_TEXT: awaits_ocr if shutil.which("tesseract") else no_ocr,
        UrlCause.AWAITING_OCR: awaits_ocr,
        UrlCause.OCR_FAILED: Remedy(f"The scan could not be read. {_BY_HAND}"),
        UrlCause.HTTP_STATUS: refused,
        UrlCause.REDIRECT_LOOP: refused,
        UrlCause.ROBOTS: Remedy(f"Only the site's owner can let the crawler in. {own_copy}"),
        UrlCause.ENCRYPTED: Remedy("Give a copy that needs no password, with its address, under Try this URL."),
        UrlCause.TOO_LARGE: Remedy(f"The crawler will not read so much. {_BY_HAND}"),
    }
