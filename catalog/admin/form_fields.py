"""The boxes in which people type a resource's fields."""

from collections.abc import Iterable
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.text import capfirst

from canon.urls import BadUrl, typed_address
from catalog.exchange.cells import joined, split
from catalog.fields import ResourceField, ValueKind
from catalog.models import OwnField, Topic
from catalog.models.topic import in_outline_order
from catalog.moderation.edits import MAX_LINE_CHARS, MAX_LIST_ITEMS, MAX_SYNOPSIS_CHARS


class ProseField(forms.CharField):
    most_chars = MAX_SYNOPSIS_CHARS

    def __init__(self, rows: int, **options: Any) -> None:
        widget = forms.Textarea({"rows": rows, "class": "vLargeTextField"})
        super().__init__(required=False, max_length=self.most_chars, widget=widget, **options)

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n")


class LineField(ProseField):
    """One line, in a box that wraps. Text pasted from a PDF brings line breaks with it."""

    most_chars = MAX_LINE_CHARS

    def to_python(self, value: Any) -> str:
        return " ".join(super().to_python(value).split())


class NamesField(forms.Field):
    def __init__(self, **options: Any) -> None:
        widget = forms.Textarea({"rows": 1, "class": "vLargeTextField"})
        super().__init__(required=False, widget=widget, help_text="With semicolons or line breaks between.", **options)

    def prepare_value(self, value: Any) -> Any:
        return joined(value) if isinstance(value, list) else value

    def to_python(self, value: Any) -> list[str]:
        names = list(filter(None, (" ".join(name.split()) for name in split((value or "").replace("\r", "\n")))))
        if len(names) > MAX_LIST_ITEMS or any(len(name) > MAX_LINE_CHARS or "\0" in name for name in names):
            raise ValidationError(
                f"Give at most {MAX_LIST_ITEMS:,} names of up to {MAX_LINE_CHARS:,} characters, in plain text."
            )
        return names


class AddressField(forms.CharField):
    widget = forms.TextInput({"class": "vLargeTextField", "inputmode": "url"})

    def clean(self, value: Any) -> str:
        try:
            return typed_address(typed) if (typed := super().clean(value)) else ""
        except BadUrl as error:
            raise ValidationError(str(error)) from None


def category_choices(topic: Topic) -> list[tuple[int, str]]:
    return [(category.pk, category.full_name) for category in in_outline_order(topic.categories.all())]


def box_for(plain: ResourceField) -> forms.Field | None:
    """None where Django's own will do: for a date, a choice or a short line."""
    label = capfirst(plain.column.verbose_name)
    if plain.kind is ValueKind.NAMES:
        return NamesField(label=label)
    if plain.kind is ValueKind.SUCCESSOR:
        return AddressField(label=label, required=False, help_text="The address of the resource that replaces it.")
    if plain.kind is ValueKind.LONG_TEXT:
        return ProseField(rows=6 if plain.name == "synopsis" else 2, label=label)
    if plain.kind is ValueKind.LINE and not plain.column.max_length:
        return LineField(rows=2 if plain.name == "title" else 1, label=label)
    return None


def label_for_own(own: OwnField) -> str:
    return own.name if own.is_public else f"{own.name} (private)"


def box_for_own(own: OwnField, held: Iterable[str] = ()) -> forms.Field:
    """What a resource has `held` is offered too, even if it is no longer a choice."""
    label = label_for_own(own)
    choices = [(choice, choice) for choice in dict.fromkeys([*own.choices, *held])]
    if own.kind == OwnField.Kind.CHOICE:
        return forms.ChoiceField(label=label, required=False, choices=[("", "None"), *choices])
    if own.kind == OwnField.Kind.CHOICES:
        return forms.MultipleChoiceField(
            label=label, required=False, choices=choices, widget=forms.CheckboxSelectMultiple
        )
    if own.kind == OwnField.Kind.TEXT:
        return LineField(rows=1, label=label)
    tags = NamesField(label=label)
    tags.widget.attrs["placeholder"] = "one; another"  # a card has no room for the help text
    return tags
