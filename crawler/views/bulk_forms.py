"""The form that asks for the value which many resources are to get."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.text import Truncator

from catalog.admin.form_fields import LineField, box_for_own, category_choices
from catalog.models import Resource, Topic
from catalog.moderation.bulk_edits import BulkEdit, EditMode
from catalog.moderation.edits import CATEGORY_FIELDS

MAX_DESCRIBED_CHARS = 120
_BUILT_IN = {
    "primary_category": "category",
    "secondary_category": "secondary category",
    "type": "type",
    "publisher": "publisher",
}
_MODES = {
    EditMode.ADD: "Add these to what each has",
    EditMode.REMOVE: "Take these away",
    EditMode.SET: "Replace what each has with these",
}


def settable_fields(topic: Topic) -> dict[str, str]:
    """What each is called within a sentence, by its name among edits."""
    return _BUILT_IN | {own.key: own.name for own in topic.own_fields.all()}


class BulkEditForm(forms.Form):
    def __init__(self, data: Any, topic: Topic, name: str) -> None:
        super().__init__(data)
        self.name, self.noun = name, settable_fields(topic)[name]
        self._own = next((own for own in topic.own_fields.all() if own.key == name), None)
        self.fields["value"] = box = box_for_own(self._own) if self._own else _box_for(topic, name)
        box.widget.attrs["autofocus"] = not isinstance(box, forms.MultipleChoiceField)
        if self._own and self._own.holds_several:
            box.help_text = "" if self._own.has_choices else "Put semicolons between them."
            self.fields["mode"] = forms.ChoiceField(
                label="What to do", choices=list(_MODES.items()), initial=EditMode.ADD, widget=forms.RadioSelect
            )
        elif not isinstance(box, forms.ChoiceField):
            box.help_text = "Leave it empty to clear the field."

    def clean_value(self) -> Any:
        value = self.cleaned_data["value"]
        return self._own.cleaned(value) if self._own else value

    def clean(self) -> None:
        if self.cleaned_data.get("mode", EditMode.SET) != EditMode.SET and self.cleaned_data.get("value") == []:
            raise ValidationError({"value": "Give at least one."})

    def edit(self) -> BulkEdit:
        value = self.cleaned_data["value"]
        stored = value.pk if value and self.name in CATEGORY_FIELDS else value
        return BulkEdit(self.name, stored, self.cleaned_data.get("mode", EditMode.SET))

    def description(self) -> str:
        value, mode = self.cleaned_data["value"], self.edit().mode
        shown = Truncator("; ".join(value) if isinstance(value, list) else value).chars(MAX_DESCRIBED_CHARS)
        if not value:
            return f"Clear {self.noun}"
        wording = {"add": "Add “{}” to {}", "remove": "Take “{}” from {}"}.get(mode, "Set {1} to “{0}”")
        return wording.format(shown, self.noun)


def _box_for(topic: Topic, name: str) -> forms.Field:
    label = _BUILT_IN[name].capitalize()
    if name in CATEGORY_FIELDS:
        box = forms.ModelChoiceField(topic.categories.all(), label=label, required=False)
        box.choices = [("", "None"), *category_choices(topic)]
        return box
    if name == "type":
        types = Resource._meta.get_field("type").choices or ()
        return forms.ChoiceField(label=label, required=False, choices=[("", "None"), *types])
    return LineField(rows=1, label=label)
