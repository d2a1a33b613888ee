"""Which resources a query's text finds, and how they are scored."""

from bisect import bisect
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import accumulate

from tantivy import Occur, Query

from catalog.models import Topic
from catalog.search.aliases import Aliases, QueryTerm, Stems, aliases_of
from catalog.search.schema import SCHEMA
from catalog.search.snapshot import Snapshot
from catalog.search.syntax import Condition, parse
from catalog.search.words import stem

SHORT_QUERY_IDEAS = 4  # up to this many, resources that have them all come first
ENOUGH_RESULTS = 10  # with fewer that have them all, those that have only some follow
MAX_SCORED_IDEAS = 32  # a longer query is represented by its rarest words
MAX_FINDING_HOLDERS = 10_000  # once a long query's rarer words find this many, its commoner ones only help to rank
MIN_FINDING_IDEAS = 3
BOOSTS = {"summary": 0.5, "title": 0.3}
PHRASE_BOOST = 0.5


@dataclass(frozen=True)
class Match:
    found: Query  # its score counts for nothing
    score: Query | None = None  # None if no word was asked for
    complete: Query | None = None  # of a short query: what has every word, and so comes first
    stems: frozenset[str] = frozenset()  # to mark in the results
    is_long: bool = False
    conditions: Query | None = None  # phrases, exclusions, sites and authors, which hold for what meaning finds too
    prose: str = ""  # the query without its operators


def all_of(queries: Iterable[Query], but_not: Iterable[Query] = ()) -> Query:
    wanted = [(Occur.Must, query) for query in queries] or [(Occur.Must, Query.all_query())]
    clauses = wanted + [(Occur.MustNot, query) for query in but_not]
    return Query.boolean_query(clauses) if len(clauses) > 1 else wanted[0][1]


def any_of(queries: Iterable[Query], at_least: int = 1) -> Query:
    clauses = [(Occur.Should, query) for query in queries]
    return Query.boolean_query(clauses, at_least) if at_least > 1 else Query.boolean_query(clauses)


def term(field: str, value: str) -> Query:
    return Query.term_query(SCHEMA, field, value, index_option="freq")


def match(topic: Topic, index: Snapshot, text: str, any_word: bool = False) -> Match:
    """With `any_word`, one of the words is enough, however common it is and however many resources have them all."""
    wording, aliases = parse(text), aliases_of(topic)
    if text and not wording.words and not wording.conditions:
        return Match(Query.empty_query())
    required = [_condition(c, aliases) for c in wording.conditions if not c.excluded]
    excluded = [_condition(c, aliases) for c in wording.conditions if c.excluded]
    quoted = [aliases.phrase(c.words) for c in wording.conditions if c.kind == "phrase" and not c.excluded]
    loose = aliases.ideas(wording.words)
    if not loose and not quoted:
        return Match(all_of(required, excluded))

    is_short = len(loose) <= SHORT_QUERY_IDEAS
    loose, finding = (loose, loose) if is_short or any_word else _rarest(index, loose)
    scores = [query for idea in (*loose, *quoted[:MAX_SCORED_IDEAS]) for query in _scores(idea)]
    stems = frozenset(word for idea in (*loose, *quoted) for word in _stems(idea))
    present = [_anywhere(idea) for idea in finding]
    some = all_of([*required, any_of(present)] if present or not required else required, excluded)
    conditions = all_of(required, excluded) if wording.conditions else None
    matched = partial(Match, stems=stems, conditions=conditions, prose=wording.prose)
    if not is_short:
        return matched(some, any_of(scores), is_long=True)
    if len(loose) > 1 and len(wording.words) <= 2 * SHORT_QUERY_IDEAS:
        scores.append(Query.boost_query(_phrase("title", tuple(map(stem, wording.words))), PHRASE_BOOST))
    every = all_of([*required, *present], excluded)
    if len(loose) < 2 or (not any_word and index.count(every) >= ENOUGH_RESULTS):
        return matched(every, any_of(scores), complete=every)
    return matched(some, any_of(scores), complete=every)


def _rarest(index: Snapshot, ideas: Sequence[QueryTerm]) -> tuple[list[QueryTerm], list[QueryTerm]]:
    """The ideas that rank a long query's results, and those of them that are enough to make a result."""
    holders = {idea: min(index.searcher.doc_freq("everything", word) for word in idea.typed) for idea in ideas}
    known = [idea for idea in ideas if holders[idea] or idea.aliases or idea.acronyms]
    scored = sorted(known, key=holders.__getitem__)[:MAX_SCORED_IDEAS]
    affordable = bisect(list(accumulate(holders[idea] for idea in scored)), MAX_FINDING_HOLDERS)
    return scored, scored[: max(affordable, MIN_FINDING_IDEAS)]


def _phrase(field: str, words: Stems) -> Query:
    return Query.phrase_query(SCHEMA, field, list(words)) if len(words) > 1 else term(field, words[0])


def _otherwise_written(idea: QueryTerm) -> list[Query]:
    return [*(_phrase("everything", alias) for alias in idea.aliases), *(term("acronyms", a) for a in idea.acronyms)]


def _anywhere(idea: QueryTerm) -> Query:
    """Its words need not stand together, so that giving a keyword an alias never narrows a search."""
    typed = all_of(term("everything", word) for word in idea.typed)
    others = _otherwise_written(idea)
    return any_of([typed, *others]) if others else typed


def _scores(idea: QueryTerm) -> list[Query]:
    return [
        *(term("everything", word) for word in idea.typed),
        *(Query.boost_query(term(field, word), boost) for field, boost in BOOSTS.items() for word in idea.typed),
        *_otherwise_written(idea),
        *(Query.boost_query(_phrase("title", alias), sum(BOOSTS.values())) for alias in idea.aliases),
    ]


def _stems(idea: QueryTerm) -> list[str]:
    return [*idea.typed, *(word for alias in idea.aliases for word in alias), *map(stem, idea.acronyms)]


def _condition(condition: Condition, aliases: Aliases) -> Query:
    if condition.kind == "site":
        return term("within", condition.words[0])
    if condition.kind == "author":
        return all_of(term("authors", word) for word in condition.words)
    idea = aliases.phrase(condition.words)
    return any_of([_phrase("everything", idea.typed), *_otherwise_written(idea)])
