"""Keeps the first pages of each site as its profile, and asks for the home pages that no link has led to."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from django.db.models import Count, Q

from canon.url_causes import UrlCause
from canon.urls import origin_of, url_key
from catalog.models import Topic
from crawler.frontier.enqueue import DiscoveredLink
from crawler.models import Site, SiteSample, Url
from crawler.pipeline.context import TopicContext
from crawler.pipeline.results import PageResult
from crawler.reading.document import Document
from crawler.reading.evidence import Evidence, folder_of, without_index
from crawler.reading.site_profile import SiteProfile

MAX_SAMPLES = 32  # of one site
ENOUGH_SAMPLES = 6
MAX_SAMPLES_WITH_FRONTS = 100  # its home page and the front pages of its books are taken beyond that
PRODUCTIVE_FINDS = 5
HOME_PRIORITY = 0.5
FRONT_PRIORITY = 0.9
HOME_REASON = "It is the home page of a site that has given finds."
FRONT_REASON = "It is the front page of a book with finds in it."


def site_key(evidence: Evidence) -> int:
    return url_key(folder_of(evidence.home))


def page_key(url: str) -> int:
    """For a home page, this is its site's key."""
    return url_key(without_index(url))


def stored_profile(topic: Topic, evidence: Evidence) -> SiteProfile:
    pages = [site_key(evidence), *([page_key(evidence.book.front)] if evidence.book else [])]
    samples = SiteSample.objects.filter(Q(topic=topic, site_key=site_key(evidence)) | Q(topic=topic, key__in=pages))
    return SiteProfile(map(Evidence.from_json, samples.order_by("pk").values_list("evidence", flat=True)))


def wants_sample(url: Url, loaded: TopicContext) -> bool:
    """Whether a page is worth a second look even if it is off topic. Most sites never give a find."""
    if not loaded.topic.traits.is_bibliographic:
        return False
    origin = origin_of(url.address)
    is_home = url.cause == UrlCause.HOME or without_index(url.address) == origin + "/"
    return is_home or url.is_seed or origin in loaded.sampled or url.address in loaded.sampled


def note_site(site: Site, loaded: TopicContext) -> None:
    """Off-topic pages are sampled only after a site's first finds, until there are enough to show what repeats."""
    if site.finds and site.finds + site.since_find < ENOUGH_SAMPLES:
        loaded.sampled.add(site.origin)
    else:
        loaded.sampled.discard(site.origin)


def unless_only_a_sample(result: PageResult, url: Url) -> PageResult:
    """A home page that no link led to was fetched for its site's profile, and does not become a resource."""
    is_unasked = url.cause == UrlCause.HOME and not (url.referrer_id or url.resource_id or url.is_seed)
    if is_unasked and result.find and result.find.document.page_role:
        return replace(result, state=Url.State.HUB, reason=HOME_REASON, cause=UrlCause.HOME, find=None)
    return result


def add_samples(topic: Topic, samples: Sequence[Evidence]) -> None:
    """Call this with the frontier locked."""
    if not samples or not topic.traits.is_bibliographic:
        return
    keys = {key for sample in samples for key in (site_key(sample), page_key(sample.url))}
    stored = SiteSample.objects.filter(topic=topic, site_key__in=keys).values_list("site_key")
    counts = Counter(dict(stored.annotate(Count("pk")).order_by()))
    rows = []
    for sample in samples:
        site, key = site_key(sample), page_key(sample.url)
        is_first_page = sample.is_home or sample.is_front or sample.is_imprint or key in counts
        if counts[site] < (MAX_SAMPLES_WITH_FRONTS if is_first_page else MAX_SAMPLES):
            counts[site] += 1
            is_urgent = is_first_page or counts[site].bit_count() == 1  # each time that the profile doubles
            rows.append(SiteSample(topic=topic, site_key=site, key=key, evidence=sample.as_json(), is_urgent=is_urgent))
    SiteSample.objects.bulk_create(rows, ignore_conflicts=True)


def renew_sample(topic: Topic, sample: Evidence | None) -> None:
    """For a page that was read again. Call this with the frontier locked."""
    if sample:
        SiteSample.objects.filter(topic=topic, key=page_key(sample.url)).delete()
        add_samples(topic, [sample])


def home_offers(site: Site, document: Document, loaded: TopicContext) -> list[DiscoveredLink]:
    """A book's front page, or the home page of a productive site whose pages leave the publisher in doubt."""
    if not (document.evidence and loaded.topic.traits.is_bibliographic):
        return []
    is_unsure = not document.publisher or "publisher" in document.doubtful
    if document.part_of:
        url, priority, reason = document.part_of.url, FRONT_PRIORITY, FRONT_REASON
    elif is_unsure and site.finds >= PRODUCTIVE_FINDS:
        url, priority, reason = document.evidence.home, HOME_PRIORITY, HOME_REASON
    else:
        return []
    loaded.sampled.add(url)
    return [DiscoveredLink(url, priority=priority, reason=reason, cause=UrlCause.HOME)]
