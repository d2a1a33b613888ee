"""The forms in which people edit a resource. They save nothing: catalog.moderation.decisions applies their edits."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.text import capfirst

from canon.urls import BadUrl, typed_address
from catalog.admin.history import summary_of
from catalog.exchange.cells import joined, split
from catalog.fields import PLAIN_FIELDS, ResourceField, ValueKind
from catalog.models import Resource
from catalog.moderation.addresses import check_free
from catalog.moderation.edits import (
    CATEGORY_FIELDS,
    EDITABLE_FIELDS,
    MAX_LINE_CHARS,
    MAX_LIST_ITEMS,
    MAX_SYNOPSIS_CHARS,
    PLACE_FIELDS,
    Edits,
    edited_columns,
)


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
            return typed_address(super().clean(value))
        except BadUrl as error:
            raise ValidationError(str(error)) from None


def _box_for(field: ResourceField) -> forms.Field | None:
    """None where Django's own will do: for a date, a choice or a short line."""
    label = capfirst(field.column.verbose_name)
    if field.kind is ValueKind.NAMES:
        return NamesField(label=label)
    if field.kind is ValueKind.LONG_TEXT:
        return ProseField(rows=6, label=label)
    if field.kind is ValueKind.LINE and not field.column.max_length:
        return LineField(rows=2 if field.name == "title" else 1, label=label)
    return None


class ReviewForm(forms.ModelForm[Resource]):
    """Only what the person changed counts as an edit, whatever the crawler filled in while the form was open."""

    version = forms.IntegerField(widget=forms.HiddenInput)

    class Meta:
        model = Resource
        fields = ["version", "title", "authors", "published", "type", "publisher", "synopsis"]
        fields += [*CATEGORY_FIELDS, *PLACE_FIELDS]
        labels = {"published": "Date"}
        widgets = {"published": forms.TextInput({"placeholder": "YYYY-MM-DD"})}

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        for plain in PLAIN_FIELDS:
            if plain.name in self.fields and (box := _box_for(plain)):
                self.fields[plain.name] = box
        for name, field in self.fields.items():
            field.show_hidden_initial = name in EDITABLE_FIELDS
            if isinstance(field, forms.ModelChoiceField):
                field.queryset = self.instance.topic.categories.all()
                field.empty_label = "None"

    def edits(self, approving: bool = False) -> Edits:
        """An approval is of the categories that the person saw, even if a model has refiled the resource since."""
        names = {*self.changed_data, *(CATEGORY_FIELDS if approving else ())}
        if names & set(CATEGORY_FIELDS):
            names |= {name for name in CATEGORY_FIELDS if name in self.data}
        sent = (name for name in names.intersection(EDITABLE_FIELDS) if name in self.data)
        return {name: self.cleaned_data[name] for name in sent if name in self.cleaned_data}

    def clean(self) -> dict[str, Any]:
        """Call this in a transaction: the resource stays locked, so that the decision that follows cannot fail."""
        current = Resource.objects.select_for_update().get(pk=self.instance.pk)
        if self.cleaned_data.get("version", current.version) != current.version:
            self.data = self.data.copy()  # type: ignore[attr-defined]
            self.data["version"] = current.version
            latest = current.decisions.order_by("pk").last()
            news = f" ({summary_of(latest)})" if latest else ""
            raise ValidationError(
                f"Someone else changed this while you had it open{news}. Nothing of yours has been saved. "
                "Send it again to add your changes to theirs."
            )
        if url := edited_columns(current, self.edits()).get("url"):
            check_free(current, url)
        return self.cleaned_data


class ResourceForm(ReviewForm):
    url = AddressField(label="Main address", help_text="The one that it replaces stays among its addresses.")


class NewResourceForm(forms.ModelForm[Resource]):
    url = AddressField(label="Address", help_text="The crawler reads it, and fills in what you leave empty.")
    title = LineField(rows=2)
    synopsis = ProseField(rows=6)

    class Meta:
        model = Resource
        fields = ["topic", "url", "title", "synopsis"]

    def clean(self) -> dict[str, Any]:
        if {"topic", "url"} <= set(self.cleaned_data):
            check_free(Resource(topic=self.cleaned_data["topic"]), self.cleaned_data["url"])
        return self.cleaned_data
