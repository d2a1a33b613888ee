"""Gathers the pages of a paginated article, in whichever order they arrive. Use it with the frontier locked."""

from canon.url_causes import UrlCause
from canon.urls import site_of, text_key, url_key
from catalog.models import Resource, Topic
from catalog.models.resource import MAX_TEXT_CHARS
from crawler.models import ArticlePage, Url
from crawler.reading.document import Document
from crawler.reading.pagination import MAX_PAGES, Paging
from crawler.reading.text import squeezed

MAX_NAMESAKES = 3 * MAX_PAGES  # the latest pages of one site and title, among which an article's are looked for

_DISCARDED = (Url.State.OFF_TOPIC, Url.State.NEAR_MISS, Url.State.HUB)
_SIGNS = ("title_key", "number", "ties", "is_sure")


def resources_of_article(topic: Topic, document: Document) -> list[int]:
    """The resources that its other pages have become."""
    pages = _article_of(_page(topic, document.url, document.paging)) if document.paging else []
    return [page.resource_id for page in pages if page.resource_id]


def note_page(topic: Topic, url: str, paging: Paging, resource: Resource | None = None, text: str = "") -> None:
    page = _page(topic, url, paging)
    values = {name: getattr(page, name) for name in _SIGNS}
    if resource:
        is_wanted = resource.status != Resource.Status.REJECTED
        values |= {"resource": resource, "text": text[:MAX_TEXT_CHARS] if is_wanted else ""}
    if not ArticlePage.objects.filter(topic=topic, key=page.key).update(**values):
        ArticlePage.objects.create(topic=topic, key=page.key, **values)


def recall_discarded(topic: Topic, url: str, paging: Paging) -> None:
    """Fetch again those of an article's pages that failed the keyword gate, since their text was not kept."""
    pages = _article_of(_page(topic, url, paging))
    resource_id = next((page.resource_id for page in pages if page.resource_id), None)
    if resource_id and (missing := [page.key for page in pages if not page.resource_id]):
        Url.objects.filter(topic=topic, key__in=missing, state__in=_DISCARDED, resource=None).update(
            state=Url.State.WAITING,
            cause=UrlCause.REFETCH,
            reason="It is a page of an article that was kept.",
            exclusion_keywords="",
            resource=resource_id,
        )


def is_first_page(resource: Resource, url: str) -> bool:
    """Whether it comes before all the resource's other pages, of which there are some."""
    keys = list(resource.article_pages.order_by("number", "pk").values_list("key", flat=True)[:2])
    return len(keys) > 1 and keys[0] == url_key(url)


def whole_text(resource: Resource) -> str:
    """Its pages in order, less the heading and whatever else each repeats."""
    lines: list[str] = []
    chars = 0
    for text in resource.article_pages.order_by("number", "pk").values_list("text", flat=True)[:MAX_PAGES].iterator(10):
        earlier = set(lines)
        lines += [line for line in text.splitlines() if line not in earlier]
        if (chars := chars + len(text)) >= MAX_TEXT_CHARS:
            break
    return "\n".join(lines)[:MAX_TEXT_CHARS]


def _page(topic: Topic, url: str, paging: Paging) -> ArticlePage:
    ties = [url_key(each) for each in (url, *paging.others)]
    return ArticlePage(
        key=url_key(url),
        title_key=text_key(f"{topic.pk} {site_of(url)} {squeezed(paging.title)}"),
        number=paging.number,
        ties=[*ties, text_key("stem:" + paging.stem)] if paging.is_sure else ties,
        is_sure=paging.is_sure,
    )


def _article_of(page: ArticlePage) -> list[ArticlePage]:
    """The stored pages of the same title that it is tied to, directly or through others."""
    rest = list(ArticlePage.objects.filter(title_key=page.title_key).defer("text").order_by("-pk")[:MAX_NAMESAKES])
    found: list[ArticlePage] = []
    ties = set(page.ties)
    while neighbours := [other for other in rest if not ties.isdisjoint(other.ties)]:
        rest = [other for other in rest if ties.isdisjoint(other.ties)]
        found += neighbours
        ties.update(tie for other in neighbours for tie in other.ties)
    return found if any(each.is_sure for each in (page, *found)) else []
