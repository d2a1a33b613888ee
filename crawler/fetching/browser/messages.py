"""What passes between a worker and the process that drives its Chromium."""

from collections.abc import Mapping
from dataclasses import dataclass, field

OUT_OF_MEMORY = 3  # the driver's exit status


@dataclass(frozen=True, slots=True)
class BrowserReply:
    body: bytes = field(repr=False)
    headers: Mapping[str, str]
    status: int = 200


@dataclass(frozen=True, slots=True)
class RenderOrder:
    url: str
    page: BrowserReply
    user_agent: str
    runs_timers: bool = False  # afterwards, to see what the page reloads


@dataclass(frozen=True, slots=True)
class BrowserRequest:
    """The worker answers each with a BrowserReply, or with None to make it fail."""

    url: str
    kind: str  # as Playwright names it: "script", "fetch", "image" and so on
    method: str
    headers: Mapping[str, str]


@dataclass(frozen=True, slots=True)
class PageSnapshot:
    html: str | None  # None if it is too large


@dataclass(frozen=True, slots=True)
class DriverStatus:
    """Sent once Chromium has started, and whenever it fails."""

    trouble: str = ""
