"""What follows once addresses prove to be one work: one resource, its main address and its whole text.

Use it with the frontier locked.
"""

from collections.abc import Iterable, Sequence

from django.utils import timezone

from canon.url_causes import UrlCause
from canon.urls import site_of, url_key
from catalog.db.bulk import insert_rows
from catalog.db.change_log import announce
from catalog.fields import CRAWLED_NAMES
from catalog.models import Address, Decision, FoundKeyword, Resource, ResourceText, Thumbnail
from crawler.frontier.chains import keys_leading_from, keys_leading_to
from crawler.judging.assessment import TopicConfig
from crawler.judging.gate import Gate
from crawler.models import ArticlePage, Fingerprint, NamedAddress, Url
from crawler.pipeline.context import TopicContext
from crawler.pipeline.identity import article_pages
from crawler.pipeline.identity.duplicates import agreeing, named_by, namers_of, originals_of, wording_of
from crawler.pipeline.results import Find, PageResult
from crawler.pipeline.site_records.find_evidence import doubt_columns, renew_evidence


def unite_originals(find: Find, loaded: TopicContext) -> tuple[int | None, tuple[int, ...]]:
    """The id of the resource that a find is a copy of, and the ids of any that have just been made part of that."""
    ids = originals_of(loaded.topic, find)
    if len(ids) < 2:
        return next(iter(ids), None), ()
    keeper, absorbed = _unite(ids, loaded)
    return keeper.pk, absorbed


def note_signs(resource: Resource, find: Find) -> None:
    """Store what will let the work's other addresses be recognised when they arrive."""
    document = find.document
    rows = [(resource.pk, url_key(url), kind) for kind, url in named_by(document).items()]
    insert_rows(NamedAddress, ["resource", "key", "kind"], rows)
    if document.paging:
        article_pages.note_page(resource.topic, document.url, document.paging, resource, document.text)


def reconcile(resource: Resource, fresh: Resource, find: Find, loaded: TopicContext) -> None:
    """A find, whose draft is `fresh`, has joined a resource. It may be the canonical address, or another page."""
    document = find.document
    if document.paging:
        _extend_text(resource, article_pages.whole_text(resource), loaded)
    if not _is_undecided(resource):
        return
    if document.paging and article_pages.is_first_page(resource, document.url):
        names = [name for name in CRAWLED_NAMES if getattr(fresh, name) and name not in resource.edited_fields]
        values = {name: getattr(fresh, name) for name in names} | doubt_columns(resource, document, names)
        Resource.objects.filter(pk=resource.pk).update(**values)
        renew_evidence(resource, fresh, document)
        _make_main(resource, document.url)
    elif NamedAddress.Kind.CANONICAL not in named_by(document):
        _make_main_if_canonical(resource, document.url, keys_leading_to(loaded.topic.pk, url_key(document.url)))


def follow_up(stored: Iterable[tuple[Url, PageResult]], loaded: TopicContext) -> None:
    """For a batch whose URLs have been saved. Pages that are no finds, and redirects, can tell of a resource too."""
    paged = []
    for url, result in stored:
        if url.state == Url.State.REDIRECTED:
            _join_across(url, loaded)
        elif result.paging:
            paged.append((url.address, result.paging))
            if not result.find:
                article_pages.note_page(loaded.topic, url.address, result.paging)
    for address, paging in paged:
        article_pages.recall_discarded(loaded.topic, address, paging)


def _join_across(redirect: Url, loaded: TopicContext) -> None:
    """A redirect may be the last link between a page and the address that it names, when both have been read."""
    topic = loaded.topic
    keys = keys_leading_from(topic.pk, redirect.key)
    if not (target := Address.objects.filter(topic=topic, key__in=keys).select_related("resource").first()):
        return
    keys = keys_leading_to(topic.pk, target.key)
    if namers := namers_of(topic, keys):
        pages = [page.pk for page in agreeing(namers, wording_of(target.resource), target.url)]
        keeper, absorbed = _unite([*pages, target.resource_id], loaded)
        if target.resource_id in (keeper.pk, *absorbed) and _is_undecided(keeper):
            _make_main_if_canonical(keeper, target.url, keys)


