"""Changes to a topic's keywords. The crawler notices them, and judges the stored text again."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from django.db import transaction
from django.db.models import QuerySet

from canon.keywords import Role, Term
from catalog.db.chunks import chunks, id_chunks
from catalog.models import Keyword, Topic


@dataclass(slots=True)
class Added:
    new: int = 0
    updated: int = 0
    unchanged: int = 0
    problems: list[str] = field(default_factory=list)

    @property
    def changed(self) -> bool:
        return bool(self.new or self.updated)

    def __str__(self) -> str:
        return f"Keywords: {self.new:,} added, {self.updated:,} updated, {self.unchanged:,} there already."


def add_keywords(topic: Topic, terms: Iterable[Term]) -> Added:
    """Adding takes nothing away: a keyword that is there already can gain aliases and become core, and no more."""
    added = Added()
    for chunk in chunks(terms):
        with transaction.atomic():
            Topic.objects.select_for_update().only("pk").get(pk=topic.pk)
            _add(topic, chunk, added)
    if added.changed:
        topic.revise()
    return added


def set_role(topic: Topic, keywords: QuerySet[Keyword], role: Role) -> int:
    changed = keywords.filter(topic=topic).exclude(role=role.value).update(role=role.value)
    topic.revise()
    return changed


def remove_keywords(topic: Topic, keywords: QuerySet[Keyword]) -> int:
    removed = sum(topic.keywords.filter(pk__in=ids).delete()[0] for ids in id_chunks(keywords))
    topic.revise()
    return removed


def _add(topic: Topic, terms: list[Term], added: Added) -> None:
    keys = [Keyword.key_of(term.text) for term in terms]
    stored = {keyword.key: keyword for keyword in topic.keywords.filter(key__in=keys)}
    new: dict[int, Keyword] = {}
    for key, term in zip(keys, terms, strict=True):
        if key in stored:
            _enrich(stored[key], term, added)
        elif key not in new:
            new[key] = Keyword(topic=topic, key=key, text=term.text, role=term.role.value)
            new[key].aliases, new[key].capitals_only = list(term.aliases), term.capitals_only
    added.new += len(Keyword.objects.bulk_create(new.values()))


def _enrich(keyword: Keyword, term: Term, added: Added) -> None:
    if (keyword.role == Role.EXCLUDE) != (term.role == Role.EXCLUDE):
        role = "an exclusion" if keyword.role == Role.EXCLUDE else f"a {keyword.role} keyword"
        added.problems.append(f"“{term.text}” was left out, since “{keyword}” is {role}. Remove that first.")
        return
    before = keyword.term
    keyword.aliases = list(dict.fromkeys([*keyword.aliases, *term.aliases]))
    keyword.capitals_only |= term.capitals_only
    if term.role == Role.CORE:
        keyword.role = Role.CORE.value
    if keyword.term == before:
        added.unchanged += 1
    else:
        keyword.save()
        added.updated += 1
