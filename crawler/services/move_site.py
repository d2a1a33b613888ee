"""The job that follows a site to its new address."""

from crawler import jobs
from crawler.models import Job
from crawler.upkeep.site_moves import Move, carry_out


def move_site(job: Job, old: str, new: str) -> jobs.Result:
    moved = carry_out(jobs.topic_of(job), Move(old, new), job.user, lambda done, total: jobs.report(job, done, total))
    return {"summary": moved.summary, "problems": moved.problems}
