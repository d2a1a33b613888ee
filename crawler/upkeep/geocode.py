"""Places the resources that have none: by their stored words, and then by a guess about their site."""

import logging
import socket
import time
from dataclasses import asdict
from datetime import timedelta
from pathlib import Path

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from canon.places.place import Place
from canon.urls import host_of
from catalog.db.change_log import announce
from catalog.db.chunks import id_chunks
from catalog.landmarks import prepare_gazetteer
from catalog.models import Resource, ResourceText, Topic
from crawler.fetching.client import FetchError
from crawler.fetching.registration import Directories, Registries, guess_from_server
from crawler.judging.places import locate
from crawler.models import SiteGuess
from crawler.pipeline.context import new_fetcher
from crawler.reading.document import Document

PLACING_SECONDS = 30
KEEP_ANSWER = timedelta(days=180)
KEEP_FAILURE = timedelta(hours=6)
DIRECTORIES = Directories()

log = logging.getLogger(__name__)


def place_resources(topic_id: int | None = None, seconds: float = PLACING_SECONDS) -> None:
    topics = Topic.objects.filter(find_places=True, **({"pk": topic_id} if topic_id else {}))
    unplaced = Resource.objects.filter(
        topic__in=topics, place_source="", place_name="", place_country="", place_lat=None
    )
    unplaced = unplaced.filter(aside="").exclude(status=Resource.Status.REJECTED)
    if not unplaced.exists():
        return
    prepare_gazetteer()
    deadline = time.monotonic() + seconds
    _place_by_words(unplaced.filter(place_confidence=None), deadline)
    if means := _means():
        _place_by_site(unplaced.filter(place_confidence=0), means, deadline)


def _place_by_words(unread: QuerySet[Resource], deadline: float) -> None:
    """These were imported, or found before places were turned on. A confidence of 0 marks that there is no telling."""
    for ids in id_chunks(unread):
        for pk, url, title, language in Resource.objects.filter(pk__in=ids).values_list(
            "pk", "url", "title", "language"
        ):
            if time.monotonic() > deadline:
                return
            text = ResourceText.objects.filter(resource=pk).values_list("text", flat=True).first() or ""
            if place := locate(Document(url, "text", title, text, language=language)):
                _give(unread.filter(pk=pk), place)
            else:
                unread.filter(pk=pk).update(place_confidence=0)


def _place_by_site(unplaced: QuerySet[Resource], means: str, deadline: float) -> None:
    known = SiteGuess.objects.filter(means=means, expires_at__gt=timezone.now())
    waiting = unplaced.exclude(site__in=known.filter(place__isnull=True).values("site"))
    with new_fetcher() as fetcher:
        registries = Registries(fetcher, DIRECTORIES, settings.KB_ALLOWED_NETWORKS, 2 * settings.KB_CRAWL_DELAY)
        while time.monotonic() < deadline and (resource := waiting.first()):
            guess = known.filter(site=resource.site).first() or _ask(resource, means, registries)
            if guess.place:
                _give(unplaced.filter(site=resource.site), Place(**guess.place))


def _ask(resource: Resource, means: str, registries: Registries) -> SiteGuess:
    host, place, keep = host_of(resource.url), None, KEEP_ANSWER
    try:
        place = registries.guess(host) if settings.KB_REGISTRATION_LOOKUPS else None
    except FetchError as error:
        log.warning("The registration of %s could not be read. %s", host, error)
        keep = KEEP_FAILURE
    if settings.KB_IP_DATABASE and not place:
        try:
            ip = str(socket.getaddrinfo(host.strip("[]"), None, type=socket.SOCK_STREAM)[0][4][0])
            networks = Path(settings.KB_IP_NETWORKS) if settings.KB_IP_NETWORKS else None
            place = guess_from_server(ip, Path(settings.KB_IP_DATABASE), networks)
        except (OSError, ValueError) as error:
            log.warning("The server of %s could not be placed: %s", host, error)
            keep = KEEP_FAILURE
    fields = {"place": asdict(place) if place else None, "means": means, "expires_at": timezone.now() + keep}
    return SiteGuess.objects.update_or_create(site=resource.site, defaults=fields)[0]


def _means() -> str:
    turned_on = {"registration": settings.KB_REGISTRATION_LOOKUPS, "server": settings.KB_IP_DATABASE}
    return " ".join(name for name, is_on in turned_on.items() if is_on)


def _give(unplaced: QuerySet[Resource], place: Place) -> None:
    """A moderator's pin has a source, even one that was removed, so it is never among the unplaced."""
    fields = {
        f"place_{part}": value[:255] if isinstance(value, str) else value for part, value in asdict(place).items()
    }
    for ids in id_chunks(unplaced):
        with transaction.atomic():
            unplaced.filter(pk__in=ids).update(**fields)
            announce(list(Resource.objects.public().filter(pk__in=ids).values_list("pk", flat=True)))
