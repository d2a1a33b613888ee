"""Requests one resource's address, and reports the result. It changes nothing."""

import errno
import re
import socket
from dataclasses import dataclass, replace
from enum import Enum, StrEnum, auto
from functools import reduce
from http import HTTPStatus
from itertools import takewhile

from canon.urls import domain_of, host_of, text_key, without_route
from catalog.models.flag import SENTENCES, Flag
from crawler.fetching.browser.pool import BrowsingFetcher
from crawler.fetching.client import FetchError, Response
from crawler.fetching.redirects import PERMANENT_STATUSES, RedirectChain
from crawler.fetching.transport import Transport
from crawler.frontier.fence import NO_FENCE, Fence
from crawler.frontier.polite_fetch import Busy, Visit
from crawler.frontier.rendering import visit_page
from crawler.frontier.url_rules import Exclusions
from crawler.judging.assessment import Judge
from crawler.models import LinkCheck
from crawler.pipeline.download import interpret, is_readable
from crawler.pipeline.empty_pages import UNSEEN_ROUTE, emptiness
from crawler.pipeline.results import Download
from crawler.reading.document import Document, Source, Unreadable
from crawler.reading.fingerprint import fingerprints
from crawler.reading.reader import Reader
from crawler.reading.soft_errors import SoftError, obstacle
from crawler.upkeep.due_queue import PATIENCE_SECONDS, conditions, validators

MAX_READ_BYTES = 10_000_000  # a larger file is taken as alive, unread
GONE_STATUSES = (404, 410)
BROKEN_STATUSES = (500, 502, 504, 521, 522, 523, 530)  # the last four are a CDN's, for a server that is not there

_HOME = re.compile(r"https?://[^/]+/(?:(?:index|default|home)(?:\.\w+)?/?|[a-z]{2}(?:-[a-z]{2})?/?)?", re.IGNORECASE)


class Sign(Enum):
    ALIVE = auto()
    CHANGED = auto()
    UNCLEAR = auto()
    FAILURE = auto()
    OUTAGE = auto()  # ours, for all we can tell


class LinkWarning(StrEnum):
    """What only a moderator can settle. Each is named after a cause of flags."""

    NOT_FOUND = SENTENCES[Flag.Cause.NOT_FOUND]
    PARKED = SENTENCES[Flag.Cause.PARKED]
    SENT_AWAY = SENTENCES[Flag.Cause.SENT_AWAY]
    LOST_TOPIC = SENTENCES[Flag.Cause.LOST_TOPIC]
    SAME_AS_OTHER = SENTENCES[Flag.Cause.SAME_AS_OTHER]

    @property
    def cause(self) -> Flag.Cause:
        return Flag.Cause[self.name]


@dataclass(frozen=True, slots=True)
class LinkCheckResult:
    sign: Sign
    reason: str
    doubt: LinkWarning | None = None
    may_be_ours: bool = False  # a fault on our side would look the same
    moved_to: str = ""  # where permanent redirects lead
    validators: tuple[str, str] | None = None
    fingerprints: tuple[int, ...] = ()
    on_topic: bool = False
    text: str = ""


def look(
    check: LinkCheck, fetcher: Transport, reader: Reader, judge: Judge, fence: Fence = NO_FENCE
) -> LinkCheckResult:
    """Raises Busy. URL rules do not apply to what is published, but the chosen sites do."""
    if without_route(check.address) != check.address and not isinstance(fetcher, BrowsingFetcher):
        return LinkCheckResult(Sign.UNCLEAR, UNSEEN_ROUTE.reason)
    try:
        visited = visit_page(
            check.address,
            fetcher,
            exclusions=Exclusions((), fence.for_address(check.resource.topic_id, check.address)),
            headers=conditions(check),
            max_bytes=MAX_READ_BYTES,
            truncate=True,
            want=is_readable,
            patience_seconds=PATIENCE_SECONDS,
        )
    except Busy:
        raise
    except FetchError as error:
        return LinkCheckResult(
            Sign.FAILURE if _is_absent(error) else Sign.UNCLEAR, str(error), may_be_ours=error.transient
        )
    reply = visited.reply
    document = _read(reply, reader)
    if not (200 <= reply.status < 300 or reply.status == HTTPStatus.NOT_MODIFIED):
        return _refused(reply.status, document)
    finding = _judged(check, visited, document, judge)
    if finding.doubt or finding.sign is Sign.UNCLEAR:
        # A network's sign-in page catches every request with a redirect.
        return replace(finding, may_be_ours=not same_site(check.address, reply.url))
    return replace(
        finding,
        moved_to=_new_address(check.address, visited),
        validators=None if reply.status == HTTPStatus.NOT_MODIFIED else validators(reply),
    )


