"""Imported resources serve as seeds. An import fetches nothing, so the crawler comes for their addresses."""

from canon.urls import url_key
from catalog.chunks import chunks
from catalog.models import Resource, Topic
from crawler.frontier.bulk import update_rows
from crawler.frontier.locking import locked
from crawler.models import Url
from crawler.seeds import offer, refetch, urls_at

# Read before it was a resource, so its text was not kept.
DISCARDED = (Url.State.OFF_TOPIC, Url.State.NEAR_MISS, Url.State.HUB)


def follow_imports(topic: Topic) -> None:
    """Put those that the frontier does not know as resources at its front. What was rejected leads nowhere."""
    unknown = topic.resources.filter(origin=Resource.Origin.IMPORTED, urls=None, merged_into=None)
    for chunk in chunks(list(unknown.exclude(status=Resource.Status.REJECTED).values_list("pk", "url"))):
        addresses, owners = [url for _, url in chunk], {url_key(url): pk for pk, url in chunk}
        offer(topic, addresses, "It is the address of an imported resource.")
        with locked(topic):
            free = dict(urls_at(topic, addresses).filter(resource=None).values_list("pk", "key"))
            update_rows(Url, ["resource"], [(owners[key], pk) for pk, key in free.items()])
        refetch(Url.objects.filter(pk__in=free, state__in=DISCARDED))
