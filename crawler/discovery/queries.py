"""Saved web searches, whose results become seeds."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import timedelta

from django.conf import settings
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from catalog.models import Topic
from crawler.discovery.openalex_fallback import hold_works, openalex
from crawler.fetching.services.searxng import Searxng
from crawler.fetching.services.service import ServiceError
from crawler.models import SeedQuery
from crawler.models.crawl import MAX_QUERIES, MAX_QUERY_CHARS
from crawler.pipeline.seeds import add_seeds

LINKS_PER_QUERY = 50
MAX_FAILURES = 2  # in a row, after which a service is not asked again in this run
REPEAT_AFTER = timedelta(days=7)
QUERIES_PER_ROUND = 20  # of one topic, when they are run by the clock

Search = Callable[[Topic, str], tuple[int, int]]
"""Sends a query and makes seeds of the answer. Says how many links there were, and how many were new."""


@dataclass(slots=True)
class Searched:
    queries: int = 0
    seeds: int = 0
    problems: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        return f"Queries answered: {self.queries:,}. New seeds: {self.seeds:,}."


def combine(phrases: Sequence[str], terms: Sequence[str]) -> list[str]:
    """Each phrase, to be matched as a whole, with each term; or alone, if there are no terms."""
    if len(phrases) * len(terms) > MAX_QUERIES:
        raise ValueError(f"That makes {len(phrases) * len(terms):,} queries, and a topic can have {MAX_QUERIES:,}.")
    wholes = (f'"{phrase}"' if " " in phrase and '"' not in phrase else phrase for phrase in phrases)
    return [f"{whole} {term}".strip() for whole in wholes for term in terms or [""]]


def add_queries(topic: Topic, texts: Iterable[str]) -> int:
    """Says how many were new. Raises ValueError, and then saves none."""
    known = {text.casefold() for text in topic.queries.values_list("text", flat=True)}
    new = [text for key, text in {text.casefold(): text for text in texts}.items() if key not in known]
    if long := next((text for text in new if len(text) > MAX_QUERY_CHARS), None):
        raise ValueError(f"“{long[:40]}…” is longer than {MAX_QUERY_CHARS} characters.")
    if new and len(known) + len(new) > MAX_QUERIES:
        raise ValueError(f"That makes {len(known) + len(new):,} queries, and a topic can have {MAX_QUERIES:,}.")
    return len(SeedQuery.objects.bulk_create(SeedQuery(topic=topic, text=text) for text in new))


def services(topic: Topic) -> dict[str, Search]:
    """Those that the operator has set, by name."""
    chosen: dict[str, Search] = {}
    if settings.KB_SEARXNG_URL:
        chosen["SearXNG"] = _search_web
    if settings.KB_OPENALEX_KEY and topic.traits.is_bibliographic:
        chosen["OpenAlex"] = _search_articles
    return chosen


def longest_unasked_first(topic: Topic) -> QuerySet[SeedQuery]:
    return topic.queries.order_by(F("ran_at").asc(nulls_first=True), "pk")


def run_queries(
    topic: Topic, queries: Sequence[SeedQuery], progress: Callable[[int, str], None] = lambda done, text: None
) -> Searched:
    searched, failures = Searched(), Counter[str]()
    for done, query in enumerate(queries):
        working = {name: search for name, search in services(topic).items() if failures[name] < MAX_FAILURES}
        if not working:
            searched.problems.append(f"The other {len(queries) - done:,} queries were not sent.")
            break
        progress(done, query.text)
        _run(query, working, searched, failures)
    return searched


def run_due(topic: Topic) -> None:
    if services(topic):
        due = longest_unasked_first(topic).filter(Q(ran_at=None) | Q(ran_at__lt=timezone.now() - REPEAT_AFTER))
        run_queries(topic, list(due[:QUERIES_PER_ROUND]))


def _run(query: SeedQuery, working: dict[str, Search], searched: Searched, failures: Counter[str]) -> None:
    """A query that met only passing trouble stays due. One that was refused waits, so that it holds up no other."""
    sentences, is_answered, is_refused = [], False, False
    for name, search in working.items():
        try:
            links, new = search(query.topic, query.text)
        except ServiceError as error:
            failures[name] += 1
            is_refused |= not error.transient
            sentences.append(str(error))
            searched.problems.append(f"{query.text}: {error}")
        else:
            failures[name], is_answered = 0, True
            searched.seeds += new
            sentences.append(f"Links from {name}: {links}, of which {new} new.")
    searched.queries += is_answered
    ran_at = timezone.now() if is_answered or is_refused else query.ran_at
    SeedQuery.objects.filter(pk=query.pk).update(ran_at=ran_at, outcome=" ".join(sentences))


def _search_web(topic: Topic, text: str) -> tuple[int, int]:
    hits = Searxng(settings.KB_SEARXNG_URL, settings.KB_CONTACT_URL).search(text, LINKS_PER_QUERY)
    return len(hits), add_seeds(topic, hits)


def _search_articles(topic: Topic, text: str) -> tuple[int, int]:
    works = openalex().search(text, LINKS_PER_QUERY)
    new = add_seeds(topic, [work.url for work in works])
    hold_works(topic, works)
    return len(works), new
