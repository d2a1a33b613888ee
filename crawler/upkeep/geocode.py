"""Places resources after the crawl: by what was kept of their pages, by their sites' other pages, and by a guess."""

import logging
import socket
import time
from dataclasses import asdict, fields, replace
from datetime import timedelta
from pathlib import Path

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from canon.places.place import STATED_CONFIDENCE, Place
from canon.urls import host_of, url_key
from catalog.db.change_log import announce
from catalog.db.chunks import id_chunks
from catalog.db.each_topic import TopicFaults
from catalog.landmarks import prepare_gazetteer
from catalog.models import Resource, Topic
from crawler.fetching.client import FetchError
from crawler.fetching.registration import Directories, Registries, guess_from_server
from crawler.judging.places.clues import PlaceClues
from crawler.judging.places.locating import DOMAIN_SOURCE, place_from
from crawler.judging.places.sites import SITE_SOURCE, placed_together
from crawler.models import PlaceEvidence, SiteGuess, Url
from crawler.pipeline.context import new_fetcher
from crawler.pipeline.place_evidence import stored_clues
from crawler.pipeline.seeds import refetch

PLACING_SECONDS = 30
KEEP_ANSWER = timedelta(days=180)
KEEP_FAILURE = timedelta(hours=6)
DIRECTORIES = Directories()
MAX_SITES_IN_A_ROUND = 1_000
MAX_FINDS_OF_A_SITE = 100  # the latest, which are placed together
MAX_PAGES_ABOUT_A_SITE = 10
READ_FIELDS = ("topic", "site", "url", "format", "title", "language")
PLACE_COLUMNS = tuple(f"place_{part.name}" for part in fields(Place))

log = logging.getLogger(__name__)


def place_resources(topic_id: int | None = None, seconds: float = PLACING_SECONDS) -> None:
    topics = Topic.objects.filter(find_places=True, **({"pk": topic_id} if topic_id else {}))
    unplaced = Resource.objects.filter(
        topic__in=topics, place_source="", place_name="", place_country="", place_lat=None
    )
    unplaced = unplaced.filter(aside="").exclude(status=Resource.Status.REJECTED)
    due = PlaceEvidence.objects.filter(topic__in=topics, is_due=True)
    due = due.filter(Exists(Resource.objects.filter(topic=OuterRef("topic"), site=OuterRef("site"))))
    if not (unplaced.exists() or due.exists()):
        return
    prepare_gazetteer()
    deadline = time.monotonic() + seconds
    by_id, faults = topics.defer("logo").in_bulk(), TopicFaults()
    sites = _place_by_words(unplaced.filter(place_confidence=None), by_id, faults, deadline - seconds / 2)
    sites |= set(due.order_by().values_list("topic", "site").distinct()[:MAX_SITES_IN_A_ROUND])
    for pk, site in sites:
        if time.monotonic() < deadline and pk in by_id and pk not in faults.topic_ids:
            with faults.held(by_id[pk]):
                _place_by_other_pages(by_id[pk], site)
    if means := _means():
        _place_by_site(unplaced.filter(place_confidence=0), means, deadline)
    faults.raise_first()


def _place_by_words(
    unread: QuerySet[Resource], topics: dict[int, Topic], faults: TopicFaults, deadline: float
) -> set[tuple[int, str]]:
    """These were imported, or found before places were turned on. Returns their topics and sites."""
    sites: set[tuple[int, str]] = set()
    for ids in id_chunks(unread):
        for resource in Resource.objects.filter(pk__in=ids).only(*READ_FIELDS):
            if time.monotonic() > deadline:
                return sites
            if (topic := topics.get(resource.topic_id)) and topic.pk not in faults.topic_ids:
                with faults.held(topic):
                    _read_place(resource, unread.filter(pk=resource.pk))
                    sites.add((topic.pk, resource.site))
    return sites


