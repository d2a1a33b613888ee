"""The jobs that import a file of resources, and that preview an update from one."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from io import BytesIO

from catalog.exchange.files import read_records
from catalog.exchange.importing import ImportReport, import_records
from catalog.exchange.rows import BadFile, BadRow, Row
from catalog.exchange.updating import plan_update
from crawler import jobs
from crawler.models import Job

MAX_PREVIEW_MEGABYTES = 10  # it is stored with its job, in one row


def load_resources(job: Job, status: str) -> jobs.Result:
    with _reading(job) as (rows, progress):
        report = import_records(jobs.topic_of(job), rows, status, job.user, progress)
    return {"summary": f"Resources: {report}", "problems": report.problems()}


def preview_update(job: Job, status: str, name: str) -> jobs.Result:
    with _reading(job) as (rows, progress):
        plan = plan_update(jobs.topic_of(job), rows, status, progress)
    result = {"summary": f"Resources: {plan.summary}", "plan": plan.as_json(), "file": name}
    if len(json.dumps(result)) > MAX_PREVIEW_MEGABYTES * 10**6:
        raise jobs.JobFailed(f"Its changes are more than the {MAX_PREVIEW_MEGABYTES} MB of a preview. Split the file.")
    return result


@contextmanager
def _reading(job: Job) -> Iterator[tuple[Iterator[Row | BadRow], Callable[[ImportReport], None]]]:
    upload = next(jobs.files_of(job))
    jobs.report(job, 0, None, f"Reading {upload.name}")

    def progress(report: ImportReport) -> None:
        jobs.report(job, report.rows, None, f"{report.rows:,} rows read")

    try:
        yield read_records(BytesIO(upload.content), upload.name, list(jobs.topic_of(job).own_fields.all())), progress
    except BadFile as error:
        raise jobs.JobFailed(f"{upload.name}: {error}") from None
