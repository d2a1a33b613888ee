"""The filters above a topic's list of resources. None of them reads the resources to find its choices."""

import json
from functools import partial
from typing import Any

import django_filters
from django import forms
from django.db.models import Q, QuerySet, TextField
from django.db.models.fields.json import KeyTextTransform
from django.db.models.functions import Cast

from catalog.admin.resources import MAX_SEARCH_WORDS
from catalog.models import OwnField, Resource, Topic
from catalog.models.topic import in_outline_order
from catalog.moderation.edits import field

MAX_TYPED_CHARS = 1000
NONE = "(none)"
SEARCHED = ("title", "part_of_title", "url", "doi", "publisher")
ALWAYS_SHOWN = ("q", "status", "category", "type")
ORDERS = {
    "oldest": ("Oldest first", "pk"),
    "title": ("By title", "title"),
    "publisher": ("By publisher", "publisher"),
    "published": ("By date, the latest first", "-published"),
    "score": ("Likeliest first", "-score"),
}

Resources = QuerySet[Resource]
_choice = partial(django_filters.ChoiceFilter, empty_label="Any")
_typed = partial(django_filters.CharFilter, max_length=MAX_TYPED_CHARS)


class ResourceFilters(django_filters.FilterSet):  # type: ignore[misc]
    q = _typed(label="Search", method="search", widget=forms.SearchInput({"placeholder": "Title, author or address"}))
    status = _choice(choices=Resource.Status.choices, label="Status")
    category = _choice(label="Category", method="filed_under")
    type = _choice(choices=[*field("type").choices, (NONE, "None")], label="Type", method="with_type")
    author = _typed(label="Author", method="by_author")
    publisher = _typed(label="Publisher", lookup_expr="icontains")
    site = _typed(label="Site", lookup_expr="icontains")
    lacks = _choice(
        label="Lacks",
        method="lacking",
        empty_label="—",
        choices=[("title", "A title"), ("authors", "Authors"), ("published", "A date"), ("publisher", "A publisher")],
    )
    aside = _choice(
        label="Set aside",
        method="set_aside",
        choices=[
            ("no", "Not set aside"),
            ("yes", "For any cause"),
            ("learned", "By what was learned"),
            *Resource.Aside.choices,
        ],
    )
    flagged = _choice(label="Flag", method="with_flag", choices=[("yes", "Needs attention")])
    health = _choice(label="Link", choices=Resource.Health.choices)
    rejection = _choice(label="Rejected as", choices=Resource.Rejection.choices)
    origin = _choice(label="Origin", choices=Resource.Origin.choices)
    order = _choice(
        label="Order", method="ordered", empty_label="Newest first", choices=[(k, v[0]) for k, v in ORDERS.items()]
    )

    def __init__(self, data: Any, topic: Topic) -> None:
        super().__init__(data, topic.resources.filter(merged_into=None).order_by("-pk"))
        self._categories = in_outline_order(topic.categories.all())
        named = [(str(category.pk), category.full_name) for category in self._categories]
        self.filters["category"].extra["choices"] = [*named, (NONE, "None")]
        for own in topic.own_fields.all():
            choices = [*((choice, choice) for choice in own.choices), (NONE, "None")]
            box = partial(_choice, choices=choices) if own.has_choices else _typed
            self.filters[own.key] = box(label=own.name, method=partial(_with_own_value, own))

    def matches(self) -> Resources:
        """A filter that is not understood matches nothing, so that "all that match" is never more than was meant."""
        found: Resources = self.qs if self.is_valid() else self.queryset.none()
        return found

    def boxes(self) -> tuple[list[forms.BoundField], list[forms.BoundField]]:
        """Those that are always shown, and the rest."""
        return [self.form[name] for name in ALWAYS_SHOWN], [box for box in self.form if box.name not in ALWAYS_SHOWN]

    def search(self, resources: Resources, name: str, text: str) -> Resources:
        for word in text.split()[:MAX_SEARCH_WORDS]:
            columns = Q(*((f"{column}__icontains", word) for column in SEARCHED), _connector=Q.OR)
            resources = resources.filter(columns | _in_json("authors", word))
        return resources

    def filed_under(self, resources: Resources, name: str, chosen: str) -> Resources:
        if chosen == NONE:
            return resources.filter(primary_category=None)
        ids = [each.pk for each in self._categories if int(chosen) in (each.pk, each.parent_id)]
        return resources.filter(Q(primary_category__in=ids) | Q(secondary_category__in=ids))

    def with_type(self, resources: Resources, name: str, chosen: str) -> Resources:
        return resources.filter(type="" if chosen == NONE else chosen)

    def by_author(self, resources: Resources, name: str, text: str) -> Resources:
        return resources.filter(_in_json("authors", text))

    def lacking(self, resources: Resources, name: str, column: str) -> Resources:
        return resources.filter(**{column: [] if column == "authors" else ""})

    def set_aside(self, resources: Resources, name: str, chosen: str) -> Resources:
        learned = [Resource.Aside.OTHER_SUBJECT, Resource.Aside.UNLIKELY]
        causes: dict[str, Any] = {"no": [""], "yes": Resource.Aside.values, "learned": learned}
        return resources.filter(aside__in=causes.get(chosen, [chosen]))

    def with_flag(self, resources: Resources, name: str, chosen: str) -> Resources:
        return resources & Resource.objects.flagged()

    def ordered(self, resources: Resources, name: str, chosen: str) -> Resources:
        return resources.order_by(*dict.fromkeys([ORDERS[chosen][1], "pk"]))


def _with_own_value(own: OwnField, resources: Resources, name: str, value: str) -> Resources:
    """A choice or a tag must match whole, and a text in part."""
    if value == NONE:
        return resources.exclude(own_values__has_key=own.stored_as)
    resources = resources.alias(**{own.stored_as: Cast(KeyTextTransform(own.stored_as, "own_values"), TextField())})
    if own.kind == OwnField.Kind.TEXT:
        return resources.filter(_in_json(own.stored_as, value))
    names = [value, *(former for former, now in own.former_choices.items() if now == value)]
    return resources.filter(Q(*(_in_json(own.stored_as, each, is_whole=True) for each in names), _connector=Q.OR))


def _in_json(column: str, text: str, is_whole: bool = False) -> Q:
    """Whether a list holds a text. SQLite and MariaDB store accents as escapes, and MySQL as they are."""
    forms = {json.dumps(text, ensure_ascii=is_escaped) for is_escaped in (True, False)}
    return Q(*((f"{column}__icontains", form if is_whole else form[1:-1]) for form in forms), _connector=Q.OR)
