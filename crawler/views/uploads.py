"""Form fields for files, which state their limits and refuse what passes them."""

from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile

MEGABYTE = 10**6
MAX_FILES = 250  # DATA_UPLOAD_MAX_NUMBER_FILES is higher, so that a few too many get this module's message
MAX_TOTAL_MEGABYTES = 500


class UploadField(forms.FileField):
    def __init__(self, *, megabytes: int, help_text: str = "", **options: Any) -> None:
        self.megabytes = megabytes
        super().__init__(help_text=f"{help_text} {self.limits()}".strip(), **options)

    def limits(self) -> str:
        return f"At most {self.megabytes} MB."

    def widget_attrs(self, widget: forms.Widget) -> dict[str, Any]:
        return {"data-max-bytes": self.megabytes * MEGABYTE, "data-max-total": MAX_TOTAL_MEGABYTES * MEGABYTE}

    def validate(self, value: "UploadedFile[Any] | None") -> None:
        super().validate(value)
        if value and (value.size or 0) > self.megabytes * MEGABYTE:
            raise forms.ValidationError(f"“{value.name}” is larger than the limit of {self.megabytes} MB.")


class ManyFilesInput(forms.FileInput):
    allow_multiple_selected = True


class UploadsField(UploadField):
    """Cleans to a list. An empty file is left for the job to list, so that it does not cost the others."""

    widget = ManyFilesInput

    def __init__(self, **options: Any) -> None:
        super().__init__(allow_empty_file=True, required=False, **options)

    def limits(self) -> str:
        return f"At most {MAX_FILES} files of {self.megabytes} MB each, and {MAX_TOTAL_MEGABYTES} MB in all."

    def clean(self, data: Any, initial: Any = None) -> list["UploadedFile[Any]"]:
        files = list(data or [])
        if len(files) > MAX_FILES or sum(file.size for file in files) > MAX_TOTAL_MEGABYTES * MEGABYTE:
            raise forms.ValidationError(f"That is too much at once. {self.limits()}")
        clean_one = super().clean
        return [clean_one(file) for file in files]
