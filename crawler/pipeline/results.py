"""What became of a claim, as it passes from the pipeline's steps to the database."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from canon.url_causes import UrlCause
from crawler.fetching.client import FetchError, Response
from crawler.fetching.redirects import RedirectChain
from crawler.frontier.claims import Claim
from crawler.frontier.parameters.samples import PageSample
from crawler.frontier.rendering import RenderedResponse
from crawler.judging.assessment import Assessment
from crawler.judging.links.features import LinkObservation
from crawler.judging.places.clues import PlaceClues
from crawler.models import Url
from crawler.reading.document import Document, LoadedFile, PageLink, Source
from crawler.reading.evidence import Evidence
from crawler.reading.pagination import Paging

EXPLANATION_FIELDS = ("cause", "status_code", "exclusion_keywords", "reason")


@dataclass(frozen=True, slots=True)
class Find:
    """A document that is to be a resource, or to join one."""

    document: Document
    assessment: Assessment
    synopsis: str
    fingerprints: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class PageResult:
    state: str  # a Url.State. WAITING means that the turn was spent on something else, or lost.
    reason: str
    rule_id: int | None = None
    redirect: str = ""
    robots_reply: Response | None = None
    site_trouble: FetchError | None = None  # the fault is the whole site's, not this URL's

    title: str = ""  # of a near miss
    relevance: float | None = None
    links: tuple[tuple[PageLink, LinkObservation], ...] = ()
    keep_links: bool = False
    find: Find | None = None
    unseen: "PendingImages | None" = None

    cause: UrlCause = UrlCause.UNKNOWN
    status_code: int | None = None  # with the cause HTTP_STATUS
    exclusion_keywords: tuple[str, ...] = ()  # those that kept out a near miss
    chain: RedirectChain | None = None  # with the state REDIRECTED
    paging: Paging | None = None
    sample: PageSample | None = None  # of a page that may tell what its site's parameters do
    evidence: Evidence | None = None  # what the page shows of its site
    place_clues: PlaceClues | None = None

    def explain(self, url: Url) -> None:
        """Set the URL's EXPLANATION_FIELDS. The caller saves it."""
        url.cause, url.status_code, url.reason = self.cause, self.status_code, self.reason
        url.exclusion_keywords = "\n".join(self.exclusion_keywords)


@dataclass(frozen=True, slots=True)
class Download:
    """A page that has arrived, and has still to be judged."""

    source: Source
    noindex: bool = False
    nofollow: bool = False
    headers: Mapping[str, str] = field(default_factory=dict)  # those that judges read
    stable_url: str = ""  # the address to publish, if the one that was fetched will not last
    rendered: RenderedResponse | None = None  # if a browser ran its scripts
    loads: tuple[LoadedFile, ...] = ()  # if it speaks of cameras


@dataclass(frozen=True, slots=True)
class PendingImages:
    """The images that a judge wants looked at, with the page to be judged again afterwards."""

    download: Download
    images: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class HostUse:
    """How the host was left."""

    ended_at: float | None = None  # None if it was not asked
    pause: float = 0  # seconds that it asked us to wait
    seconds: float = 0  # that its reply took


@dataclass(frozen=True, slots=True)
class ClaimResult:
    claim: Claim
    turn: HostUse
    result: PageResult

    @property
    def is_page(self) -> bool:
        """Whether the URL itself was asked for and something answered, which is what budgets count."""
        return self.turn.ended_at is not None and self.result.state != Url.State.WAITING
