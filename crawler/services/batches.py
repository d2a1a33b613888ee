"""Changes to many resources, and undoing them: at once if they are few, and otherwise as a job."""

from collections.abc import Callable
from typing import Any

from django.contrib.auth.models import User

from catalog.admin.verdicts import VERDICTS, after_undoing
from catalog.exchange.updating import UpdatePlan, apply_update
from catalog.models import Decision, Resource
from catalog.moderation import batches
from catalog.moderation.batches import BatchOutcome, Progress
from catalog.moderation.bulk_edits import BulkEdit
from catalog.moderation.decisions import Conflict
from catalog.moderation.names import respelling
from catalog.moderation.selection import ListState
from catalog.moderation.undo_batch import undo_batch
from crawler import jobs
from crawler.models import Job

MAX_WITHOUT_A_JOB = 300  # resources, which take a second or two

Work = Callable[..., jobs.Result]  # work(batch, user, progress, **arguments)


def give_verdict(
    batch: Decision, user: User, progress: Progress, ids: list[int], listed: str, name: str
) -> jobs.Result:
    verdict = VERDICTS[name]

    def change(resource: Resource) -> Decision:
        return verdict.give(resource, user, {})

    return _result(
        batch, batches.carry_out(batch, ids, ListState.parse(listed).guarding(change), progress), verdict.done
    )


def set_field(batch: Decision, user: User, progress: Progress, ids: list[int], listed: str, **edit: Any) -> jobs.Result:
    try:
        change = BulkEdit(**edit).as_change(batch.topic, user)
    except Conflict as conflict:
        return _result(batch, BatchOutcome()) | {"problems": [str(conflict)]}
    return _result(batch, batches.carry_out(batch, ids, ListState.parse(listed).guarding(change), progress))


def merge_names(batch: Decision, user: User, progress: Progress, ids: list[int]) -> jobs.Result:
    return _result(batch, batches.carry_out(batch, ids, respelling(batch), progress))


def update_from_file(batch: Decision, user: User, progress: Progress, preview_id: int) -> jobs.Result:
    if not (preview := Job.objects.filter(pk=preview_id).first()):
        raise jobs.JobFailed("The preview is no longer kept. Import the file again.")
    return _result(batch, apply_update(UpdatePlan.from_json(preview.result["plan"]), batch, progress))


def undo(batch: Decision, user: User, progress: Progress) -> jobs.Result:
    outcome = undo_batch(batch, user, progress, after_undoing)
    return {"summary": f"Undone. {outcome.summary('Put back')}", "problems": outcome.problems()}


WORKS: dict[str, Work] = {
    work.__name__: work for work in (give_verdict, set_field, merge_names, update_from_file, undo)
}


def run_batch(job: Job, work: str, batch_id: int, arguments: dict[str, Any]) -> jobs.Result:
    batch = jobs.topic_of(job).decisions.filter(pk=batch_id).first()
    if batch is None or job.user is None:
        raise jobs.JobFailed("There is nothing left to do, or the account that began it has been deleted.")

    def progress(done: int, total: int) -> None:
        jobs.report(job, done, total, f"{done:,} of {total:,} resources")

    return WORKS[work](batch, job.user, progress, **arguments)


def _result(batch: Decision, outcome: BatchOutcome, done_as: str = "Changed") -> jobs.Result:
    is_kept = not batches.drop_if_empty(batch)
    return {"summary": outcome.summary(done_as), "problems": outcome.problems(), "batch": is_kept and batch.pk}
