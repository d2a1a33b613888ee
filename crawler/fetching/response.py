"""What a server answered."""

import re
import string
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from email.message import Message
from email.utils import mktime_tz, parsedate_tz
from urllib.parse import quote, unquote

from urllib3 import HTTPHeaderDict

from canon.urls import address, without_route

ROBOTS_TOKEN = "KnowledgebaseBot"
REDIRECT_STATUSES = frozenset({301, 302, 303, 307, 308})
MAX_RETRY_AFTER_SECONDS = 7 * 24 * 3600.0
MAX_DISPOSITION_CHARS = 2000

_SECONDS = re.compile(r"[0-9]+(?:\.[0-9]+)?")
# In X-Robots-Tag, any other word before a colon names a crawler.
_DIRECTIVES_WITH_VALUES = frozenset({"max-snippet", "max-image-preview", "max-video-preview", "unavailable_after"})
_NAMED = re.compile(r"\s*([a-z*][\w*.-]*)\s*:(.*)")


@dataclass(frozen=True, slots=True)
class Response:
    """The body is already decompressed. `skipped` says that it was not wanted, and `truncated` that it was cut."""

    url: str
    status: int
    headers: Mapping[str, str]
    body: bytes = field(default=b"", repr=False)
    skipped: bool = False
    truncated: bool = False

    def __post_init__(self) -> None:
        if not isinstance(self.headers, HTTPHeaderDict):
            object.__setattr__(self, "headers", HTTPHeaderDict(self.headers))

    @property
    def content_type(self) -> str:
        """The header as it was sent, with its charset, or "" if there was none."""
        return self.header_lines("Content-Type")[-1].strip()

    @property
    def filename(self) -> str:
        """The name that the server gives the file, or else the last part of the address. It is never a path."""
        message = Message()
        message["Content-Disposition"] = escaped_header(
            self.header_lines("Content-Disposition")[0][:MAX_DISPOSITION_CHARS]
        )
        try:
            given = message.get_filename()
        except (TypeError, ValueError):
            given = None
        name = unquote(given or without_route(self.url).partition("?")[0])
        return name.replace("\\", "/").rpartition("/")[2]

    @property
    def location(self) -> str | None:
        """Where a redirect leads. None if this is no redirect, or if it leads to no web address."""
        target = self.header_lines("Location")[0].strip()
        if not target or self.status not in REDIRECT_STATUSES:
            return None
        # As in a browser, a route is passed on unless the redirect has a fragment of its own.
        route = "" if "#" in target else self.url.removeprefix(without_route(self.url))
        return address(escaped_header(target) + route, self.url)

    @property
    def retry_after(self) -> float | None:
        """The seconds that the server asks us to wait. A date is read by the server's own clock, if it tells it."""
        value = self.header_lines("Retry-After")[0].strip()
        if _SECONDS.fullmatch(value):
            seconds = float(value)
        elif (then := _timestamp(value)) is not None:
            seconds = then - (_timestamp(self.header_lines("Date")[0]) or time.time())
        else:
            return None
        return min(max(seconds, 0.0), MAX_RETRY_AFTER_SECONDS)

    @property
    def noindex(self) -> bool:
        return not self._robots_directives().isdisjoint({"noindex", "none"})

    @property
    def nofollow(self) -> bool:
        return not self._robots_directives().isdisjoint({"nofollow", "none"})

    def header_lines(self, name: str) -> list[str]:
        """Each value of a header that may have been sent more than once; one empty value if it was not sent."""
        assert isinstance(self.headers, HTTPHeaderDict)
        return self.headers.getlist(name) or [""]

    def _robots_directives(self) -> set[str]:
        """A crawler's name holds for the rest of its header line."""
        directives: set[str] = set()
        for line in self.header_lines("X-Robots-Tag"):
            for_us = True
            for part in line.lower().split(","):
                if named := _NAMED.match(part):
                    if named[1] in _DIRECTIVES_WITH_VALUES:
                        continue
                    for_us, part = named[1] in ("*", "robots", ROBOTS_TOKEN.lower()), named[2]
                if for_us and ":" not in part:
                    directives.update(part.replace(";", " ").split())
        return directives


def escaped_header(header: str) -> str:
    """A header's value as one line of ASCII. Headers are read as Latin-1, so raw UTF-8 in them keeps its bytes."""
    return quote(header, safe=string.punctuation + " ", encoding="latin-1", errors="replace")


def _timestamp(http_date: str) -> float | None:
    try:
        parts = parsedate_tz(http_date)
        return float(mktime_tz(parts)) if parts else None
    except (OverflowError, ValueError):
        return None
