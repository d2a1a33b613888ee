"""The sites to which a topic keeps: which addresses are inside, and which outside ones may be fetched all the same."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from typing import Protocol, TypeVar
from urllib.parse import unquote

from canon.urls import host_of, url_key
from catalog.models import Topic
from crawler.frontier.locking import crawl_of
from crawler.models import ChosenSite, Url

OUTSIDE = "It is outside the chosen sites."
REDIRECTS_OUTSIDE = "It redirects to {}, which is outside the chosen sites."
ROBOTS_OUTSIDE = "Its site's robots.txt redirects to {}, which is outside the chosen sites. Add that site to them."

_NAME_GOES_ON = re.compile(r"\w[\w-]")


class FollowedLink(Protocol):
    @property
    def url(self) -> str: ...

    @property
    def referrer_id(self) -> int | None: ...


AnyLink = TypeVar("AnyLink", bound=FollowedLink)


class Fence:
    """With no patterns, everything is inside."""

    def __init__(self, patterns: Iterable[str] = (), takes_documents: bool = False) -> None:
        self.patterns = tuple(patterns)
        self.takes_documents = takes_documents and bool(self.patterns)
        self._sites = {pattern for pattern in self.patterns if "/" not in pattern}
        self._beginnings: dict[str, list[str]] = defaultdict(list)
        for site, slash, path in (pattern.partition("/") for pattern in self.patterns):
            if slash:
                self._beginnings[site].append(unquote(slash + path).lower())

    @classmethod
    def of(cls, topic: Topic) -> "Fence":
        patterns = list(topic.chosen_sites.values_list("pattern", flat=True))
        return cls(patterns, bool(patterns) and crawl_of(topic).takes_linked_documents)

    @classmethod
    def around(cls, fences: Collection["Fence"]) -> "Fence":
        """One that holds all that any of these does."""
        is_closed = all(fence.patterns for fence in fences)
        return cls(pattern for fence in fences for pattern in fence.patterns) if is_closed else cls()

    @cached_property
    def whole_sites(self) -> "Fence":
        """Where robots.txt may be asked for, since it lies above any chosen folder."""
        return Fence(pattern.partition("/")[0] for pattern in self.patterns)

    def holds(self, url: str) -> bool:
        if not self.patterns:
            return True
        names = {ChosenSite.site_of(url), host_of(url).removeprefix("www.")}  # with its port, and without
        for site in names:
            while site:
                if site in self._sites:
                    return True
                site = site.partition(".")[2]
        beginnings = [beginning for name in names for beginning in self._beginnings.get(name, ())]
        return any(_begins(unquote("/" + url.split("/", 3)[3]).lower(), beginning) for beginning in beginnings)

    def admits(self, url: str, referrer: str | None) -> bool:
        """Whether it is inside, or is a document that a page inside links to. A home page is no document."""
        if self.holds(url):
            return True
        return bool(self.takes_documents and referrer and url.split("/", 3)[3] and self.holds(referrer))

    def for_link(self, url: str, referrer: str | None) -> "Fence":
        """The fence for one fetch. If linked documents are taken, what is admitted may redirect anywhere."""
        return NO_FENCE if self.takes_documents and self.admits(url, referrer) else self

    def for_address(self, topic_id: int, url: str) -> "Fence":
        """The same, by the link that the crawl followed. It costs a query only if that can matter."""
        if not self.takes_documents or self.holds(url):
            return self.for_link(url, None)
        known = Url.objects.filter(topic=topic_id, key=url_key(url))
        return self.for_link(url, known.values_list("referrer__address", flat=True).first())

    def allows_robots(self, url: str) -> bool:
        """A robots.txt that redirects elsewhere counts as a linked document."""
        return self.takes_documents or self.whole_sites.holds(url)

    def screen(self, links: Sequence[AnyLink]) -> tuple[Sequence[AnyLink], dict[int | None, str]]:
        """The links less those from a linked document to further outside, and the pages inside that link out, by id."""
        if not self.takes_documents:
            return links, {}
        ids = {link.referrer_id for link in links if link.referrer_id and not self.holds(link.url)}
        pages = Url.objects.filter(pk__in=ids).values_list("pk", "address")
        inside: dict[int | None, str] = {pk: address for pk, address in pages if self.holds(address)}
        beyond = ids - inside.keys()
        return [link for link in links if link.referrer_id not in beyond or self.holds(link.url)], inside


NO_FENCE = Fence()


def _begins(path: str, beginning: str) -> bool:
    """/trees covers /trees/oak and /trees.html, but not /trees-for-sale. /trees/ also covers /trees itself."""
    if "/../" in path:  # it was escaped, and some servers would still step up
        return False
    if path.startswith(beginning):
        return not _NAME_GOES_ON.match(path, len(beginning) - 1)
    return path.partition("?")[0] + "/" == beginning
