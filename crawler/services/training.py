"""The jobs that train a topic's models."""

from functools import partial

from crawler import jobs
from crawler.models import Job


def retrain(job: Job) -> jobs.Result:
    from crawler.learning.refresh import retrain_now

    return {"summary": retrain_now(jobs.topic_of(job), partial(jobs.report, job, 0, None))}


def learn_from_folder(job: Job, paths: list[str]) -> jobs.Result:
    """With no paths, the job's one file is a zip file."""
    from crawler.learning.examples import add_examples
    from crawler.learning.folders import in_upload, in_zip
    from crawler.reading.document import Unreadable

    uploads = list(jobs.files_of(job))
    try:
        readers = {path: partial(bytes, upload.content) for path, upload in zip(paths, uploads, strict=False)}
        files = in_upload(readers) if paths else in_zip(uploads[0].content)
    except Unreadable as error:
        raise jobs.JobFailed(f"{'The folder' if paths else uploads[0].name}: {error}") from None
    stored = add_examples(jobs.topic_of(job), files, partial(jobs.report, job, 0, None))
    if not stored.added + stored.known:
        raise jobs.JobFailed(f"None of the files could be read. {stored.problems[0]}")
    return {"summary": f"{stored} {retrain(job)['summary']}", "problems": stored.problems}
