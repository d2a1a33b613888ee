"""The jobs that preview, save and remove exclusions of every kind."""

from collections.abc import Collection, Sequence
from dataclasses import asdict
from functools import partial
from io import BytesIO

from django.template.defaultfilters import pluralize

from canon.keywords import Role
from catalog.db.chunks import chunks
from catalog.exchange.lists import read_exclusions
from catalog.exchange.rows import BadFile
from catalog.models import Flag, Keyword, Resource, Topic
from crawler import jobs
from crawler.frontier.locking import crawl_of
from crawler.frontier.url_rules import add_rules, remove_rules
from crawler.models import Job, UrlRule
from crawler.pipeline.seeds import refetch_kept_out_by
from crawler.services.exclusion_preview import (
    KEYWORD,
    Progress,
    ProposedExclusion,
    effects,
    facing_keywords,
    holders,
    screen,
)

MAX_PROPOSALS = 5000


def preview(job: Job, proposed: Sequence[Sequence[str]] = (), kind: str = "") -> jobs.Result:
    """Of proposals and of the job's lists. `kind` is for the entries to which a list gives none."""
    topic = jobs.topic_of(job)
    crawl_of(topic)
    listed, bad_rows = _read_lists(job, kind)
    proposals, problems = screen(topic, [*(ProposedExclusion(*each) for each in proposed), *listed])
    if len(proposals) > MAX_PROPOSALS:
        raise jobs.JobFailed(f"That is more than {MAX_PROPOSALS:,} exclusions. Add them in shorter lists.")
    found = effects(topic, proposals, _progress(job))
    return {"effects": [asdict(effect) for effect in found], "problems": bad_rows + problems}


def save(job: Job, proposed: Sequence[Sequence[str]]) -> jobs.Result:
    topic, proposals = jobs.topic_of(job), [ProposedExclusion(*each) for each in proposed]
    queued = topic.resources.queued().count()
    jobs.report(job, 0, note="Clearing the frontier and the queue")
    add_rules(topic, [each for each in proposals if each.kind != KEYWORD], job.user.get_username() if job.user else "")
    _exclude_keywords(topic, [each.pattern for each in proposals if each.kind == KEYWORD], _progress(job))
    saved = f"“{proposals[0].pattern}” is" if len(proposals) == 1 else f"{len(proposals):,} exclusions are"
    return {"summary": f"{saved} now {'excluded' if len(proposals) == 1 else 'in force'}. {_queue(topic, queued)}"}


def remove(job: Job, rules: Sequence[int] = (), keywords: Sequence[int] = ()) -> jobs.Result:
    from crawler.learning.rescoring import rescore

    topic = jobs.topic_of(job)
    queued = topic.resources.queued().count()
    jobs.report(job, 0, note="Bringing back what was excluded")
    remove_rules(topic, [rule for ids in chunks(rules) for rule in topic.rules.filter(pk__in=ids)])
    _readmit_keywords(topic, list(topic.keywords.filter(pk__in=keywords, role=Role.EXCLUDE)))
    rescore(topic, progress=_progress(job))
    count = len(rules) + len(keywords)
    return {
        "summary": f"{count:,} {pluralize(count, 'exclusion was,exclusions were')} removed. {_queue(topic, queued)}"
    }


def _read_lists(job: Job, kind: str) -> tuple[list[ProposedExclusion], list[str]]:
    is_social = kind == UrlRule.Kind.SOCIAL  # lists know social media only as sites
    proposals, problems = [], []
    for name, content in jobs.files_of(job):
        try:
            listing = read_exclusions(BytesIO(content), UrlRule.Kind.SITE if is_social else kind)
        except BadFile as error:
            raise jobs.JobFailed(f"{name}: {error}") from None
        for item in listing.items:
            proposals.append(
                ProposedExclusion(kind if is_social and item.kind == UrlRule.Kind.SITE else item.kind, item.pattern)
            )
        problems += [f"{name}: {row}" for row in (*listing.bad_rows, *listing.remarks)]
    return proposals, problems


def _exclude_keywords(topic: Topic, words: Collection[str], progress: Progress) -> None:
    from crawler.learning.rescoring import rescore

    if not words:
        return
    for chunk in chunks(words):
        new = (Keyword(topic=topic, text=word, role=Role.EXCLUDE, key=Keyword.key_of(word)) for word in chunk)
        Keyword.objects.bulk_create(new, ignore_conflicts=True)
    topic.revise()
    for word, pk, *_ in holders(topic, topic.resources.public(), words, progress):
        if Resource.objects.public().filter(pk=pk).exists():
            Flag.objects.raise_on([pk], Flag.Cause.KEYWORD, word)
    rescore(topic, progress=progress)
    # Rescoring passes over the cards that moderators hold, and the preview counted those too.
    for word, pk, *_ in holders(topic, facing_keywords(topic).exclude(scored_with=topic.revision), words, progress):
        reason = f"It has the exclusion keyword “{word}”."
        facing_keywords(topic).filter(pk=pk).update(aside=Resource.Aside.EXCLUSION_KEYWORD, reason=reason)


def _readmit_keywords(topic: Topic, keywords: Collection[Keyword]) -> None:
    """Pages that only these kept out were not stored, so they are fetched again."""
    if not keywords:
        return
    topic.keywords.filter(pk__in=[keyword.pk for keyword in keywords]).delete()
    topic.revise()
    refetch_kept_out_by(topic, keywords)


def _queue(topic: Topic, before: int) -> str:
    now = topic.resources.queued().count()
    return (
        f"The review queue has gone from {before:,} to {now:,}." if now != before else "The review queue is unchanged."
    )


def _progress(job: Job) -> Progress:
    return partial(jobs.report, job, 0, None)
