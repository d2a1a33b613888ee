"""A list that is pasted or uploaded, on its way to the job that loads it."""

from typing import Any

from django import forms
from django.core.files import File
from django.core.files.base import ContentFile

from catalog.exchange.lists import MAX_LIST_MEGABYTES
from crawler.views.uploads import UploadField

MAX_PASTED_CHARS = 500_000
PASTED = "What you pasted"


class PasteField(forms.CharField):
    """Its limit is not told to the browser, which would cut a long paste short without a word."""

    def __init__(
        self, label: str, placeholder: str = "", rows: int = 6, required: bool = False, help_text: str = ""
    ) -> None:
        widget = forms.Textarea({"rows": rows, "placeholder": placeholder})
        super().__init__(label=label, widget=widget, required=required, strip=False, help_text=help_text)

    def validate(self, value: str) -> None:
        super().validate(value.strip())
        if len(value) > MAX_PASTED_CHARS:
            raise forms.ValidationError(f"That is more than {MAX_PASTED_CHARS:,} characters. Save it as a file.")


class LinesField(PasteField):
    """Cleans to a list of its lines, each once."""

    def clean(self, value: Any) -> list[str]:
        return list(dict.fromkeys(filter(None, (" ".join(line.split()) for line in super().clean(value).splitlines()))))

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value


class ListForm(forms.Form):
    """A subclass adds the PasteField `text`."""

    file = UploadField(
        label="Or upload a list", megabytes=MAX_LIST_MEGABYTES, required=False, help_text="Text, CSV or Excel."
    )
    field_order = ["text", "file"]
    when_empty = "Paste a list, or choose a file."

    def clean(self) -> None:
        if not self.errors and not self.lists():
            raise forms.ValidationError(self.when_empty)

    def lists(self) -> list["File[Any]"]:
        text, file = self.cleaned_data["text"], self.cleaned_data["file"]
        return [*([ContentFile(text.encode(), PASTED)] if text.strip() else []), *([file] if file else [])]
