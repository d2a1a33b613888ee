"""What is said of a page that is empty without its scripts, or even with them."""

from dataclasses import replace

from canon.url_causes import UrlCause
from canon.urls import without_route
from crawler.models import Url
from crawler.pipeline.results import Download, PageResult
from crawler.reading.document import Document
from crawler.reading.html.app_shell import MAX_SHORT_CHARS, StaticContent

REMEDY = "It can be read once whoever hosts this catalogue sets KB_BROWSER."
UNSEEN_PAGE = PageResult(
    Url.State.NEEDS_BROWSER, f"The page is empty without JavaScript. {REMEDY}", cause=UrlCause.NEEDS_BROWSER
)
UNSEEN_ROUTE = replace(
    UNSEEN_PAGE, reason=f"Only a browser can show the part of the page that follows the # in its address. {REMEDY}"
)
STILL_EMPTY = PageResult(Url.State.UNREADABLE, "The page is empty even in a browser.", cause=UrlCause.STILL_EMPTY)


def emptiness(download: Download, skimmed: Document) -> PageResult | None:
    """None if the page can be judged as it is."""
    if skimmed.format != "html":
        return None
    source, is_short = download.source, len(skimmed.text) <= MAX_SHORT_CHARS
    if download.rendered:
        if not (is_short and StaticContent(source.body).is_blank):
            return None
        was_fenced = any(request.cause == UrlCause.OUTSIDE for request in download.rendered.requests)
        return replace(STILL_EMPTY, cause=UrlCause.SCRIPT_OUTSIDE) if was_fenced else STILL_EMPTY
    if without_route(source.url) != source.url:
        return UNSEEN_ROUTE
    return UNSEEN_PAGE if is_short and StaticContent(source.body).is_shell else None


def with_browser_note(reason: str, download: Download) -> str:
    return f"{reason} {download.rendered.note}".strip() if download.rendered else reason
