"""Makes a find a resource, or adds it to the resource that it is a copy of."""

from dataclasses import asdict, dataclass

from canon.url_causes import UrlCause
from canon.urls import site_of, url_key
from catalog.db.bulk import insert_rows
from catalog.db.change_log import announce
from catalog.fields import CRAWLED_NAMES, PLAIN_FIELDS, ResourceField, ValueKind
from catalog.models import Address, Category, FoundKeyword, Resource, ResourceText, Thumbnail
from catalog.models.resource import MAX_TEXT_CHARS
from catalog.moderation.corrections import apply_corrections
from catalog.moderation.names import NAME_COLUMNS
from crawler.models import FindEvidence, Fingerprint, Url
from crawler.pipeline.context import TopicContext
from crawler.pipeline.identity.joining import note_signs, reconcile, unite_originals
from crawler.pipeline.page_vectors import add_vector
from crawler.pipeline.results import Find
from crawler.pipeline.site_records.find_evidence import ROLE_REASONS, add_evidence, doubt_columns, part_columns
from crawler.pipeline.webcams.margins import absorb_margin_pages, showing_the_same, shows_in_passing
from crawler.pipeline.webcams.save_cameras import attach_cameras
from crawler.reading.candidates import RECORD_FIELDS

FILLABLE_FIELDS = ("format", *CRAWLED_NAMES, "primary_category", "secondary_category", "signals")
MAX_ADDRESSES = 10  # that a crawl gives one resource
PLACE_PARTS = ("name", "region", "country", "lat", "lon", "source", "confidence")


@dataclass(frozen=True, slots=True)
class Kept:
    resource: Resource
    is_new: bool
    absorbed: tuple[int, ...] = ()  # the ids of resources that proved to be the same work, and are gone


def draft(find: Find, loaded: TopicContext) -> Resource:
    """The resource that a find would be, unsaved."""
    document, assessment = find.document, find.assessment
    url = document.url
    primary, secondary = [*(loaded.categories.get(slug) for slug in assessment.categories), None, None][:2]
    is_bibliographic = loaded.topic.traits.is_bibliographic
    role = document.page_role if is_bibliographic else None
    resource = Resource(
        topic=loaded.topic,
        url=url,
        site=site_of(url) if url else "",
        format=document.format,
        **{field.name: _found_value(find, field) for field in PLAIN_FIELDS if field.crawled},
        primary_category=primary,
        secondary_category=secondary,
        corporate_authors=list(document.corporate_authors),
        doubtful=list(document.doubtful),
        runners_up=dict(document.runners_up),
        **part_columns(document.part_of if is_bibliographic else None),
        aside=role or assessment.aside_cause or "",
        reason=ROLE_REASONS[role] if role else assessment.reason,
        score=assessment.score,
        scored_with=loaded.topic.revision,
        weighty_terms=list(assessment.weighty_terms),
        signals=[asdict(signal) for signal in assessment.signals],
        notes=list(document.notes),
        service_trouble=document.service_trouble,
    )
    if assessment.place:
        for part in PLACE_PARTS:
            value = getattr(assessment.place, part)
            setattr(resource, f"place_{part}", value[:255] if isinstance(value, str) else value)
    resource.rank_quality(len(assessment.keywords))
    return resource


def _found_value(find: Find, field: ResourceField) -> str | list[str]:
    """Cut to fit its column. The synopsis is made after the document is read, so the find holds it."""
    value = find.synopsis if field.name == "synopsis" else getattr(find.document, field.name)
    return list(value) if field.kind is ValueKind.NAMES else str(value)[: field.column.max_length]


def keep(find: Find, loaded: TopicContext, *, referrer_id: int | None = None, known_id: int | None = None) -> Kept:
    """Call this with the frontier locked, so that two copies cannot both be new."""
    original_id, absorbed = unite_originals(find, loaded)
    if original_id := original_id or _unmerged(known_id) or showing_the_same(loaded.topic, find):
        resource = _join(original_id, find, loaded)
    else:
        resource = _storable(find, loaded)
        resource.found_via = Url.objects.filter(pk=referrer_id or 0).values_list("address", flat=True).first() or ""
        resource.save()
        _add_addresses(resource, find)
        add_text(resource, find)
        add_evidence(resource, find.document)
    note_signs(resource, find)
    if original_id:
        reconcile(resource, draft(find, loaded), find, loaded)
        resource.refresh_from_db(fields=NAME_COLUMNS)  # the copy may have given it new ones to correct
    apply_corrections(resource)
    if find.document.thumbnail:
        insert_rows(Thumbnail, ["resource", "image"], [(resource.pk, find.document.thumbnail)])
    attach_cameras(loaded.topic, resource, find)
    absorbed += absorb_margin_pages(resource, find)
    return Kept(resource, is_new=not original_id, absorbed=absorbed)


