"""What a moderator should know about a link that a person gave, before approving it."""

from canon.url_causes import UrlCause
from catalog.models import Resource
from crawler.frontier.chains import destination
from crawler.frontier.states import READ
from crawler.models import Url
from crawler.pipeline.seeds import urls_at

STANDINGS = {
    Resource.Status.APPROVED.value: "is published already",
    Resource.Status.REJECTED.value: "was rejected",
    Resource.Status.PENDING.value: "has been found already",
}


def link_warning(resource: Resource) -> str:
    """What came of the crawler's visit, or "" if all is well. It is worked out when shown, so it cannot go stale."""
    if resource.origin == Resource.Origin.CRAWLED or resource.status != Resource.Status.PENDING:
        return ""
    if not (first := urls_at(resource.topic, [resource.url]).first()):
        return ""
    url = destination(first)
    moved = f"It redirects to {url.address}. " if url != first else ""
    if url.resource and (other := url.resource.merged_into or url.resource) != resource:
        return f"{moved}It is the same as “{other}”, which {STANDINGS[other.status]}."
    if url.cause == UrlCause.NOINDEX:
        return f"{moved}{url.reason}"
    if url.state in (Url.State.WAITING, Url.State.FETCHING):
        trouble = f" Its site did not answer: {url.site.problem}" if url.site.problem else ""
        return f"{moved}The crawler has not checked this link yet.{trouble}"
    return moved.strip() if url.state in READ else f"{moved}The crawler could not read it. {url.reason}"
