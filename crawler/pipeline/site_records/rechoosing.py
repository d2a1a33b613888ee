"""Chooses the records of pending finds again: when they are new, and whenever their site has become better known."""

import logging
import math
import time
from dataclasses import dataclass, replace
from typing import Any

from django.db import Error, transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from canon.publications import PublicationType
from canon.urls import url_key
from catalog.db.chunks import id_chunks
from catalog.models import Address, Resource, ResourceText, Topic
from catalog.moderation.corrections import apply_corrections
from crawler.models import FindEvidence, SiteSample
from crawler.pipeline.context import TopicContext
from crawler.pipeline.results import Find
from crawler.pipeline.sentence_weights import weigher
from crawler.pipeline.site_records.find_evidence import ROLE_REASONS, doubt_columns, part_columns
from crawler.pipeline.site_records.larger_works import address_of_whole
from crawler.pipeline.site_records.site_samples import site_key, stored_profile
from crawler.reading.candidates import RECORD_FIELDS
from crawler.reading.document import Document
from crawler.reading.evidence import Evidence
from crawler.reading.file_record import with_hints
from crawler.reading.fingerprint import is_near_copy
from crawler.reading.html.page_record import with_site
from crawler.reading.site_profile import SiteProfile
from crawler.reading.synopsis import own_synopsis

FINDS_AT_ONCE = 20
BROUGHT_BACK = "It had been set aside, but the rest of its site shows that it is a work."

_STAYS_ASIDE = (Resource.Aside.RULE, Resource.Aside.WITHDRAWN)

log = logging.getLogger(__name__)


def rechoose(loaded: TopicContext, seconds: float = math.inf, *, is_final: bool = True) -> None:
    """Unless it `is_final`, a site's older finds wait until its profile has doubled or gained its home page."""
    if not loaded.topic.traits.is_bibliographic:
        return
    deadline = time.monotonic() + seconds
    _mark_due(loaded.topic, is_final=is_final)
    chooser = RecordChooser(loaded)
    while rows := list(_due(loaded.topic).select_related("resource").order_by("site_key")[:FINDS_AT_ONCE]):
        _save([chooser.revision(row) for row in rows])
        if time.monotonic() > deadline:
            return


def rechoose_overdue(topic: Topic, seconds: float = math.inf) -> None:
    """For the finds that a crawl had to leave, because a moderator had them open."""
    if _due(topic).exists():
        rechoose(TopicContext(topic), seconds)


def with_stored_profile(find: Find, loaded: TopicContext) -> Find:
    """The find as a crawl would leave it, for showing to a person."""
    document, evidence = find.document, find.document.evidence
    if not (evidence and evidence.home and loaded.topic.traits.is_bibliographic):
        return find
    profile = stored_profile(loaded.topic, evidence)
    document = (
        with_site(document, evidence, profile) if evidence.titles else with_hints(document, evidence, profile, None)
    )
    return replace(
        find, document=document, synopsis=own_synopsis(find.synopsis, document, profile, weigher(loaded.judge))
    )


def _mark_due(topic: Topic, *, is_final: bool) -> None:
    new = SiteSample.objects.filter(topic=topic, is_new__in=[True])  # "IN", so that SQLite uses the index
    for ids in id_chunks(new if is_final else new.filter(is_urgent__in=[True])):
        samples = SiteSample.objects.filter(pk__in=ids)
        sites = {key for keys in samples.values_list("site_key", "key") for key in keys}
        finds = FindEvidence.objects.filter(topic=topic, site_key__in=sites, resource__status=Resource.Status.PENDING)
        for find_ids in id_chunks(finds):
            FindEvidence.objects.filter(pk__in=find_ids).update(is_due=True)
        samples.update(is_new=False)


def _due(topic: Topic) -> QuerySet[FindEvidence]:
    """What a moderator has open stays due, so that they approve the record that they saw."""
    is_free = Q(resource__claimed_until=None) | Q(resource__claimed_until__lte=timezone.now())
    return FindEvidence.objects.filter(is_free, topic=topic, is_due__in=[True])


@dataclass(frozen=True, slots=True)
class RecordRevision:
    row: FindEvidence  # with its resource as it was when the choice was made
    document: Document | None = None  # None if it is to stay as it is
    synopsis: str = ""
    text: str = ""  # only if it has changed


