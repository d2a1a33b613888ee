"""Tells whether a document is a work that the catalogue already has, whatever was decided about it."""

from collections import Counter

from canon.keywords import fold
from canon.urls import domain_of, host_of, text_key, url_key
from catalog.models import Address, Resource, ResourceText, Topic
from crawler.models import Fingerprint
from crawler.pipeline.results import Find
from crawler.reading.document import Document
from crawler.reading.fingerprint import fingerprints, is_near_copy

MAX_CANDIDATES = 5  # texts compared in full
MIN_SHARED_TITLE = 0.5


def fingerprints_of(doi: str, text: str) -> tuple[int, ...]:
    return (*([text_key("doi:" + doi.lower())] if doi else []), *fingerprints(text))


def addresses_of(document: Document) -> list[str]:
    """Where the work is, by the document's own word, the best address first."""
    url, canonical = document.url, document.canonical_url
    # Many sites give their home page as every page's canonical link, and any page can name another site's.
    is_believed = canonical and canonical.split("/", 3)[3] and _same_domain(canonical, url)
    return list(
        filter(None, {url_key(a): a for a in (canonical if is_believed else "", url, document.pdf_url)}.values())
    )


def original_of(topic: Topic, find: Find) -> int | None:
    """The id of the resource."""
    document = find.document
    keys = [url_key(address) for address in (document.url, *addresses_of(document), document.canonical_url) if address]
    held = dict(Address.objects.filter(topic=topic, key__in=keys).values_list("key", "resource"))
    vouched = {url_key(address) for address in addresses_of(document)}
    for key in filter(held.__contains__, keys):
        if key in vouched or _same_title(Resource.objects.get(pk=held[key]).title, document.title):
            return held[key]
    return _similar(topic, find)


def _similar(topic: Topic, find: Find) -> int | None:
    if not find.fingerprints:
        return None
    document = find.document
    sharing = Fingerprint.objects.filter(key__in=find.fingerprints).values_list("resource", "resource__topic")
    shared = Counter(resource_id for resource_id, topic_id in sharing[:1000] if topic_id == topic.pk)
    for resource_id, _ in shared.most_common(MAX_CANDIDATES):
        other = Resource.objects.get(pk=resource_id)
        # A page may carry the DOI of a work that it only discusses.
        same_doi = document.doi and other.doi.lower() == document.doi.lower()
        text = ResourceText.objects.filter(resource=other).values_list("text", flat=True).first() or ""
        if (same_doi and _same_title(other.title, document.title)) or is_near_copy(text, document.text):
            while other.merged_into:
                other = other.merged_into
            return other.pk
    return None


def _same_domain(one: str, other: str) -> bool:
    return bool(other) and domain_of(host_of(one)) == domain_of(host_of(other))


def _same_title(one: str, other: str) -> bool:
    words, others = set(fold(one).split()), set(fold(other).split())
    return len(words & others) >= MIN_SHARED_TITLE * min(len(words), len(others))