def _unite(ids: Sequence[int], loaded: TopicContext) -> tuple[Resource, tuple[int, ...]]:
    """A resource that a person has touched is never absorbed. If there are two such, both stay."""
    resources = Resource.objects.select_for_update().in_bulk(ids)
    first_pages = ArticlePage.objects.filter(resource__in=ids).order_by("number").values_list("resource", flat=True)
    ordered = [resources[pk] for pk in dict.fromkeys([*first_pages[:1], *ids])]
    keeper, *others = sorted(ordered, key=lambda each: (_is_untouched(each), each.format != "html"))
    copies = list(filter(_is_untouched, others))
    absorbed = tuple(copy.pk for copy in copies)
    for copy in copies:
        _absorb(copy, keeper, loaded)
    return keeper, absorbed


def _absorb(copy: Resource, keeper: Resource, loaded: TopicContext) -> None:
    _mark_as_copy(copy.url, keeper)
    for model in (Address, ArticlePage, Fingerprint, Url):
        model.objects.filter(resource=copy).update(resource=keeper)
    named = [(keeper.pk, *row) for row in copy.named_addresses.values_list("key", "kind")]
    insert_rows(NamedAddress, ["resource", "key", "kind"], named)
    if not Thumbnail.objects.filter(resource=keeper).exists():
        Thumbnail.objects.filter(resource=copy).update(resource=keeper)
    _extend_text(keeper, wording_of(copy).text, loaded)
    copy.delete()
    if keeper.status == Resource.Status.APPROVED:
        announce([keeper.pk])


def _extend_text(resource: Resource, text: str, loaded: TopicContext) -> None:
    if resource.status == Resource.Status.REJECTED or len(text) <= len(wording_of(resource).text):
        return
    keywords = Gate(TopicConfig(terms=loaded.topic.terms())).find(resource.title, text).keywords
    for model in (ResourceText, FoundKeyword):
        model.objects.filter(resource=resource).delete()
    insert_rows(ResourceText, ["resource", "text"], [(resource.pk, text)])
    insert_rows(FoundKeyword, ["resource", "keyword", "count"], [(resource.pk, *each) for each in keywords])
    Resource.objects.filter(pk=resource.pk).update(scored_with=0)
    if resource.status == Resource.Status.APPROVED:
        announce([resource.pk])


def _make_main_if_canonical(resource: Resource, url: str, keys: Sequence[int]) -> None:
    if resource.named_addresses.filter(kind=NamedAddress.Kind.CANONICAL, key__in=keys).exists():
        _make_main(resource, url)


def _make_main(resource: Resource, url: str) -> None:
    """The address is added even if the resource has all that a crawl may give it, but not taken from another."""
    if (key := url_key(url)) == url_key(resource.url):
        return
    insert_rows(Address, ["topic", "resource", "url", "key"], [(resource.topic_id, resource.pk, url, key)])
    if not resource.addresses.filter(key=key).exists():
        return
    _mark_as_copy(resource.url, resource)
    resource.url, resource.site = url, site_of(url)
    resource.save(update_fields=["url", "site"])
    copied = Url.objects.filter(topic=resource.topic_id, key=key, state=Url.State.COPY)
    copied.update(state=Url.State.KEPT, cause=UrlCause.ON_TOPIC, reason=resource.reason)


def _mark_as_copy(url: str, resource: Resource) -> None:
    kept = Url.objects.filter(topic=resource.topic_id, key=url_key(url), state=Url.State.KEPT)
    kept.update(state=Url.State.COPY, cause=UrlCause.COPY, reason=f"It is another address of “{resource}”.")


def _is_undecided(resource: Resource) -> bool:
    is_crawled = resource.origin == Resource.Origin.CRAWLED and "url" not in resource.edited_fields
    return is_crawled and resource.status == Resource.Status.PENDING


def _is_untouched(resource: Resource) -> bool:
    """Whether nothing but the crawler's own work would be lost with it, and nobody is looking at it."""
    is_claimed = resource.claimed_until is not None and resource.claimed_until > timezone.now()
    if not _is_undecided(resource) or is_claimed:
        return False
    decisions = resource.decisions.exclude(action=Decision.Action.RESPELL)
    corrections = list(decisions.values_list("correction", flat=True))  # a site's apply to the keeper too
    is_edited = None in corrections or (resource.edited_fields and not corrections)
    return not (is_edited or resource.copies.exists() or resource.cameras.exists())
