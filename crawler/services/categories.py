"""The job that merges or deletes a category."""

from catalog.moderation.categories import delete_category, filed_under, merge_category
from crawler import jobs
from crawler.models import Job


def dissolve(job: Job, category_id: int, heir_id: int | None) -> jobs.Result:
    categories = jobs.topic_of(job).categories.in_bulk()
    if category_id not in categories:
        return {"summary": "The category is gone."}
    category, total = categories[category_id], filed_under(categories[category_id]).count()

    def progress(done: int) -> None:
        jobs.report(job, done, total, f"{done:,} of {total:,} resources filed anew")

    if heir_id is None:
        return {"summary": f"“{category}” is deleted. Resources that it held: {delete_category(category, progress):,}."}
    if heir_id not in categories:
        raise jobs.JobFailed("The category to merge it into has been deleted.")
    moved = merge_category(category, categories[heir_id], progress)
    return {"summary": f"“{category}” is merged into “{categories[heir_id]}”. Resources moved: {moved:,}."}
