"""A field that a topic adds to its resources, such as audience or licence.

Its values are in `Resource.own_values`, always as a list. They are kept under the field's id, so that a new field never
inherits those of a removed one of the same name.
"""

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING, Any

from django.core.exceptions import ValidationError
from django.db import models

from catalog.models.topic import MAX_SLUG_CHARS, Topic, free_slug

if TYPE_CHECKING:
    from catalog.models.resource import Resource

KEY_PREFIX = "field_"
MAX_OWN_FIELDS = 30  # in one topic
MAX_CHOICES = 300  # of one field, and so the most values that one resource has in it
MAX_CHOICE_CHARS = 200
MAX_VALUE_CHARS = 5000  # of a text

OwnValue = str | list[str]


class OwnField(models.Model):
    class Kind(models.TextChoices):
        TEXT = "text", "Text"
        CHOICE = "choice", "One choice"
        CHOICES = "choices", "Several choices"
        TAGS = "tags", "Several words, typed freely"

    topic = models.ForeignKey(Topic, models.CASCADE, related_name="own_fields")
    name = models.CharField(max_length=100)
    slug = models.SlugField(max_length=MAX_SLUG_CHARS, blank=True)  # stays when it is renamed
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.TEXT)
    choices = models.JSONField(default=list, blank=True)
    former_choices = models.JSONField(default=dict, blank=True, editable=False)  # the new name, by the old
    is_public = models.BooleanField("public", default=False)
    is_facet = models.BooleanField("facet", default=False)  # counts only while it is public
    position = models.PositiveSmallIntegerField(default=0)
    stamp = models.BigIntegerField(default=0, editable=False)  # of the last change that search indexes must follow

    class Meta:
        ordering = ["position", "pk"]
        constraints = [models.UniqueConstraint(fields=["topic", "slug"], name="own_field_once_in_topic")]

    def __str__(self) -> str:
        return self.name

    def save(self, **options: Any) -> None:
        self.slug = self.slug or free_slug(self.name, [other.slug for other in self.topic.own_fields.all()], "other")
        super().save(**options)

    @property
    def key(self) -> str:
        """Its name among edits, in forms, as a column of a sheet and as a parameter of a search."""
        return KEY_PREFIX + self.slug

    @property
    def stored_as(self) -> str:
        return f"f{self.pk}"

    @property
    def holds_several(self) -> bool:
        return self.kind in (self.Kind.CHOICES, self.Kind.TAGS)

    @property
    def has_choices(self) -> bool:
        return self.kind in (self.Kind.CHOICE, self.Kind.CHOICES)

    def holders(self) -> "models.QuerySet[Resource]":
        """The resources that have a value in it."""
        return self.topic.resources.filter(own_values__has_key=self.stored_as)

    def items_in(self, own_values: dict[str, list[str]]) -> list[str]:
        """An undo can bring back a choice's former name, which is read as its new one."""
        return list(dict.fromkeys(map(self.renamed, own_values.get(self.stored_as, ()))))

    def value_of(self, resource: "Resource") -> OwnValue:
        """A list if it holds several, and otherwise a text. Either is empty if the resource has no value."""
        items = self.items_in(resource.own_values)
        return items if self.holds_several else "; ".join(items)

    def renamed(self, value: str) -> str:
        return str(self.former_choices.get(value, value))

    def spelt(self, value: str) -> str:
        """The choice that it names, in any letter case or by a former name, or else the value as it is."""
        names = (name for name in (*self.choices, *self.former_choices) if name.casefold() == value.casefold())
        return self.renamed(next(names, value))

    def cleaned(self, value: object, held: Collection[str] = ()) -> list[str]:
        """A text, a list of texts or None, as it is stored. What a resource has `held` stays allowed.

        Raises ValidationError.
        """
        given: Sequence[Any] = [] if value is None else value if isinstance(value, list | tuple) else [value]
        if not all(isinstance(item, str) and "\0" not in item for item in given):
            raise ValidationError(f"{self.name} takes only plain text.")
        if self.kind == self.Kind.TAGS:  # other programs put bars between tags
            given = [tag for text in given for tag in text.split("|")]
        items = [item for text in given if (item := " ".join(text.split()))]
        most_chars = MAX_CHOICE_CHARS if self.kind == self.Kind.TAGS else MAX_VALUE_CHARS
        if any(len(item) > most_chars for item in items):
            raise ValidationError(f"A value of {self.name} may have at most {most_chars:,} characters.")
        items = list(map(self.spelt, items))
        if self.has_choices and (unknown := [item for item in items if item not in (*self.choices, *held)]):
            listed = ", ".join(self.choices[:20]) + ("…" if len(self.choices) > 20 else "")
            raise ValidationError(f"{self.name} has no choice “{unknown[0][:60]}”. Its choices are: {listed}.")
        distinct: dict[str, str] = {}
        for item in items:
            distinct.setdefault(item.casefold(), item)
        if len(distinct) > (most := MAX_CHOICES if self.holds_several else 1):
            raise ValidationError(f"{self.name} takes at most {most} value{'s' if most > 1 else ''}.")
        return list(distinct.values())
