"""One polite probe of an image, stream or player."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from http import HTTPStatus

from django.utils import timezone

from canon.cameras import CameraKind
from canon.urls import address
from crawler.fetching.client import Fetcher, FetchError, Response
from crawler.frontier.polite_fetch import Busy, Refused, visit
from crawler.frontier.url_rules import Exclusions
from crawler.judging.webcams import playlists, snapshots
from crawler.models import Watch
from crawler.pipeline.webcams.probe_schedule import ProbeResult
from crawler.reading.document import Unreadable
from crawler.upkeep.connectivity import Reach, reach_of, vouched_for

PATIENCE_SECONDS = 5  # for the host's turn
VOUCHED_SECONDS = 60  # less than the time between the failures that make a camera offline
CLOSED_TO_CRAWLERS = (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN, HTTPStatus.TOO_MANY_REQUESTS)

ANSWERS = "The player answers, but whether its picture moves cannot be told."
OUR_OUTAGE = "No other site could be reached either, so the fault may be ours."


@dataclass(frozen=True, slots=True)
class CameraProber:
    fetcher: Fetcher
    exclusions: Exclusions
    vouched: dict[Reach, tuple[bool, float]] = field(default_factory=dict)

    def look(self, watched: Watch) -> ProbeResult:
        """Raises Busy if the host's turn does not come soon."""
        try:
            return self._report(watched)
        except Busy:
            raise
        except (Refused, _Closed) as refusal:
            return ProbeResult(reason=str(refusal), is_closed=isinstance(refusal, _Closed))
        except (Unreadable, _Answered) as error:
            return ProbeResult(
                reason=str(error), failed=True, may_pass=isinstance(error, Unreadable) or error.transient
            )
        except FetchError as error:
            # Even a bad certificate may come from a portal on our own network.
            if not self._is_online(watched.url):
                return ProbeResult(reason=f"{error} {OUR_OUTAGE}", may_pass=True)
            return ProbeResult(reason=str(error), failed=True, may_pass=error.transient)

    def _report(self, watched: Watch) -> ProbeResult:
        get: Callable[..., Response] = partial(self._get, referer=watched.referer)
        if watched.kind == CameraKind.HLS:
            reply = get(watched.url, max_bytes=playlists.MAX_PLAYLIST_BYTES)
            if (variant := playlists.first_variant(reply.body)) and (url := address(variant, reply.url)):
                reply = get(url, max_bytes=playlists.MAX_PLAYLIST_BYTES)
            return ProbeResult(playlists.examine(reply.body, timezone.now()))
        if watched.kind in (CameraKind.PLAYER, CameraKind.STREAM):
            get(watched.url, want=lambda _: False)
            return ProbeResult(reason=ANSWERS)
        reply = get(watched.url, max_bytes=snapshots.MAX_IMAGE_BYTES, want=snapshots.may_be_image)
        return ProbeResult(snapshots.examine(reply.headers, reply.body, timezone.now()))

    def _get(self, url: str, referer: str, max_bytes: int = 0, want: Callable[[str], bool] | None = None) -> Response:
        reply = visit(
            url,
            self.fetcher,
            exclusions=self.exclusions.for_link(url, referer),
            headers={"Referer": referer, "Accept": "image/jpeg,image/*;q=0.9,*/*;q=0.8"},
            max_bytes=max_bytes,
            truncate=True,
            want=want,
            patience_seconds=PATIENCE_SECONDS,
        ).reply
        if reply.status in CLOSED_TO_CRAWLERS:
            raise _Closed(f"The server answered {reply.status}, which may be meant only for crawlers.")
        if not 200 <= reply.status < 300:
            raise _Answered(f"The server answered {reply.status}.", transient=reply.status >= 500)
        return reply

    def _is_online(self, url: str) -> bool:
        """An answer is kept for a while, so that many dead cameras do not cause many requests to the test sites."""
        reach = reach_of(url)
        is_online, until = self.vouched.get(reach, (False, 0.0))
        if time.time() >= until:
            is_online = reach in vouched_for([url], self.exclusions.fence)
            self.vouched[reach] = is_online, time.time() + VOUCHED_SECONDS
        return is_online


class _Answered(FetchError):
    """The camera's server gave an error, so the fault is not in our own connection."""


class _Closed(FetchError):
    """The camera's server will not show it to us, though it may to a visitor."""
