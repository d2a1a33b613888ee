"""The jobs that load a topic file, uploaded or shipped."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from django.conf import settings
from django.urls import reverse

from canon.data_files import read_table
from catalog.models import Topic
from crawler import jobs
from crawler.models import Job
from crawler.topic_file import TopicFileError, import_topic, import_topic_text, sizes_of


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
    Job.objects.filter(pk=job.pk, topic=None).update(topic=topic, back=reverse("curate:home", args=[topic.slug]))
    return {"summary": f"“{topic}” is loaded. {sizes_of(topic)}", "problems": notes}


@dataclass(frozen=True, slots=True)
class ShippedTopic:
    slug: str
    name: str
    description: str
    path: Path


def load_shipped(job: Job, slug: str) -> jobs.Result:
    return loaded(job, *import_topic(shipped_topics()[slug].path))


@cache
def shipped_topics() -> dict[str, ShippedTopic]:
    files = {path: read_table(path) for path in sorted(settings.SHIPPED_TOPICS.glob("*.toml"))}
    return {
        top["slug"]: ShippedTopic(top["slug"], top["name"], top["description"], path) for path, top in files.items()
    }
