"""Which resources a query's text finds, and how they are scored."""

import math
from bisect import bisect
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import accumulate, islice, product

from tantivy import Occur, Query

from catalog.models import Topic
from catalog.search.aliases import Aliases, QueryTerm, Stems, aliases_of
from catalog.search.forms import IndexTerm, WordForms
from catalog.search.schema import SCHEMA, name_terms
from catalog.search.snapshot import Snapshot
from catalog.search.syntax import Condition, parse, wanted
from catalog.search.words import STOP_WORDS, stem

SHORT_QUERY_IDEAS = 4  # up to this many, resources that have them all come first
ENOUGH_RESULTS = 10  # with fewer that have them all, those that have only some follow
MAX_SCORED_IDEAS = 32  # a longer query is represented by its rarest words
MAX_FINDING_HOLDERS = 10_000  # once a long query's rarer words find this many, its commoner ones only help to rank
MIN_FINDING_IDEAS = 3
BOOSTS = {"summary": 0.5, "title": 0.3}
PHRASE_BOOST = 0.5
MAX_PHRASE_SPELLINGS = 64


@dataclass(frozen=True)
class Match:
    found: Query  # its score counts for nothing
    score: Query | None = None  # None if no word was asked for
    complete: Query | None = None  # of a short query: what has every word, and so comes first
    stems: frozenset[str] = frozenset()  # to mark in the results, as `Marker` takes them
    is_long: bool = False
    conditions: Query | None = None  # phrases, exclusions, sites and authors, which hold for what meaning finds too
    prose: str = ""  # the query without its operators
    forms: WordForms | None = None  # of its words, as far as they have been looked up

    @property
    def is_slow(self) -> bool:
        """Whether finding and scoring it may take longer than counting the facets of what it finds."""
        return self.is_long or self.conditions is not None


def all_of(queries: Iterable[Query], but_not: Iterable[Query] = ()) -> Query:
    needed = [(Occur.Must, query) for query in queries] or [(Occur.Must, Query.all_query())]
    clauses = needed + [(Occur.MustNot, query) for query in but_not]
    return Query.boolean_query(clauses) if len(clauses) > 1 else needed[0][1]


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
    forms = WordForms(index, text)
    queries = _Queries(index, forms, aliases)
    required = [queries.condition(c) for c in wording.conditions if not c.excluded]
    excluded = [queries.condition(c) for c in wording.conditions if c.excluded]
    fixed = [idea for c in wording.conditions for part in wanted(c) for idea in queries.ideas(part)]
    loose = aliases.ideas(wording.words)
    if not loose and not fixed:
        return Match(all_of(required, excluded))

    is_short = len(loose) <= SHORT_QUERY_IDEAS
    loose, finding = (loose, loose) if is_short or any_word else queries.rarest(loose)
    scores = [query for idea in (*loose, *fixed[:MAX_SCORED_IDEAS]) for query in queries.scores(idea)]
    stems = frozenset(word for idea in (*loose, *fixed) for word in queries.marked(idea))
    present = [queries.anywhere(idea) for idea in finding]
    some = all_of([*required, any_of(present)] if wording.words else required, excluded)
    conditions = all_of(required, excluded) if wording.conditions else None
    matched = partial(Match, stems=stems, conditions=conditions, prose=wording.prose, forms=forms)
    if not is_short:
        return matched(some, any_of(scores), is_long=True)
    if len(loose) > 1 and len(wording.words) <= 2 * SHORT_QUERY_IDEAS:
        scores.append(Query.boost_query(_phrase("title", tuple(map(stem, wording.words))), PHRASE_BOOST))
    every = all_of([*required, *present], excluded)
    if len(loose) < 2 or (not any_word and index.count(every) >= ENOUGH_RESULTS):
        return matched(every, any_of(scores), complete=every)
    return matched(some, any_of(scores), complete=every)


