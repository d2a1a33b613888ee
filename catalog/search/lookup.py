"""What visitors may see of one resource or topic, read from the database with no index."""

from collections.abc import Iterable

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import Http404

from catalog.db.prepared import PreparedQuery
from catalog.models import Address, Category, ImportedCategory, OwnField, Resource, Thumbnail, Topic
from catalog.record import load_successors

_public_fields = PreparedQuery(lambda pk: OwnField.objects.filter(topic=pk, is_public=True))


def public_or_keeper(topic: Topic, pk: int) -> Resource:
    """The approved resource with this id, or else the one that it was merged into. Raises Http404."""
    public = topic.resources.public().select_related("primary_category__parent", "secondary_category__parent")
    keeper = Resource.objects.filter(pk=pk).values("merged_into")
    if found := public.filter(pk=pk).first() or public.filter(pk__in=keeper).first():
        load_successors([found])
        return found
    raise Http404("No Resource matches the given query.")


def public_work_of(part: Resource) -> Resource | None:
    if part.part_of_key is None:
        return None
    others = Resource.objects.public().exclude(pk=part.pk)
    return others.filter(addresses__topic=part.topic_id, addresses__key=part.part_of_key).first()


def public_parts_of(work: Resource) -> list[Resource]:
    """As the work's contents list them, and then those whose position is unknown."""
    keys = list(Address.objects.filter(resource=work).values_list("key", flat=True))
    # Asked for one topic or status, a database might read all of those rather than the few that have the key.
    rows = Resource.objects.filter(part_of_key__in=keys).only("topic", "status", "title", "url", "part_position")
    parts = [row for row in rows if row.topic_id == work.topic_id and row.status == Resource.Status.APPROVED]
    return sorted((part for part in parts if part != work), key=lambda p: (not p.part_position, p.part_position, p.pk))


def public_categories() -> QuerySet[Category]:
    """One that an import made stays private until it holds an approved resource, or a curator describes it.

    A public subcategory makes its parent public.
    """
    approved = Resource.objects.public()
    is_public = (
        ~Exists(ImportedCategory.objects.filter(category=OuterRef("pk"), was_made=True))
        | ~Q(description="", keywords=[])
        | Exists(approved.filter(primary_category=OuterRef("pk")))
        | Exists(approved.filter(secondary_category=OuterRef("pk")))
    )
    return Category.objects.filter(is_public | Exists(Category.objects.filter(is_public, parent=OuterRef("pk"))))


def public_fields(topic_id: int) -> list[OwnField]:
    """The topic's own fields that visitors may see. Never cached, so that making one private works at once."""
    return _public_fields(topic_id)


def pictured(topic: Topic, resources: Iterable[Resource]) -> set[int]:
    """The ids of those whose first page is shown."""
    ids = [resource.pk for resource in resources] if topic.show_thumbnails else []
    return set(Thumbnail.objects.filter(pk__in=ids).values_list("pk", flat=True))
