"""Keeps a camera that a site shows in the margin of every page to one resource: the camera's own page, if it has one.

Use it with the frontier locked.
"""

from urllib.parse import urlsplit

from django.db.models import Q
from django.utils import timezone

from canon.cameras import is_dated, series_of
from canon.url_causes import UrlCause
from canon.urls import site_of, text_key, url_key
from catalog.db.change_log import announce
from catalog.models import Address, Camera, Resource, Topic
from crawler.judging.webcams.detectors.headings import names_a_camera
from crawler.judging.webcams.detectors.lookalikes import is_headline
from crawler.models import Url
from crawler.pipeline.results import Find

MAX_CANDIDATES = 5


def showing_the_same(topic: Topic, find: Find) -> int | None:
    """The id of the resource whose cameras a page only repeats."""
    document, shown = find.document, _series_in(find)
    for other in _sharing(topic, find):
        if not shown <= _series_of(other):
            continue
        if other.title == document.title:
            return other.pk
        is_same_site, is_rejected = other.site == site_of(document.url), other.status == Resource.Status.REJECTED
        if not _is_cameras_page(document.title, document.url):
            if not other.aside and (is_same_site or not is_rejected):
                return other.pk
        elif is_same_site and not (is_rejected or _is_cameras_page(other.title, other.url) or _can_give_way(other)):
            return other.pk
    return None


def shows_in_passing(find: Find, resource: Resource) -> bool:
    """Whether a page only repeats a resource's camera, so that its words are about something else."""
    document = find.document
    is_another_page = url_key(document.url) != url_key(resource.url) and document.title != resource.title
    return bool(find.assessment.cameras) and is_another_page and not _is_cameras_page(document.title, document.url)


def absorb_margin_pages(resource: Resource, find: Find) -> tuple[int, ...]:
    """A camera's own page takes over the finds that showed it in passing. Gives their ids."""
    is_own = find.assessment.cameras and find.document.url == resource.url
    is_wanted = not resource.aside and resource.status != Resource.Status.REJECTED
    if not (is_own and is_wanted and _is_cameras_page(resource.title, resource.url)):
        return ()
    shown, absorbed = _series_in(find), []
    for other in _sharing(resource.topic, find):
        is_in_passing = other.site == resource.site and not _is_cameras_page(other.title, other.url)
        if is_in_passing and _series_of(other) <= shown and _can_give_way(other):
            reason = f"It is another address of “{resource}”."
            pages = Url.objects.filter(resource=other)
            pages.update(resource=resource, state=Url.State.COPY, cause=UrlCause.COPY, reason=reason)
            Address.objects.filter(resource=other).update(resource=resource)
            absorbed.append(other.pk)
            other.delete()
    if absorbed and resource.status == Resource.Status.APPROVED:
        announce([resource.pk])
    return tuple(absorbed)


def _sharing(topic: Topic, find: Find) -> list[Resource]:
    """The first few resources that may show one of its cameras. A dated picture has another address on each page."""
    urls = [camera.url for camera in find.assessment.cameras]
    if not urls:
        return []
    same = Q(key__in=map(text_key, urls))
    if is_dated(urls[0]):
        same = Q(resource__site=site_of(find.document.url), url__startswith=series_of(urls[0]).partition("{")[0])
    cameras = Camera.objects.filter(same, resource__topic=topic, resource__merged_into=None)
    ids = list(cameras.order_by("resource").values_list("resource", flat=True).distinct()[:MAX_CANDIDATES])
    return list(Resource.objects.filter(pk__in=ids).order_by("pk"))


def _is_cameras_page(title: str, url: str) -> bool:
    return names_a_camera(f"{title} {urlsplit(url).path}") and not is_headline(title)


def _can_give_way(resource: Resource) -> bool:
    """Whether nothing but the crawler's work would be lost with it, and nobody is looking at it."""
    is_claimed = resource.claimed_until is not None and resource.claimed_until > timezone.now()
    is_crawled = resource.origin == Resource.Origin.CRAWLED and resource.status == Resource.Status.PENDING
    return is_crawled and not (is_claimed or resource.decisions.exists() or resource.copies.exists())


def _series_in(find: Find) -> set[str]:
    return {series_of(camera.url) for camera in find.assessment.cameras}


def _series_of(resource: Resource) -> set[str]:
    return set(map(series_of, resource.cameras.values_list("url", flat=True)))