class _Queries:
    """Turns the parts of one query into tantivy's queries."""

    def __init__(self, index: Snapshot, forms: WordForms, aliases: Aliases) -> None:
        self._index, self._forms, self._aliases = index, forms, aliases

    def ideas(self, condition: Condition) -> list[QueryTerm]:
        words = condition.words
        return self._aliases.ideas(words) if condition.kind == "words" else [self._aliases.phrase(words)]

    def rarest(self, ideas: Sequence[QueryTerm]) -> tuple[list[QueryTerm], list[QueryTerm]]:
        """The ideas that rank a long query's results, and those of them that are enough to make a result."""
        holders = {idea: min(_holders(self._forms.of(word)) for word in idea.typed) for idea in ideas}
        known = [idea for idea in ideas if holders[idea] or idea.aliases or idea.acronyms]
        scored = sorted(known, key=holders.__getitem__)[:MAX_SCORED_IDEAS]
        affordable = bisect(list(accumulate(holders[idea] for idea in scored)), MAX_FINDING_HOLDERS)
        return scored, scored[: max(affordable, MIN_FINDING_IDEAS)]

    def condition(self, condition: Condition) -> Query:
        """What meets it, whether or not it is excluded."""
        parts = condition.parts
        match condition.kind:
            case "site":
                return term("within", condition.words[0])
            case "author":
                whole = [word for word in condition.words if not word.endswith("*")]
                truncated = [_starting("authors", word) for word in condition.words if word.endswith("*")]
                return all_of([*(term("authors", name) for name in name_terms(whole)), *truncated])
            case "words":
                return all_of(map(self.anywhere, self.ideas(condition)))
            case "all":
                excluded = [self.condition(part) for part in parts if part.excluded]
                return all_of((self.condition(part) for part in parts if not part.excluded), excluded)
            case "any":
                return any_of(all_of([], [self.condition(p)]) if p.excluded else self.condition(p) for p in parts)
        idea = self._aliases.phrase(condition.words)
        if len(idea.typed) == 1:
            return self.anywhere(idea)
        return _either([*self._phrases(condition.words), *_otherwise_written(idea)])

    def anywhere(self, idea: QueryTerm) -> Query:
        """Its words need not stand together, so that giving a keyword an alias never narrows a search."""
        return _either([all_of(map(self._word, idea.typed)), *_otherwise_written(idea)])

    def scores(self, idea: QueryTerm) -> list[Query]:
        """A phrase's stop words would hardly change a rank, and cost most of the time."""
        telling = [word for word in idea.typed if word not in STOP_WORDS]
        return [
            *(query for word in telling or idea.typed for query in self._word_scores(word)),
            *_otherwise_written(idea),
            *(Query.boost_query(_phrase("title", alias), sum(BOOSTS.values())) for alias in idea.aliases),
        ]

    def marked(self, idea: QueryTerm) -> list[str]:
        forms = [form for word in idea.typed if not word.endswith("*") for form in self._forms.of(word)]
        return [
            *idea.typed,
            *(f"joined:{value}" if field == "joined" else value.lower() for field, value, _ in forms),
            *(word for alias in idea.aliases for word in alias),
            *map(stem, idea.acronyms),
        ]

    def _word(self, word: str) -> Query:
        if word.endswith("*"):
            return any_of([_starting("spellings", word), _starting("joined", word)])
        return _either([term(form.field, form.value) for form in self._forms.of(word)])

    def _word_scores(self, word: str) -> list[Query]:
        """Its best form counts. A rare spelling is worth no more than the common one."""
        if not (forms := self._forms.of(word)):
            return []
        rarity = self._rarity(_holders(forms))
        weights = {(form.field, form.value): rarity / self._rarity(form.holders) for form in forms}
        stems = {value: weight for (field, value), weight in weights.items() if field == "joined"}
        stems |= {value: weight for (field, value), weight in weights.items() if field == "everything"}
        prominent = [{(field, v): boost * weight for v, weight in stems.items()} for field, boost in BOOSTS.items()]
        return [_best_of(terms) for terms in (weights, *prominent) if terms]

    def _rarity(self, holders: int) -> float:
        """As BM25 reckons it."""
        return math.log(1 + (max(self._index.searcher.num_docs - holders, 0) + 0.5) / (holders + 0.5))

    def _phrases(self, words: Sequence[str]) -> list[Query]:
        """In each spelling, with its compounds as they were typed and closed."""
        queries = []
        for wording in dict.fromkeys([tuple(words), self._forms.closed(words)]):
            typed = self._aliases.phrase(wording).typed
            choices = [self._forms.in_phrase(word) for word in typed]
            is_joined = any(form.field == "joined" for word in typed for form in self._forms.of(word))
            for spelling in islice(product(*choices), MAX_PHRASE_SPELLINGS):
                queries.append(_phrase("everything", spelling))
                queries += [_phrase("joined_sentences", spelling)] if is_joined else []
        return queries


def _holders(forms: Iterable[IndexTerm]) -> int:
    return max((form.holders for form in forms), default=0)


def _either(queries: Sequence[Query]) -> Query:
    return queries[0] if len(queries) == 1 else any_of(queries)


def _best_of(weights: dict[tuple[str, str], float]) -> Query:
    queries = [term(*one) if weight == 1 else Query.boost_query(term(*one), weight) for one, weight in weights.items()]
    return queries[0] if len(queries) == 1 else Query.disjunction_max_query(queries)


def _starting(field: str, truncation: str) -> Query:
    """A word holds only letters and digits, so none of it needs escaping."""
    return Query.regex_query(SCHEMA, field, f"{truncation[:-1]}[^ ]*")


def _phrase(field: str, words: Stems) -> Query:
    return Query.phrase_query(SCHEMA, field, list(words)) if len(words) > 1 else term(field, words[0])


def _otherwise_written(idea: QueryTerm) -> list[Query]:
    return [*(_phrase("everything", alias) for alias in idea.aliases), *(term("acronyms", a) for a in idea.acronyms)]
