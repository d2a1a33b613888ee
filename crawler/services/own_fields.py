"""The jobs that bring resources into line with a changed or removed field."""

from collections.abc import Callable

from catalog.models import OwnField
from catalog.moderation.own_fields import remove_field, rewrite
from crawler import jobs
from crawler.models import Job


def update_values(job: Job, field_id: int, replacements: dict[str, str]) -> jobs.Result:
    if not (own := jobs.topic_of(job).own_fields.filter(pk=field_id).first()):
        return {"summary": "The field is gone."}
    return {"summary": f"“{own}” is saved. Resources changed: {rewrite(own, replacements, _progress(job, own)):,}."}


def remove(job: Job, field_id: int) -> jobs.Result:
    if not (own := jobs.topic_of(job).own_fields.filter(pk=field_id).first()):
        return {"summary": "The field is gone."}
    return {"summary": f"“{own}” is removed. Resources that had a value: {remove_field(own, _progress(job, own)):,}."}


def _progress(job: Job, own: OwnField) -> Callable[[int], None]:
    total = own.holders().count()
    return lambda done: jobs.report(job, done, total, f"{done:,} of {total:,} resources")