def keep_page(find: Find, loaded: TopicContext, url: Url) -> Kept:
    """Also points the URL to its resource, and says if it is only a copy. The caller saves the URL."""
    kept = keep(find, loaded, referrer_id=url.referrer_id, known_id=url.resource_id)
    url.resource_id = kept.resource.pk
    if not kept.is_new and url_key(kept.resource.url) != url.key:
        url.state, url.cause, url.reason = Url.State.COPY, UrlCause.COPY, f"It is another address of “{kept.resource}”."
    return kept


def _unmerged(resource_id: int | None) -> int | None:
    return resource_id if resource_id and Resource.objects.filter(pk=resource_id, merged_into=None).exists() else None


def _join(original_id: int, find: Find, loaded: TopicContext) -> Resource:
    """What a person has decided on stays as they saw it, unless a person gave it and it has not been read yet."""
    resource = Resource.objects.select_for_update().get(pk=original_id)
    changed = resource.addresses.count() < MAX_ADDRESSES and _add_addresses(resource, find)
    text = ResourceText.objects.filter(resource=resource).values_list("text", flat=True).first() or ""
    is_pending = resource.status == Resource.Status.PENDING
    has_a_say = not (resource.origin == Resource.Origin.CRAWLED and shows_in_passing(find, resource))
    if has_a_say and (is_pending or not (text or resource.origin == Resource.Origin.CRAWLED)):
        fresh, changed = _storable(find, loaded), True
        fields = [name for name in FILLABLE_FIELDS if not getattr(resource, name)]
        # A field that a page left empty once its site was known is not filled from a copy that was read alone.
        is_same_page = resource.format == fresh.format == "html" and resource.site == fresh.site
        if is_same_page and FindEvidence.objects.filter(resource=resource).exists():
            fields = [name for name in fields if name not in RECORD_FIELDS]
        if not resource.place_source:
            fields += [f"place_{part}" for part in PLACE_PARTS]
        if resource.primary_category_id and "secondary_category" in fields:
            fields.remove("secondary_category")
        # A landing page, which names its full text, describes the work better than the layout of a PDF does.
        if find.document.pdf_url and resource.format == "pdf" and resource.origin == Resource.Origin.CRAWLED:
            fields += [name for name in CRAWLED_NAMES if getattr(fresh, name)]
        values = {name: getattr(fresh, name) for name in fields if name not in resource.edited_fields}
        values |= doubt_columns(resource, find.document, [name for name, value in values.items() if value])
        if not text:
            values |= {"score": fresh.score, "weighty_terms": fresh.weighty_terms}
        if len(find.document.text) > len(text):
            _replace_text(resource, find)
        Resource.objects.filter(pk=resource.pk).update(**values)
    elif has_a_say and find.document.text and not text:  # a book that its parts spoke for, or a repository's record
        _replace_text(resource, find)
        changed = True
    if changed and resource.status == Resource.Status.APPROVED:
        announce([resource.pk])
    return resource


def _replace_text(resource: Resource, find: Find) -> None:
    for model in (ResourceText, FoundKeyword):
        model.objects.filter(resource=resource).delete()
    add_text(resource, find)
    resource.rank_quality(len(find.assessment.keywords))
    Resource.objects.filter(pk=resource.pk).update(quality=resource.quality)


def _add_addresses(resource: Resource, find: Find) -> bool:
    """Whether it was new. One that belongs to another resource stays there."""
    rows = [(resource.topic_id, resource.pk, find.document.url, url_key(find.document.url))]
    return insert_rows(Address, ["topic", "resource", "url", "key"], rows) > 0


def add_text(resource: Resource, find: Find) -> None:
    insert_rows(ResourceText, ["resource", "text"], [(resource.pk, find.document.text[:MAX_TEXT_CHARS])])
    insert_rows(FoundKeyword, ["resource", "keyword", "count"], [(resource.pk, *kw) for kw in find.assessment.keywords])
    insert_rows(Fingerprint, ["resource", "key"], [(resource.pk, key) for key in find.fingerprints])
    add_vector(resource, find.assessment)


def _storable(find: Find, loaded: TopicContext) -> Resource:
    """The draft, less any category that a curator has deleted since this worker loaded the topic."""
    resource = draft(find, loaded)
    if wanted := resource.categories:
        existing = set(Category.objects.filter(pk__in=[each.pk for each in wanted]).values_list("pk", flat=True))
        kept = [category for category in wanted if category.pk in existing]
        resource.primary_category, resource.secondary_category = [*kept, None, None][:2]
    return resource
