"""Own fields and subcategories on the public pages."""

from collections.abc import Sequence

from django import template

from catalog.models import Category, OwnField, Resource
from catalog.search.lookup import public_fields

Counted = tuple[Category, int]

register = template.Library()


@register.filter
def public_values(resource: Resource) -> list[tuple[OwnField, list[str]]]:
    fields = public_fields(resource.topic_id) if resource.own_values else []
    return [(own, items) for own in fields if (items := own.items_in(resource.own_values))]


@register.filter
def nested(categories: Sequence[Counted]) -> list[tuple[Category, int, list[Counted]]]:
    """Each main category with its count and its subcategories."""
    return [
        (category, count, [each for each in categories if each[0].parent_id == category.pk])
        for category, count in categories
        if not category.parent_id
    ]
