"""The jobs that work out proposals. What they need is slow to import, so the admin leaves that to the worker."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import TYPE_CHECKING

from canon.keywords import Role
from crawler import jobs
from crawler.models import Job
from crawler.pipeline.seeds import add_seeds

if TYPE_CHECKING:
    from crawler.learning.examples import Stored


def from_examples(job: Job, addresses: list[str], as_seeds: bool, bad_rows: list[str]) -> jobs.Result:
    jobs.report(job, 0, None, "Getting ready")
    from crawler.learning.examples import Given, add_examples
    from crawler.learning.proposals import keywords_from_examples

    topic, files = jobs.topic_of(job), jobs.count_files(job)
    total = files + len(addresses) + 1

    def given() -> Iterator[Given]:
        for number, upload in enumerate(jobs.files_of(job)):
            jobs.report(job, number, total, f"Reading {upload.name}")
            yield Given(upload.name, memoryview(upload.content).tobytes)

    stored = add_examples(topic, given())
    fetched = _fetch_examples(job, addresses, stored, total)
    if as_seeds:
        add_seeds(topic, fetched)
    jobs.report(job, total - 1, total, "Pooling their phrases")
    keywords = [asdict(proposal) for proposal in keywords_from_examples(topic)]
    return {"summary": str(stored), "problems": bad_rows + stored.problems, "keywords": keywords}


def _fetch_examples(job: Job, addresses: list[str], stored: "Stored", total: int) -> list[str]:
    """The addresses that gave a document."""
    from crawler.learning.examples import add_example
    from crawler.services.inspection import Inspector

    topic, fetched = jobs.topic_of(job), []
    with Inspector(topic) as inspector:
        for number, url in enumerate(addresses, start=total - len(addresses) - 1):
            jobs.report(job, number, total, f"Fetching {url}")
            inspection = inspector.address(url)
            document = inspection.find.document if inspection.find else None
            if not document or document.not_a_resource or not document.text.strip():
                why = (document.not_a_resource or "It has no text.") if document else inspection.error
                stored.problems.append(f"{url}: {why}")
                continue
            is_new = add_example(topic, url, document)
            stored.added, stored.known = stored.added + is_new, stored.known + (not is_new)
            fetched.append(url)
    return fetched


def from_finds(job: Job) -> jobs.Result:
    jobs.report(job, 0, None, "Pooling the phrases of the likeliest finds")
    from crawler.learning.proposals import keywords_from_finds

    keywords = [asdict(proposal) for proposal in keywords_from_finds(jobs.topic_of(job))]
    return {"summary": "These are drawn from the likeliest finds.", "keywords": keywords}


def from_decisions(job: Job) -> jobs.Result:
    jobs.report(job, 0, None, "Comparing what was approved with what was rejected")
    from crawler.learning.proposals import keywords_from_decisions, rules_from_rejections
    from crawler.learning.training_data import decided

    topic = jobs.topic_of(job)
    proposals = keywords_from_decisions(topic)
    words = [
        {"kind": "keyword", "pattern": one.text, "rejected": one.documents, "sample": one.sample}
        for one in proposals
        if one.role == Role.EXCLUDE
    ]
    return {
        "summary": f"Decisions drawn on: {decided(topic).count():,}.",
        "keywords": [asdict(one) for one in proposals if one.role != Role.EXCLUDE],
        "exclusions": words + [asdict(rule) for rule in rules_from_rejections(topic)],
    }