class RecordChooser:
    """Does the thinking, with no lock held. Finds come site by site, so it keeps one profile."""

    def __init__(self, loaded: TopicContext) -> None:
        self._loaded = loaded
        self._key: tuple[int, str] | None = None
        self._profile = SiteProfile()

    def revision(self, row: FindEvidence) -> RecordRevision:
        try:
            return self._revision(row)
        except Error:
            raise
        except Exception:  # the find keeps its record; were it left due, it would stop every shift
            log.exception("A fault in choosing the record of %s", row.resource.url)
            return RecordRevision(row)

    def _revision(self, row: FindEvidence) -> RecordRevision:
        resource, evidence = row.resource, Evidence.from_json(row.evidence)
        if resource.status != Resource.Status.PENDING:
            return RecordRevision(row)
        profile = self._profile_for(evidence)
        document = Document(evidence.url, resource.format, resource.title, "", description=evidence.description)
        if row.is_whole:
            evidence = replace(profile.page_at(evidence.url) or evidence, book=evidence.book)
        elif not evidence.titles:
            document = with_hints(document, evidence, profile, self._referrer(resource))
            return RecordRevision(row, document, row.chosen["synopsis"])
        document = with_site(document, evidence, profile)
        if work := document.part_of:
            work = replace(work, url=address_of_whole(work, resource, evidence, self._loaded))
            document = replace(document, part_of=work)
        return self._without_repeats(row, document, evidence)

    def _without_repeats(self, row: FindEvidence, document: Document, evidence: Evidence) -> RecordRevision:
        profile, synopsis = self._profile, row.chosen["synopsis"]
        if row.is_whole:
            return RecordRevision(row, document, synopsis or evidence.description)
        stored = ResourceText.objects.filter(resource=row.pk).values_list("text", flat=True)
        text = (stored.first() or "") if profile.repeats_any(evidence.lines) else ""
        synopsis = own_synopsis(synopsis, replace(document, text=text), profile, weigher(self._loaded.judge))
        own = profile.own_text(text)
        # The page's other addresses are recognised by their whole text, so what is stored must stay a copy of that.
        return RecordRevision(row, document, synopsis, own if own != text and is_near_copy(own, text) else "")

    def _profile_for(self, evidence: Evidence) -> SiteProfile:
        key = site_key(evidence), evidence.book.front if evidence.book else ""
        if key != self._key:
            self._key, self._profile = key, stored_profile(self._loaded.topic, evidence)
        return self._profile

    def _referrer(self, resource: Resource) -> Document | None:
        addresses = Address.objects.filter(topic=resource.topic_id, key=url_key(resource.found_via))
        page = addresses.select_related("resource").exclude(resource=resource).first()
        if not page:
            return None
        found = page.resource
        return Document(
            found.url,
            found.format,
            found.title,
            "",
            authors=tuple(found.authors),
            published=found.published,
            publisher=found.publisher,
            doubtful=tuple(found.doubtful),
        )


def _save(revisions: list[RecordRevision]) -> None:
    with transaction.atomic():
        # Read again under a lock: a moderator or another worker may have acted meanwhile.
        ids = [revision.row.pk for revision in revisions]
        resources = Resource.objects.select_for_update().order_by("pk").in_bulk(ids)
        rows = FindEvidence.objects.defer("evidence").in_bulk(ids)
        done = []
        for revision in revisions:
            resource, row = resources.get(revision.row.pk), rows.get(revision.row.pk)
            if not (resource and row) or row.is_whole != revision.row.is_whole or _is_held(resource):
                continue
            if revision.document and resource.status == Resource.Status.PENDING:
                _apply(revision, revision.document, resource, row)
            done.append(row.pk)
        FindEvidence.objects.filter(pk__in=done).update(is_due=False)


def _is_held(resource: Resource) -> bool:
    return bool(resource.claimed_until and resource.claimed_until > timezone.now())


def _apply(revision: RecordRevision, document: Document, resource: Resource, row: FindEvidence) -> None:
    part = part_columns(document.part_of)
    fresh: dict[str, Any] = {name: getattr(document, name) for name in RECORD_FIELDS}
    fresh |= {"authors": list(document.authors), "synopsis": revision.synopsis, "part_of_url": part["part_of_url"]}
    edited = {*resource.edited_fields, *(["part_of_url"] if "part_of" in resource.edited_fields else [])}
    ours = {n: value for n, value in fresh.items() if n not in edited and getattr(resource, n) == row.chosen[n]}
    values = ours | doubt_columns(resource, document, ours) | (part if "part_of_url" in ours else {})
    values |= _placing(resource, document.page_role or "", is_whole=row.is_whole)
    if (document.part_of or row.is_whole) and resource.type == PublicationType.WEB_ARTICLE and "type" not in edited:
        values["type"] = PublicationType.BOOK
    if changed := {name: value for name, value in values.items() if getattr(resource, name) != value}:
        Resource.objects.filter(pk=resource.pk).update(**changed)
        if changed.keys() & {"authors", "publisher", "type"}:  # a moderator may have corrected the new value elsewhere
            resource.refresh_from_db()
            apply_corrections(resource)
    if revision.text:
        ResourceText.objects.filter(resource=resource).update(text=revision.text)
    if (row.chosen | ours, document.page_role or "") != (row.chosen, row.role):
        FindEvidence.objects.filter(pk=row.pk).update(chosen=row.chosen | ours, role=document.page_role or "")


def _placing(resource: Resource, role: str, *, is_whole: bool) -> dict[str, Any]:
    if resource.keep_in_queue or resource.origin != Resource.Origin.CRAWLED or resource.aside in _STAYS_ASIDE:
        return {}
    if role:
        return {"aside": role, "reason": ROLE_REASONS[role]}
    if resource.aside in ROLE_REASONS or (resource.aside and is_whole):
        return {"aside": "", "reason": BROUGHT_BACK, "scored_with": 0}  # the judge has its say again
    return {}
