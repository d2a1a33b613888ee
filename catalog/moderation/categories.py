"""Nests, merges and deletes categories. Every resource keeps its verdict and its address."""

from collections.abc import Callable

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q, QuerySet

from catalog.db.change_log import announce, next_stamp
from catalog.db.chunks import CHUNK_ROWS
from catalog.models import Category, Resource
from catalog.moderation.edits import filed_as

Progress = Callable[[int], None]  # told how many resources have been filed anew


def filed_under(category: Category) -> QuerySet[Resource]:
    return Resource.objects.filter(Q(primary_category=category) | Q(secondary_category=category))


def check_parent(category: Category, parent: Category | None) -> None:
    """There is one level of subcategories. Raises ValidationError."""
    if parent is None:
        return
    if parent == category or parent.topic_id != category.topic_id:
        raise ValidationError("A category can be put only under another of the same topic.")
    if Category.objects.filter(pk=parent.pk, parent__isnull=False).exists():
        raise ValidationError(f"“{parent}” is a subcategory, and cannot have any of its own.")
    if category.pk and category.children.exists():
        raise ValidationError(f"“{category}” has subcategories, and so cannot become one.")


@transaction.atomic
def set_parent(category: Category, parent: Category | None) -> None:
    """Its resources then count under the parent too. Raises ValidationError."""
    if category.parent_id != (parent.pk if parent else None):
        category.stamp = next_stamp()  # taken first, so that two such changes take turns
        check_parent(category, parent)
        category.parent = parent
        category.save(update_fields=["parent", "stamp"])


def merge_category(category: Category, into: Category, progress: Progress = lambda _: None) -> int:
    """The other takes over its resources, examples, keywords, subcategories and addresses. Says how many moved."""
    if into == category or into.topic_id != category.topic_id:
        raise ValueError("A category can be merged only into another of the same topic.")
    into.keywords = list(dict.fromkeys([*into.keywords, *category.keywords]))
    into.former_slugs = list(dict.fromkeys([*into.former_slugs, category.slug, *category.former_slugs]))
    into.description = into.description or category.description
    into.save()
    category.examples.update(category=into)
    return _dissolve(category, into, progress)


def delete_category(category: Category, progress: Progress = lambda _: None) -> int:
    """Where it was a resource's primary category, the secondary one moves up. Says how many resources it held."""
    return _dissolve(category, None, progress)


def _dissolve(category: Category, heir: Category | None, progress: Progress) -> int:
    topic, moved = category.topic, 0
    if heir and heir.parent_id == category.pk:
        set_parent(heir, None)
    for child in category.children.all():
        set_parent(child, heir if heir and not heir.parent_id else None)
    while True:
        with transaction.atomic():
            if not (count := _refile_some(category, heir)):
                category.delete()
                break
        moved += count
        progress(moved)
    topic.revise()
    return moved


def _refile_some(category: Category, heir: Category | None) -> int:
    held = filed_under(category).select_for_update()[:CHUNK_ROWS]
    rows = list(held.values_list("pk", "status", "primary_category", "secondary_category"))
    filings: dict[tuple[int | None, ...], list[int]] = {}
    for pk, _, *ids in rows:
        filing = filed_as((heir.pk if heir else None) if one == category.pk else one for one in ids)
        filings.setdefault(tuple(filing.values()), []).append(pk)
    for (primary, secondary), pks in filings.items():
        Resource.objects.filter(pk__in=pks).update(primary_category=primary, secondary_category=secondary)
    announce([pk for pk, status, *_ in rows if status == Resource.Status.APPROVED])
    return len(rows)