def same_site(one: str, other: str) -> bool:
    return domain_of(host_of(one)) == domain_of(host_of(other))


def _new_address(old: str, visited: Visit) -> str:
    """The last stable address that permanent redirects lead to, or "" if the page has not moved."""
    permanent = list(takewhile(lambda hop: hop.status in PERMANENT_STATUSES, visited.redirects))
    new = reduce(RedirectChain.follow, permanent, RedirectChain.starting_at(old)).stable_url
    return new if permanent and old not in (new, visited.stable_url) else ""


def _is_absent(error: FetchError) -> bool:
    """Whether there is no such name or no server. A resolver that cannot say, or our lack of a route, is neither."""
    cause = error.__cause__
    if isinstance(cause, socket.gaierror):
        return cause.errno in (socket.EAI_NONAME, socket.EAI_NODATA)
    is_silent = isinstance(cause, TimeoutError | ConnectionRefusedError)
    return error.unreachable and (is_silent or getattr(cause, "errno", None) == errno.EHOSTUNREACH)


def _read(reply: Response, reader: Reader) -> Document | None:
    if reply.truncated and reply.status < 300:
        return None
    source = Source(reply.body, reply.url, reply.content_type, reply.filename)
    try:
        skimmed = reader.skim(source)
        return reader.study(source, skimmed) if reply.status < 300 and not obstacle(skimmed) else skimmed
    except Unreadable:
        return None


def _refused(status: int, document: Document | None) -> LinkCheckResult:
    if document and obstacle(document) is SoftError.CHALLENGE:
        return LinkCheckResult(Sign.UNCLEAR, SoftError.CHALLENGE)
    sign = Sign.FAILURE if status in GONE_STATUSES + BROKEN_STATUSES else Sign.UNCLEAR
    return LinkCheckResult(sign, f"The server answered {status}.", may_be_ours=status >= 500)


def _judged(check: LinkCheck, visited: Visit, document: Document | None, judge: Judge) -> LinkCheckResult:
    if not document:
        return LinkCheckResult(Sign.ALIVE, "It answers.")
    if found := obstacle(document):
        doubt = {SoftError.NOT_FOUND: LinkWarning.NOT_FOUND, SoftError.PARKED: LinkWarning.PARKED}.get(found)
        return LinkCheckResult(Sign.UNCLEAR, found, doubt)
    page = interpret(visited.reply)
    if isinstance(page, Download) and (empty := emptiness(page, document)) and not judge.assess(document).signals:
        return LinkCheckResult(Sign.UNCLEAR, empty.reason)
    prints = fingerprints(document.text) or (text_key(re.sub(r"\d+", "", document.text)),)
    is_same = not set(prints).isdisjoint(check.fingerprints)
    is_changed = bool(check.fingerprints) and not is_same
    if visited.redirects and not is_same:
        went_home = _HOME.fullmatch(visited.reply.url) and not _HOME.fullmatch(check.address)
        if went_home or (is_changed and document.is_index):
            return LinkCheckResult(Sign.UNCLEAR, f"It redirects to {visited.reply.url}", LinkWarning.SENT_AWAY)
    glance = judge.glance(document)
    if check.on_topic and not (is_same or glance.passes or glance.near_miss):
        if not document.text.strip():
            return LinkCheckResult(Sign.UNCLEAR, "Its page has no text that can be read without a browser.")
        return LinkCheckResult(Sign.CHANGED, glance.reason, LinkWarning.LOST_TOPIC)
    return LinkCheckResult(
        Sign.CHANGED if is_changed else Sign.ALIVE,
        "Its text has changed." if is_changed else "It answers.",
        fingerprints=() if is_same else prints,
        on_topic=glance.passes,
        text=document.text,
    )
