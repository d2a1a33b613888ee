"""Turns the sentence model on and off, for the whole installation."""

import logging

from django.conf import settings

from catalog.models import Topic
from catalog.models.embedding import ChosenModel
from catalog.search.semantic.model import USUAL_MODEL, ModelUnavailable, download_model, load_model
from crawler import jobs
from crawler.control.described import goes_by_description
from crawler.models import Job

MEGABYTE = 1_000_000

log = logging.getLogger(__name__)


def turn_on(job: Job) -> jobs.Result:
    """The job that downloads it first."""

    def show(done: int, total: int) -> None:
        jobs.report(job, done, total, f"Downloading: {done / MEGABYTE:.0f} of {total / MEGABYTE:.0f} MB")

    jobs.report(job, 0, None, "Asking huggingface.co for the model")
    try:
        download_model(USUAL_MODEL, show)
        load_model(name=USUAL_MODEL)
    except ModelUnavailable as error:
        log.warning("%s", error)
        raise jobs.JobFailed(
            "The model could not be downloaded and opened, so pages are still judged by their words. Try again later, "
            "or ask whoever runs the server whether it can reach huggingface.co and has disk space. Its log has more."
        ) from None
    ChosenModel.objects.update_or_create(pk=1, defaults={"name": USUAL_MODEL})
    _judge_again()
    return {"summary": "The sentence model is on. Finds that are waiting will be judged again in the next few minutes."}


def turn_off() -> None:
    """Its files and vectors are kept. Raises ValueError, with a sentence for the curator."""
    if settings.KB_SEMANTIC_MODEL:
        raise ValueError("Whoever runs the server chose the sentence model, so only they can turn it off.")
    for topic in Topic.objects.filter(crawl__running=True):
        if goes_by_description(topic):
            raise ValueError(
                f"“{topic.name}” is being crawled by meaning alone. First pause it, or add a core keyword."
            )
    ChosenModel.objects.all().delete()
    _judge_again()


def _judge_again() -> None:
    for topic in Topic.objects.all():
        topic.revise()
