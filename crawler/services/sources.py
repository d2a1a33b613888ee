"""The job that checks a source at once."""

import time

from crawler import jobs
from crawler.control.described import NO_MODEL, cannot_judge
from crawler.models import Job

MAX_SECONDS = 60  # a longer harvest goes on while the crawl runs


def check(job: Job, source_id: int) -> jobs.Result:
    from crawler.discovery.sources.checks import check_source
    from crawler.discovery.sources.finds import settle_entries

    topic, deadline = jobs.topic_of(job), time.monotonic() + MAX_SECONDS
    rows = topic.sources.filter(pk=source_id)
    if not (source := rows.first()):
        raise jobs.JobFailed("The source has been removed.")
    if cannot_judge(topic):
        raise jobs.JobFailed(NO_MODEL)
    if source.lease and source.due_at > time.time():
        return {"summary": f"{source} is being checked already."}

    def may_go_on() -> bool:
        jobs.report(job, 0, None, f"Records read: {source.listed:,}")
        return time.monotonic() < deadline

    jobs.report(job, 0, None, f"Reading {source}")
    check_source(source, may_go_on)
    settle_entries(topic)
    checked = rows.first() or source
    if checked.trouble:
        return {"problems": [f"{checked}: {checked.trouble}"]}
    rest = " The crawl fetches them when it runs." if checked.new else ""
    return {"summary": f"It is watched as a {checked.kind}. Listed: {checked.listed:,}. New: {checked.new:,}.{rest}"}
