"""Exclusions before they are saved: what each would remove. They are sites, parts of addresses, or keywords."""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from django.db.models import QuerySet

from canon.keywords import Matcher, Role, Term
from catalog.db.chunks import chunks, id_chunks
from catalog.models import Keyword, Resource, Topic
from crawler.frontier.url_rules import Exclusions, matching_resources, matching_urls
from crawler.models import UrlRule

KEYWORD = "keyword"
KINDS = {**dict(UrlRule.Kind.choices), KEYWORD: "Exclusion keyword"}
EXAMPLES = 5
TEXTS_AT_ONCE = 40

Progress = Callable[[str], None]


class ProposedExclusion(NamedTuple):
    kind: str  # one of KINDS
    pattern: str

    def tidied(self) -> "ProposedExclusion":
        """As it would be stored. Raises ValueError."""
        return self if self.kind == KEYWORD else ProposedExclusion(self.kind, UrlRule.tidy(self.kind, self.pattern))

    @property
    def key(self) -> tuple[bool, int | str]:
        """Equal for proposals that match the same things."""
        return self.kind == UrlRule.Kind.PART, Keyword.key_of(self.pattern) if self.kind == KEYWORD else self.pattern


@dataclass(slots=True)
class Hits:
    count: int = 0
    examples: list[tuple[int, str]] = field(default_factory=list)  # ids, with titles or addresses

    def add(self, pk: int, name: str) -> None:
        self.count += 1
        if len(self.examples) < EXAMPLES:
            self.examples.append((pk, name))


@dataclass(slots=True)
class Effect:
    kind: str
    pattern: str
    approved: Hits = field(default_factory=Hits)
    queued: Hits = field(default_factory=Hits)
    urls: Hits = field(default_factory=Hits)

    @property
    def harm(self) -> tuple[int, int, int]:
        return self.approved.count, self.queued.count, self.urls.count

    def add(self, pk: int, status: str, name: str) -> None:
        (self.approved if status == Resource.Status.APPROVED else self.queued).add(pk, name)


def screen(topic: Topic, proposals: Iterable[ProposedExclusion]) -> tuple[list[ProposedExclusion], list[str]]:
    """Those that are new, tidied, and a sentence on each of the others."""
    known = {ProposedExclusion(*rule).key: "is excluded already" for rule in topic.rules.values_list("kind", "pattern")}
    for text, role in topic.keywords.values_list("text", "role"):
        clash = f"is a {role} keyword. Remove it there first"
        known[ProposedExclusion(KEYWORD, text).key] = "is excluded already" if role == Role.EXCLUDE else clash
    new, problems = {}, []
    for given in proposals:
        try:
            proposal = given.tidied()
        except ValueError as error:
            problems.append(str(error))
            continue
        if proposal.key in known:
            problems.append(f"“{proposal.pattern}” {known[proposal.key]}.")
        else:
            new[proposal.key] = proposal
    return list(new.values()), problems


def effects(
    topic: Topic, proposals: Collection[ProposedExclusion], progress: Progress = lambda _: None
) -> list[Effect]:
    """For screened proposals, the most harmful first. Nothing is changed."""
    found = {proposal: Effect(*proposal) for proposal in proposals}
    if rules := [UrlRule(kind=kind, pattern=pattern) for kind, pattern in proposals if kind != KEYWORD]:
        progress("Looking through the waiting URLs")
        exclusions = Exclusions(rules)
        # Each is counted under every rule that matches it, since the curator may save only one of them.
        for _, pk, address in matching_urls(topic, exclusions):
            for rule in exclusions.all_matches(address):
                found[ProposedExclusion(rule.kind, rule.pattern)].urls.add(pk, address)
        for ids in chunks(pk for _, pk, _ in matching_resources(topic, exclusions)):
            for pk, status, title, url in (
                (topic.resources.public() | _facing_rules(topic))
                .filter(pk__in=ids)
                .values_list("pk", "status", "title", "url")
            ):
                for rule in exclusions.all_matches(url):
                    found[ProposedExclusion(rule.kind, rule.pattern)].add(pk, status, title or url)
    words = [pattern for kind, pattern in proposals if kind == KEYWORD]
    for word, pk, status, name in holders(topic, topic.resources.public() | facing_keywords(topic), words, progress):
        found[ProposedExclusion(KEYWORD, word)].add(pk, status, name)
    return sorted(found.values(), key=lambda effect: effect.harm, reverse=True)


def holders(
    topic: Topic, resources: QuerySet[Resource], words: Collection[str], progress: Progress
) -> Iterator[tuple[str, int, str, str]]:
    """Each word with the id, status and name of each resource that holds it, other than inside a longer keyword."""
    if not words:
        return
    wanted = {Term(word, Role.EXCLUDE) for word in words}
    matcher, total = Matcher([*topic.terms(), *wanted]), resources.count()
    for number, ids in enumerate(id_chunks(resources, TEXTS_AT_ONCE)):
        progress(f"{number * TEXTS_AT_ONCE:,} of {total:,} resources read")
        rows = Resource.objects.filter(pk__in=ids).values_list(
            "pk", "status", "title", "url", "synopsis", "full_text__text"
        )
        for pk, status, title, url, synopsis, text in rows:
            held = matcher.count(title) + matcher.count(text or synopsis)
            yield from ((term.text, pk, status, title or url) for term in held if term in wanted)


def facing_keywords(topic: Topic) -> QuerySet[Resource]:
    """The queued resources that an exclusion keyword may set aside: only the crawler's own finds."""
    return _facing_rules(topic).filter(origin=Resource.Origin.CRAWLED)


def _facing_rules(topic: Topic) -> QuerySet[Resource]:
    """What a person put in the queue stays there, whatever the rules."""
    return topic.resources.queued().filter(keep_in_queue=False)
