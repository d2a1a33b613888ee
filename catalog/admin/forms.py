"""The forms in which people edit a resource. They save nothing: catalog.moderation.decisions applies their edits."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.text import Truncator

from catalog.admin.camera_field import CameraEditsField
from catalog.admin.form_fields import (
    AddressField,
    LineField,
    NamesField,
    ProseField,
    box_for,
    box_for_own,
    category_choices,
)
from catalog.admin.history import news_of
from catalog.admin.verdicts import APPROVE, MERGE, SKIP
from catalog.camera_edits import in_words
from catalog.exchange.cells import joined
from catalog.fields import PLAIN_FIELDS
from catalog.models import Resource
from catalog.moderation.addresses import check_free
from catalog.moderation.edits import (
    CATEGORY_FIELDS,
    EDITABLE_FIELDS,
    Edits,
    edited_columns,
    field,
)
from catalog.moderation.snapshots import ResourceSnapshot

MAX_QUOTED_CHARS = 200
SEND_AGAIN = "Nothing of yours is saved yet. This is how it is now, with your changes. Check it, and send it again."


class ReviewForm(forms.ModelForm[Resource]):
    """Only what the person changed counts as an edit. The form also carries the resource as it was shown."""

    version = forms.IntegerField(widget=forms.HiddenInput)
    shown = forms.CharField(widget=forms.HiddenInput, required=False)
    corporate_authors = NamesField(label="Authors that are organisations")
    part_of_title = LineField(rows=1, label="Part of")
    part_of_url = AddressField(label="Address of that work", required=False, help_text="Empty it to detach this part.")
    camera_edits = CameraEditsField()

    class Meta:
        model = Resource
        fields = ["version", *(name for name in EDITABLE_FIELDS if name != "url")]
        labels = {"published": "Date"}
        widgets = {"published": forms.TextInput({"placeholder": "YYYY-MM-DD"})}

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        for plain in PLAIN_FIELDS:
            if plain.name in self.fields and (box := box_for(plain)):
                self.fields[plain.name] = box
        self.own_fields = {own.key: own for own in self.instance.topic.own_fields.all()}
        for key, own in self.own_fields.items():
            self.initial[key] = value = own.value_of(self.instance)
            self.fields[key] = box_for_own(own, filter(None, value if isinstance(value, list) else [value]))
        self._editable = self.fields.keys() & {*EDITABLE_FIELDS, *self.own_fields}
        categories = category_choices(self.instance.topic)
        for name, box in self.fields.items():
            box.show_hidden_initial = name in self._editable
            if isinstance(box, forms.ModelChoiceField):
                box.queryset = self.instance.topic.categories.all()
                box.choices = [("", "None"), *categories]
        self.snapshot = ResourceSnapshot.from_token(self.data.get("shown", ""))
        self.changed_meanwhile: list[str] = []  # the names of the fields that `bring_up_to_date` found changed
        if not self.is_bound:
            self.initial["shown"] = ResourceSnapshot.of(self.instance).token()

    def edited_names(self) -> list[str]:
        return [name for name in self.changed_data if name in self._editable and self._was_sent(name)]

    def edits(self, approving: bool = False) -> Edits:
        """An approval is of the categories that the person saw, even if a model has refiled the resource since."""
        names = {*self.edited_names(), *(CATEGORY_FIELDS if approving else ())}
        if names & set(CATEGORY_FIELDS):
            names |= set(CATEGORY_FIELDS)
        return {name: self.cleaned_data[name] for name in names if self._was_sent(name) and name in self.cleaned_data}

    def shown_parts(self) -> list[ResourceSnapshot]:
        tokens = (self.data[name] for name in self.data if name.startswith("shown-part-"))
        return list(filter(None, map(ResourceSnapshot.from_token, tokens)))

    def unticked_parts(self) -> set[int]:
        return {part.pk for part in self.shown_parts() if not self.data.get(f"part-{part.pk}")}

    def bring_up_to_date(self, current: Resource) -> list[str]:
        """Show the resource as it is now, with the person's changes on top. Returns a warning for each that clashes."""
        self.changed_meanwhile = self._changed_in(current)
        edited = self.edited_names()
        data = dict(self.data.items()) | {"version": current.version, "shown": ResourceSnapshot.of(current).token()}
        for name in self._editable:
            own = self.own_fields.get(name)
            value = own.value_of(current) if own else getattr(current, field(name).attname)
            data[f"initial-{name}"] = self.fields[name].prepare_value(value)
            data[name] = self[name].data if name in edited else data[f"initial-{name}"]
        self.data = data
        return [self._clash(current, name) for name in edited if name in self.changed_meanwhile]

    def clean(self) -> dict[str, Any]:
        """Call this in a transaction: the resource stays locked, so that the decision that follows cannot fail."""
        current = Resource.objects.select_for_update().get(pk=self.instance.pk)
        if self._is_outdated(current):
            news = f"Someone else changed this while you had it open. {news_of(current, self.data.get('version'))}"
            raise ValidationError(" ".join([news, *self.bring_up_to_date(current), SEND_AGAIN]))
        try:
            self._check_edits(current)
        except ValidationError:
            self.bring_up_to_date(current)  # the edits may be at odds with what the crawler has changed
            raise
        return self.cleaned_data

    def _was_sent(self, name: str) -> bool:
        """A browser sends nothing for a set of tick boxes that has been emptied."""
        is_ticked = isinstance(self.fields.get(name), forms.MultipleChoiceField)
        return name in self.data or (is_ticked and f"initial-{name}" in self.data)

    def _clash(self, current: Resource, name: str) -> str:
        own = self.own_fields.get(name)
        theirs = own.value_of(current) if own else getattr(current, name) or ""
        theirs = in_words(current.camera_edits) if name == "camera_edits" else theirs
        quoted = Truncator(joined(theirs) if isinstance(theirs, list) else str(theirs)).chars(MAX_QUOTED_CHARS)
        return f"Your {own or field(name).verbose_name} would replace “{quoted}”."

    def _check_edits(self, current: Resource) -> None:
        edits = self.edits()
        if url := edited_columns(current, edits).get("url"):
            check_free(current, url)
        will_be_public = self.data.get("verdict") == APPROVE or current.status == Resource.Status.APPROVED
        if edits.get("title") == "" and will_be_public:
            raise ValidationError({"title": "Give it a title. Without one, visitors would see only its address."})

    def _is_outdated(self, current: Resource) -> bool:
        if self.data.get("shown"):
            return not (self.snapshot and self.snapshot.is_restorable(current))
        return bool(self.cleaned_data.get("version", current.version) != current.version)

    def _changed_in(self, current: Resource) -> list[str]:
        """The fields in which the resource is no longer as it was shown."""
        record = self.snapshot.record if self.snapshot else {}
        names = [field(column).name for column, value in record.items() if getattr(current, column) != value]
        shown = record.get("own_values", current.own_values)
        return names + [
            key for key, own in self.own_fields.items() if own.items_in(shown) != own.items_in(current.own_values)
        ]


class CardForm(ReviewForm):
    """The review screen's form, which can also skip and merge."""

    def clean(self) -> dict[str, Any]:
        if self.data.get("verdict") == MERGE:
            self.cleaned_data["keeper"] = self._keeper()
        return super().clean()

    def _is_outdated(self, current: Resource) -> bool:
        """A skip decides nothing, so it saves its edits unless they would replace somebody's."""
        if self.data.get("verdict") == SKIP and self.snapshot:
            return bool(self.edits().keys() & self._changed_in(current) & {*current.edited_fields})
        return super()._is_outdated(current)

    def _keeper(self) -> Resource:
        chosen = forms.ModelChoiceField(Resource.objects.filter(topic=self.instance.topic_id, merged_into=None))
        try:
            keeper: Resource = chosen.clean(self.data.get("keeper"))
        except ValidationError:
            raise ValidationError("Nothing was merged: the other resource has been deleted or merged.") from None
        version_seen = self.data.get(f"version-{keeper.pk}", keeper.version)
        if str(version_seen) != str(keeper.version) or keeper.rejection == Resource.Rejection.DUPLICATE:
            raise ValidationError(f"Nothing was merged: the other resource has changed. {news_of(keeper, None)}")
        return keeper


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
