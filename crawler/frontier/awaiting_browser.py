"""Pages that were left for want of a browser."""

from canon.url_causes import UrlCause
from catalog.models import Topic
from crawler.frontier.rendering import has_browser
from crawler.frontier.states import move
from crawler.models import Url


def retry_with_browser(topic: Topic) -> None:
    """Put them back among the waiting, if there is a browser now."""
    if has_browser():
        left = topic.urls.filter(state=Url.State.NEEDS_BROWSER)
        move(topic, left, Url.State.WAITING, "There is now a browser to read it.", cause=UrlCause.REFETCH)
