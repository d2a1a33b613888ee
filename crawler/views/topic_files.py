"""A topic's file, uploaded and downloaded."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.utils.http import content_disposition_header

from catalog.models import Topic
from crawler import jobs
from crawler.models import Job
from crawler.topic_file import TopicFileError, export_topic, import_topic_text, sizes_of
from crawler.topic_file.importing import MAX_FILE_BYTES
from crawler.views.base import address, topic_page
from crawler.views.uploads import MEGABYTE, UploadField


class TopicFileForm(forms.Form):
    file = UploadField(label="Topic file", megabytes=MAX_FILE_BYTES // MEGABYTE, help_text="It ends in .toml.")


@topic_page()
def download(request: HttpRequest, topic: Topic) -> HttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, f"{topic.slug}.toml")}
    return HttpResponse(export_topic(topic), content_type="application/toml; charset=utf-8", headers=headers)


def load_topic_file(job: Job, slug: str = "") -> jobs.Result:
    """Update the topic with this slug or, with none, make a new one. A file never overwrites a topic unasked."""

    def check(given: str) -> None:
        if slug and given != slug:
            raise TopicFileError(f"It describes the topic “{given}”, and this is “{slug}”. Load it as a new topic.")
        if not slug and job.attempt == 1 and Topic.objects.filter(slug=given).exists():
            raise TopicFileError(f"The topic “{given}” exists. To update it, upload the file in its settings.")

    file = next(jobs.files_of(job))
    try:
        return loaded(job, *import_topic_text(file.content, check_slug=check))
    except TopicFileError as error:
        raise jobs.JobFailed(f"{file.name} was not loaded. {error}") from None


def loaded(job: Job, topic: Topic, notes: list[str]) -> jobs.Result:
    Job.objects.filter(pk=job.pk, topic=None).update(topic=topic, back=address("curate:home", topic))
    return {"summary": f"“{topic}” is loaded. {sizes_of(topic)}", "problems": notes}
