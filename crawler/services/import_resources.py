"""The job that imports a file of resources."""

from io import BytesIO

from catalog.exchange.files import read_records
from catalog.exchange.importing import ImportReport, import_records
from catalog.exchange.rows import BadFile
from crawler import jobs
from crawler.models import Job


def load_resources(job: Job, status: str) -> jobs.Result:
    upload = next(jobs.files_of(job))
    jobs.report(job, 0, None, f"Reading {upload.name}")

    def progress(report: ImportReport) -> None:
        jobs.report(job, report.rows, None, f"{report.rows:,} rows read")

    try:
        rows = read_records(BytesIO(upload.content), upload.name, list(jobs.topic_of(job).own_fields.all()))
        report = import_records(jobs.topic_of(job), rows, status, job.user, progress)
    except BadFile as error:
        raise jobs.JobFailed(f"{upload.name}: {error}") from None
    return {"summary": f"Resources: {report}", "problems": report.problems()}
