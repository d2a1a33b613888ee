"""The forms that add and change one of a topic's own fields."""

from typing import Any, NamedTuple

from django import forms
from django.core.exceptions import ValidationError
from django.forms import BoundField

from canon.urls import text_key
from catalog.models import OwnField
from catalog.models.own_field import MAX_CHOICE_CHARS, MAX_CHOICES
from catalog.moderation.own_fields import FieldUsage, check_name, distinct_choices, respellings


class ChoiceRow(NamedTuple):
    value: str
    resources: int
    name: BoundField
    remove: BoundField


class OwnFieldForm(forms.ModelForm[OwnField]):
    """Once it is valid, its instance has the new definition, and `replacements` says what becomes of old values."""

    new_choices = forms.CharField(
        label="Choices",
        required=False,
        widget=forms.Textarea({"rows": 3}),
        help_text="One on each line. Only the two kinds of choice need them.",
    )

    class Meta:
        model = OwnField
        fields = ("name", "kind", "new_choices", "is_public", "is_facet")
        labels = {"is_public": "Show it to visitors", "is_facet": "Offer it as a facet"}
        help_texts = {
            "is_public": "Otherwise it is private: only moderators and curators see it.",
            "is_facet": "Visitors can then narrow a search by it. A private field is never offered.",
        }

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        own = self.instance
        self.usage = FieldUsage.of(own)
        self.replacements: dict[str, str] = {}
        self.losses: list[str] = []  # what the curator has yet to agree to
        counts = self.usage.by_value()
        used = [] if own.kind == OwnField.Kind.TEXT else [value for value, _ in counts.most_common(MAX_CHOICES)]
        values = dict.fromkeys([*(own.choices if own.has_choices else ()), *sorted(used, key=str.casefold)])
        self.rows = [self._row(value, counts[value]) for value in values]
        if own.has_choices:
            self.fields["new_choices"].label, self.fields["new_choices"].help_text = "Add choices", "One on each line."

    @property
    def consent(self) -> str:
        """Agreeing to these losses is not agreeing to others."""
        return str(text_key("\n".join(self.losses)))

    @property
    def changes_values(self) -> bool:
        is_narrowed = "kind" in self.changed_data and self.instance.kind == OwnField.Kind.CHOICE
        return bool((self.usage.resources and is_narrowed) or self.replacements.keys() & self.usage.by_value())

    def clean_name(self) -> str:
        name = " ".join(self.cleaned_data["name"].split())
        check_name(self.instance, name)
        return name

    def clean(self) -> dict[str, Any]:
        if self.errors:
            return self.cleaned_data
        kind = self.cleaned_data["kind"]
        names = {row.value: self._new_name(row) for row in self._rows_in_order()}
        replacements = {old: new for old, new in names.items() if old != new}
        added = [line for text in self.cleaned_data["new_choices"].splitlines() if (line := " ".join(text.split()))]
        if reused := [name for name in (*replacements.values(), *added) if name in replacements]:
            raise ValidationError(f"“{reused[0]}” is renamed or removed here. Save that before you use its name again.")
        used = self.usage.values_after(replacements)
        choices = []
        if kind in (OwnField.Kind.CHOICE, OwnField.Kind.CHOICES):
            if not (choices := distinct_choices([*filter(None, names.values()), *added, *used])):
                raise ValidationError({"new_choices": "Give at least one choice."})
            respelt = respellings([*used, *replacements.values()], choices)
            replacements = respelt | {old: respelt.get(new, new) for old, new in replacements.items()}
        elif added:
            raise ValidationError({"new_choices": "This kind has no choices. Change the kind, or empty this box."})
        self.losses = self.usage.losses(kind, replacements)
        if self.losses and self.data.get("consent") != self.consent:
            raise ValidationError("Nothing is saved yet, since resources would lose values.")
        self.instance.choices = choices
        self.replacements = {old: new for old, new in replacements.items() if old != new}
        return self.cleaned_data

    def _row(self, value: str, resources: int) -> ChoiceRow:
        """Its boxes are named after the value, so that they stay with it if someone else changes the list meanwhile."""
        name, remove = f"name{text_key(value)}", f"remove{text_key(value)}"
        self.fields[name] = forms.CharField(
            required=False,
            initial=value,
            max_length=max(MAX_CHOICE_CHARS, len(value)),
            widget=forms.TextInput({"aria-label": f"Name of {value}", "required": True}),
        )
        self.fields[remove] = forms.BooleanField(
            required=False, widget=forms.CheckboxInput({"aria-label": f"Remove {value}"})
        )
        return ChoiceRow(value, resources, self[name], self[remove])

    def _new_name(self, row: ChoiceRow) -> str:
        if self.cleaned_data[row.remove.name]:
            return ""
        return " ".join(self.cleaned_data[row.name.name].split()) or row.value

    def _rows_in_order(self) -> list[ChoiceRow]:
        rows = list(self.rows)
        for at, row in enumerate(self.rows):
            if at and self.data.get("up") == row.name.name:
                rows.insert(at - 1, rows.pop(at))
        return rows
