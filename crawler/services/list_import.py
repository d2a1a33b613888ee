"""Loads a list as a person has it into a topic. Good rows load, and loading it again changes nothing.

Each function raises catalog.exchange.rows.BadFile if the list cannot be used at all.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from io import BytesIO
from typing import IO, Any, TypeVar

from canon.keywords import Role, Term
from catalog.exchange.lists import ParsedList, read_addresses, read_keywords
from catalog.exchange.rows import BadFile
from catalog.keywords import add_keywords
from catalog.models import Topic
from crawler import jobs
from crawler.frontier.fence import OUTSIDE
from crawler.frontier.url_rules import Exclusions, reason_for
from crawler.models import Job
from crawler.pipeline.seeds import add_seeds

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Loaded:
    summary: str
    changed: bool
    problems: list[str]  # about what did not load
    remarks: list[str]
    exclusions: tuple[Term, ...] = ()  # held back, to be previewed


def load_keywords(topic: Topic, file: IO[bytes], role: Role, *, hold_exclusions: bool = False) -> Loaded:
    listing = _not_empty(read_keywords(file, role), "keyword")
    held = {term: None for term in listing.items if hold_exclusions and term.role == Role.EXCLUDE}
    added = add_keywords(topic, (term for term in listing.items if term not in held))
    return Loaded(str(added), added.changed, _bad_rows(listing) + added.problems, _remarks(listing), tuple(held))


def load_seeds(topic: Topic, file: IO[bytes]) -> Loaded:
    listing = _not_empty(read_addresses(file), "address")
    added = add_seeds(topic, listing.items)
    exclusions = Exclusions.of(topic)
    barred = [
        f"{url} will not be fetched. {reason_for(rule)}" for url in listing.items if (rule := exclusions.match(url))
    ]
    barred += [f"{url} will not be fetched. {OUTSIDE}" for url in listing.items if not exclusions.fence.holds(url)]
    summary = f"Seeds: {added:,} added, {len(listing.items) - added:,} there already."
    return Loaded(summary, added > 0, _bad_rows(listing), _remarks(listing) + barred)


def _not_empty(listing: ParsedList[T], noun: str) -> ParsedList[T]:
    if not (listing.items or listing.bad_rows):
        raise BadFile(f"It holds no {noun}.")
    return listing


def _bad_rows(listing: ParsedList[Any]) -> list[str]:
    return [str(row) for row in listing.bad_rows]


def _remarks(listing: ParsedList[Any]) -> list[str]:
    return [str(row) for row in listing.remarks]


def load_lists(job: Job, load: Callable[[IO[bytes]], Loaded]) -> tuple[jobs.Result, list[Loaded]]:
    """Load each of the job's files. One that cannot be used costs only itself."""
    outcomes, problems = [], []
    for upload in jobs.files_of(job):
        jobs.report(job, 0, None, "Loading the list")
        file = BytesIO(upload.content)
        file.name = upload.name
        try:
            outcomes.append(loaded := load(file))
        except BadFile as error:
            problems.append(f"{upload.name}: {error}")
        else:
            source = f"{upload.name}: " if jobs.count_files(job) > 1 else ""
            problems += [source + sentence for sentence in loaded.problems + loaded.remarks]
    if not outcomes:
        raise jobs.JobFailed(" ".join(problems))
    return {"summary": " ".join(each.summary for each in outcomes), "problems": problems}, outcomes


def add_listed_keywords(job: Job, role: str) -> jobs.Result:
    topic = jobs.topic_of(job)
    result, outcomes = load_lists(job, lambda file: load_keywords(topic, file, Role(role), hold_exclusions=True))
    exclusions = [text for each in outcomes for term in each.exclusions for text in (term.text, *term.aliases)]
    return result | {"changed": any(each.changed for each in outcomes), "exclusions": exclusions}


def add_listed_seeds(job: Job) -> jobs.Result:
    return load_lists(job, partial(load_seeds, jobs.topic_of(job)))[0]
