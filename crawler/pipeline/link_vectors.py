"""Gives the most promising links of a batch their vectors. This is slow, so it comes before any lock is taken."""

from collections.abc import Sequence
from dataclasses import replace
from heapq import nlargest

from crawler.fetching.traps import not_a_document
from crawler.judging.links.likeness import link_text
from crawler.pipeline.context import TopicContext
from crawler.pipeline.results import ClaimResult

MAX_LINKS = 1000  # of a batch, which may hold a sitemap


def with_link_vectors(loaded: TopicContext, outcomes: Sequence[ClaimResult]) -> Sequence[ClaimResult]:
    if not loaded.link_encoder:
        return outcomes
    links = [list(outcome.result.links) for outcome in outcomes]
    open_links = (
        (clue.strength, page, at)
        for page, found in enumerate(links)
        for at, (link, clue) in enumerate(found)
        if link.url not in loaded.fetched and not clue.evidence.excluded
    )
    best = [(page, at, *links[page][at]) for _, page, at in nlargest(MAX_LINKS, open_links)]
    texts = ["" if not_a_document(link.url) else link_text(link.anchor, link.url) for _, _, link, _ in best]
    vectors = loaded.link_encoder.vectors(texts, pages=sum(outcome.is_page for outcome in outcomes))
    for (page, at, link, clue), vector in zip(best, vectors, strict=True):
        links[page][at] = link, clue._replace(vector=vector)
    return [
        replace(outcome, result=replace(outcome.result, links=tuple(found)))
        for outcome, found in zip(outcomes, links, strict=True)
    ]
