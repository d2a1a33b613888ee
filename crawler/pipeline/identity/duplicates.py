"""Tells whether a document is a work that the catalogue already has, whatever was decided about it.

A shared canonical link, PDF or DOI only says where to look. The titles or the texts must agree too.
"""

from collections import Counter
from collections.abc import Iterator

from canon.urls import text_key, url_key
from catalog.models import Address, Resource, ResourceText, Topic
from crawler.frontier.chains import keys_leading_from, keys_leading_to
from crawler.models import Fingerprint, NamedAddress
from crawler.pipeline.identity.article_pages import resources_of_article
from crawler.pipeline.results import Find
from crawler.reading.agreement import Wording, are_unrelated, opens_with, texts_agree, titles_agree
from crawler.reading.document import Document
from crawler.reading.fingerprint import fingerprints, is_near_copy

MAX_CANDIDATES = 5  # texts compared in full, for each kind of sign
MAX_NAMERS = 50  # titles compared, of the resources that name one address


def fingerprints_of(doi: str, text: str) -> tuple[int, ...]:
    return (*([text_key("doi:" + doi.lower())] if doi else []), *fingerprints(text))


def addresses_of(document: Document) -> list[str]:
    """Where a document was read, and then the full text that it names."""
    return list({url_key(url): url for url in (document.url, document.pdf_url) if url}.values())


def named_by(document: Document) -> dict[str, str]:
    """The other addresses that a page gives as its own, by NamedAddress.Kind."""
    named = {NamedAddress.Kind.CANONICAL: document.canonical_url, NamedAddress.Kind.FULL_TEXT: document.pdf_url}
    return {kind: url for kind, url in named.items() if url and url_key(url) != url_key(document.url)}


def original_of(topic: Topic, find: Find) -> int | None:
    """The id of the resource."""
    return next(iter(originals_of(topic, find)), None)


def originals_of(topic: Topic, find: Find) -> list[int]:
    """There are several if the find is the first sign that they are one work. The one that holds its address leads."""
    document = find.document
    held = Address.objects.filter(topic=topic, key=url_key(document.url)).values_list("resource", flat=True)
    if document.not_a_resource and not document.is_index:
        return list(held)
    found = [*held, *resources_of_article(topic, document), *_naming_it(topic, find), *_named_by_it(topic, find)]
    return list(dict.fromkeys(found)) or list(filter(None, [_similar(topic, find)]))


def namers_of(topic: Topic, keys: list[int]) -> list[NamedAddress]:
    named = NamedAddress.objects.filter(key__in=keys, resource__topic=topic, resource__merged_into=None)
    # There is seldom any, and a join of all a resource's columns takes longer to compose than to run.
    return list(named.prefetch_related("resource").order_by("-pk")[:MAX_NAMERS])


def wording_of(resource: Resource) -> Wording:
    text = ResourceText.objects.filter(resource=resource).values_list("text", flat=True).first() or ""
    return Wording(resource.title, text, resource.synopsis)


def agreeing(namers: list[NamedAddress], target: Wording, target_url: str) -> Iterator[Resource]:
    """Those of the resources that are the same work as what lies at the address that they name."""
    for named in _likeliest(namers, target.title):
        page = named.resource
        is_alone = len({each.resource_id for each in namers}) == 1 and not page.part_of_url
        if _is_what_it_names(named.kind, wording_of(page), page.url, target, target_url, is_alone=is_alone):
            yield page


def _naming_it(topic: Topic, find: Find) -> Iterator[int]:
    url = find.document.url
    namers = namers_of(topic, keys_leading_to(topic.pk, url_key(url)))
    return (resource.pk for resource in agreeing(namers, _wording(find), url))


def _named_by_it(topic: Topic, find: Find) -> Iterator[int]:
    """The resources at the addresses that it names, and those that name the same."""
    document, ours = find.document, _wording(find)
    for kind, url in named_by(document).items():
        keys = keys_leading_from(topic.pk, url_key(url))
        namers = namers_of(topic, keys)
        is_alone = not namers and not document.part_of
        for target in Address.objects.filter(topic=topic, key__in=keys).select_related("resource"):
            theirs = wording_of(target.resource)
            if _is_what_it_names(kind, ours, document.url, theirs, target.url, is_alone=is_alone):
                yield target.resource_id
        for named in _likeliest(namers, ours.title):
            if _are_copies(ours, wording_of(named.resource)):
                yield named.resource_id


def _is_what_it_names(kind: str, page: Wording, url: str, target: Wording, target_url: str, *, is_alone: bool) -> bool:
    """Unless it `is_alone` in naming the target, the page may be one of many that name a book or a section."""
    if _are_copies(page, target):
        return True
    if kind == NamedAddress.Kind.FULL_TEXT:
        return titles_agree(page.title, target.title) or (is_alone and opens_with(target, page))
    # Where every page names its section as canonical, they may all have the site's name as their title too.
    return is_alone and not url.startswith(target_url) and titles_agree(page.title, target.title)


def _are_copies(one: Wording, other: Wording) -> bool:
    if titles_agree(one.title, other.title):
        return not are_unrelated(one.text, other.text)
    return texts_agree(one.text, other.text)


def _likeliest(namers: list[NamedAddress], title: str) -> list[NamedAddress]:
    """Near copies under other titles are found by their fingerprints, so among many only the titles are compared."""
    if len(namers) == 1:
        return namers
    return [named for named in namers if titles_agree(named.resource.title, title)][:MAX_CANDIDATES]


def _similar(topic: Topic, find: Find) -> int | None:
    if not find.fingerprints:
        return None
    document = find.document
    sharing = Fingerprint.objects.filter(key__in=find.fingerprints).values_list("resource", "resource__topic")
    shared = Counter(resource_id for resource_id, topic_id in sharing[:1000] if topic_id == topic.pk)
    for resource_id, _ in shared.most_common(MAX_CANDIDATES):
        other = Resource.objects.get(pk=resource_id)
        # A page may carry the DOI of a work that it only discusses, and a chapter that of its book.
        same_doi = document.doi and other.doi.lower() == document.doi.lower()
        is_part = bool(document.part_of or other.part_of_url)
        same_title = same_doi and titles_agree(other.title, document.title, despite_subtitle=not is_part)
        if same_title or is_near_copy(wording_of(other).text, document.text):
            while other.merged_into:
                other = other.merged_into
            return other.pk
    return None


def _wording(find: Find) -> Wording:
    return Wording(find.document.title, find.document.text, find.synopsis)
