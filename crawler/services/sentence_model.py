"""The job that downloads the sentence model and turns it on, for the whole installation."""

import logging

from catalog.models import Topic
from catalog.models.embedding import ChosenModel
from catalog.search.semantic.model import USUAL_MODEL, ModelUnavailable, download_model, load_model
from crawler import jobs
from crawler.models import Job

MEGABYTE = 1_000_000

log = logging.getLogger(__name__)


def turn_on(job: Job) -> jobs.Result:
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
    for topic in Topic.objects.all():
        topic.revise()
    return {"summary": "The sentence model is on. Finds that are waiting will be judged again in the next few minutes."}