def _read_place(resource: Resource, row: QuerySet[Resource]) -> None:
    """`row` is empty if the resource has been placed meanwhile. A confidence of 0 marks that no place was found."""
    if place := place_from(stored_clues(resource)):
        _give(row, place)
    else:
        row.update(place_confidence=0)
    if resource.format == "html" and not (place and place.confidence >= STATED_CONFIDENCE):
        _fetch_again(resource)


def _fetch_again(resource: Resource) -> None:
    """Release 1.0 kept nothing of a page's markup, so a crawl must read it again for its tags, maps and footer."""
    key = url_key(resource.url)
    if not PlaceEvidence.objects.filter(topic=resource.topic_id, key=key).exists():
        refetch(Url.objects.filter(topic=resource.topic_id, key=key, state=Url.State.KEPT))


def _place_by_other_pages(topic: Topic, site: str) -> None:
    """A place that a person gave or approved stays, and is evidence for the rest."""
    evidence = PlaceEvidence.objects.filter(topic=topic, site=site)
    latest = evidence.order_by("-pk").values_list("pk", flat=True).first() or 0
    finds = Resource.objects.filter(topic=topic, site=site, merged_into=None)
    finds = finds.exclude(status=Resource.Status.REJECTED).only(*READ_FIELDS, "status", *PLACE_COLUMNS)
    unsure, others = {}, []
    for resource in finds.order_by("-pk")[:MAX_FINDS_OF_A_SITE]:
        place = Place(*(getattr(resource, column) for column in PLACE_COLUMNS))
        place = replace(place, confidence=resource.place_confidence or 0)
        if _may_move(resource, place, clues := stored_clues(resource)):
            unsure[resource] = clues
        elif place.source != SITE_SOURCE:
            others.append(place)
    if unsure:
        pages = evidence.filter(is_about_site=True).exclude(key__in=[url_key(resource.url) for resource in unsure])
        about = map(PlaceClues.from_json, pages.order_by("pk").values_list("clues", flat=True)[:MAX_PAGES_ABOUT_A_SITE])
        others += filter(None, map(place_from, about))
    # A camera is usually where its site's owner is, but what an article tells of need not be.
    places = placed_together(list(unsure.values()), others, lends=topic.shows_cameras)
    for resource, found in zip(unsure, places, strict=True):
        unchanged = finds.filter(pk=resource.pk, status=resource.status, place_source=resource.place_source)
        if found and (found.name, found.point) != (resource.place_name, resource.point):
            _give(unchanged, found)
        elif not found and resource.place_source == SITE_SOURCE:  # the site has proved to show many places
            _give(unchanged, Place("", confidence=0))
    for ids in id_chunks(evidence.filter(is_due=True, pk__lte=latest)):
        PlaceEvidence.objects.filter(pk__in=ids).update(is_due=False)


def _may_move(resource: Resource, place: Place, clues: PlaceClues) -> bool:
    """Whether it has no place but its domain's country, or awaits review with one that was read from words."""
    if not (resource.has_place or place.source) or place.source == DOMAIN_SOURCE:
        return True
    is_read = place.source in (SITE_SOURCE, *(passage.source for passage in clues.passages))
    return is_read and resource.status == Resource.Status.PENDING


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
    values = {"place": asdict(place) if place else None, "means": means, "expires_at": timezone.now() + keep}
    return SiteGuess.objects.update_or_create(site=resource.site, defaults=values)[0]


def _means() -> str:
    turned_on = {"registration": settings.KB_REGISTRATION_LOOKUPS, "server": settings.KB_IP_DATABASE}
    return " ".join(name for name, is_on in turned_on.items() if is_on)


def _give(unplaced: QuerySet[Resource], place: Place) -> None:
    """A moderator's pin has a source, even one that was removed, so it is never among the unplaced."""
    columns = {
        f"place_{part}": value[:255] if isinstance(value, str) else value for part, value in asdict(place).items()
    }
    for ids in id_chunks(unplaced):
        with transaction.atomic():
            unplaced.filter(pk__in=ids).update(**columns)
            announce(list(Resource.objects.public().filter(pk__in=ids).values_list("pk", flat=True)))
