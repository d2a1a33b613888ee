"""A list that is pasted or uploaded, on its way to the job that loads it."""

from collections.abc import Callable
from io import BytesIO
from typing import IO, Any

from django import forms
from django.core.files import File
from django.core.files.base import ContentFile

from catalog.exchange.lists import MAX_LIST_MEGABYTES
from catalog.exchange.rows import BadFile
from crawler import jobs
from crawler.models import Job
from crawler.services.list_import import Loaded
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


def load_lists(job: Job, load: Callable[[IO[bytes]], Loaded]) -> tuple[jobs.Result, list[Loaded]]:
    """Load each of the job's files. One that cannot be used costs only itself."""
    outcomes, problems = [], []
    for upload in jobs.files_of(job):
        jobs.report(job, 0, None, "Loading the list")
        file = BytesIO(upload.content)
        file.name = upload.name
        try:
            outcomes.append(loaded := load(file))
        except BadFile as error:
            problems.append(f"{upload.name}: {error}")
        else:
            source = f"{upload.name}: " if jobs.count_files(job) > 1 else ""
            problems += [source + sentence for sentence in loaded.problems + loaded.remarks]
    if not outcomes:
        raise jobs.JobFailed(" ".join(problems))
    return {"summary": " ".join(each.summary for each in outcomes), "problems": problems}, outcomes
