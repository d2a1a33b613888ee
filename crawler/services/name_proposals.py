"""The spellings that a topic's curator is asked about. In a large topic they are looked for by a job."""

from collections.abc import Iterable, Iterator
from itertools import combinations

from catalog.models import NameField, Topic
from catalog.moderation.names import MAX_SPELLINGS, Spellings, count_names
from crawler import jobs
from crawler.judging.name_variants.grouping import words_in
from crawler.judging.name_variants.variants import likely_variants
from crawler.models import Job

MAX_WITHOUT_A_JOB = 10_000  # resources in the topic
MAX_PROPOSALS = 2000

Proposal = list[tuple[str, int]]  # each spelling and how many resources have it, the likeliest choice first


def find_proposals(topic: Topic, field: str) -> list[Proposal]:
    """Those that concern most resources first."""
    counts, organisations = count_names(topic, field)
    groups = (
        sorted(((name, counts[name]) for name in group), key=_preference)
        for group in likely_variants(counts, organisations)
    )
    proposals = _undismissed(topic, field, (group[:MAX_SPELLINGS] for group in groups))
    return sorted(proposals, key=lambda group: (-sum(count for _, count in group), group[0]))[:MAX_PROPOSALS]


def still_open(topic: Topic, field: str, stored: Iterable[Proposal]) -> list[Proposal]:
    """What a job proposed, less what has been merged or dismissed since."""
    spellings = Spellings(topic.pk)
    groups = ([(name, n) for name, n in group if spellings.preferred(field, name) == name] for group in stored)
    return list(_undismissed(topic, field, groups))


def look_for_variants(job: Job) -> jobs.Result:
    found = {}
    for number, field in enumerate(NameField):
        jobs.report(job, number, len(NameField), f"Comparing {field.label.lower()}")
        found[field.value] = find_proposals(jobs.topic_of(job), field)
    return {"summary": f"Proposals: {sum(map(len, found.values())):,}.", "proposals": found}


def _preference(counted: tuple[str, int]) -> tuple[bool, int, bool, str]:
    """The commonest of those that are written out, unlike "S. Lee" and "FAO"."""
    name, count = counted
    is_short = sum(len(word) > 1 and not word.isupper() for word in words_in(name)) < 2
    return is_short, -count, "," in name, name


def _undismissed(topic: Topic, field: str, groups: Iterable[Proposal]) -> Iterator[Proposal]:
    dismissed = topic.distinct_names.filter(field=field).values_list("spellings", flat=True)
    apart = {frozenset(pair) for spellings in dismissed for pair in combinations(spellings, 2)}
    for group in groups:
        parts: list[Proposal] = []
        for name, count in group:
            fitting = (part for part in parts if all(frozenset((name, other)) not in apart for other, _ in part))
            if (part := next(fitting, None)) is None:
                parts.append(part := [])
            part.append((name, count))
        yield from (part for part in parts if len(part) > 1)
