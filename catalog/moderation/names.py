"""Merges the spellings of an author or a publisher, in the resources that there are and in those that come later.

A merge is a batch. It changes a spelling and nothing else, so a field that was a guess stays one.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.utils.text import Truncator

from canon.urls import text_key
from catalog.models import Decision, MergedName, NameField, Resource, Topic
from catalog.moderation import batches
from catalog.moderation.batches import ResourceChange
from catalog.moderation.decisions import decide

MAX_SPELLINGS = 50  # in one merge
MAX_DESCRIBED_CHARS = 300
ROWS_AT_ONCE = 5000
NAME_COLUMNS = ("authors", "corporate_authors", "publisher")


def count_names(topic: Topic, field: str) -> tuple[Counter[str], set[str]]:
    """How many resources have each spelling, and which spellings are organisations'. Rejected ones do not count."""
    spellings: list[str] = []
    organisations: set[str] = set()
    resources = topic.resources.exclude(status=Resource.Status.REJECTED)
    for names, corporate in _scan(resources, field, "corporate_authors"):
        spellings += set(as_list(names))
        organisations.update(corporate if field == NameField.AUTHORS else as_list(names))
    return Counter(spellings), organisations


def resources_naming(topic: Topic, field: str, spellings: Collection[str]) -> list[int]:
    """Compared here, since MySQL takes no notice of case and accents."""
    wanted = set(spellings)
    rows = _scan(topic.resources.filter(merged_into=None), "pk", field)
    return sorted(pk for pk, names in rows if not wanted.isdisjoint(as_list(names)))


@transaction.atomic
def begin_merge(topic: Topic, field: str, spellings: Iterable[str], preferred: str, user: User | None) -> Decision:
    """From now on it applies to finds and imports. Carry out `respelling` on the resources that there are."""
    others = [spelling for spelling in dict.fromkeys(spellings) if spelling != preferred]
    listed = Truncator(", ".join(f"“{spelling}”" for spelling in others)).chars(MAX_DESCRIBED_CHARS)
    noun = "author" if field == NameField.AUTHORS else "publisher"
    batch = batches.begin(topic.pk, user, f"Merge the {noun} {listed} into “{preferred}”")
    MergedName.objects.bulk_create(
        MergedName(topic=topic, field=field, spelling=other, key=text_key(other), preferred=preferred, batch=batch)
        for other in others
    )
    return batch


def respelling(batch: Decision) -> ResourceChange:
    rules = list(batch.merged_names.all())
    return lambda resource: _respell(resource, rules, batch.user)


class Spellings:
    """A topic's merges. Where two disagree, the later one holds."""

    def __init__(self, topic_id: int) -> None:
        self._rules: dict[tuple[str, str], MergedName] = {}
        for rule in MergedName.objects.filter(topic=topic_id).order_by("batch"):
            self._rules.pop((rule.field, rule.preferred), None)  # so that no chain of rules is a circle
            self._rules[rule.field, rule.spelling] = rule

    def preferred(self, field: str, name: str) -> str:
        while rule := self._rules.get((field, name)):
            name = rule.preferred
        return name

    def respelled(self, values: Mapping[str, Any]) -> dict[str, Any]:
        """Those of a record's names that the merges change, as they make them."""
        changed: dict[str, Any] = {}
        for column in values.keys() & NAME_COLUMNS:
            field = NameField.PUBLISHER if column == "publisher" else NameField.AUTHORS
            given = as_list(values[column])
            if (names := [self.preferred(field, name) for name in given]) != given:
                changed[column] = names[0] if field == NameField.PUBLISHER else list(dict.fromkeys(names))
        return changed

    def apply(self, resource: Resource, fields: Collection[str]) -> None:
        """Respell a stored resource, and bring it up to date. A merge that a person undid for it is left out."""
        with transaction.atomic():
            if not Resource.objects.select_for_update().filter(pk=resource.pk, merged_into=None).first():
                return
            resource.refresh_from_db()
            undone = resource.decisions.filter(action=Decision.Action.RESPELL).exclude(undone_by=None)
            left_out = set(undone.values_list("follows", flat=True))
            while rules := [rule for rule in self._rules_for(resource, fields) if rule.batch_id not in left_out]:
                _respell(resource, [rule for rule in rules if rule.batch_id == rules[0].batch_id], None)

    def _rules_for(self, resource: Resource, fields: Collection[str]) -> list[MergedName]:
        names = ((field, name) for field in fields for name in as_list(getattr(resource, field)))
        return [self._rules[name] for name in names if name in self._rules]


def respell_find(resource: Resource) -> None:
    """Give a stored find the merged spellings, except in a field that a person has written."""
    fields = [field for field in NameField.values if field not in resource.edited_fields]
    keys = [text_key(name) for field in fields for name in as_list(getattr(resource, field))]
    if keys and MergedName.objects.filter(topic=resource.topic_id, key__in=keys).exists():
        Spellings(resource.topic_id).apply(resource, fields)


def _respell(resource: Resource, rules: list[MergedName], user: User | None) -> Decision | None:
    """The rules are of one merge."""
    spellings = {rule.spelling for rule in rules}
    if not rules or spellings.isdisjoint(as_list(getattr(resource, rules[0].field))):
        return None
    preferred = rules[0].preferred
    changes: dict[str, Any] = {"publisher": preferred}
    if rules[0].field == NameField.AUTHORS:
        changes = {
            column: list(dict.fromkeys(preferred if name in spellings else name for name in getattr(resource, column)))
            for column in ("authors", "corporate_authors")
        }
    return decide(resource, user, Decision.Action.RESPELL, changes, follows=rules[0].batch)


def _scan(resources: QuerySet[Resource], *columns: str) -> Iterator[tuple[Any, ...]]:
    return resources.order_by().values_list(*columns).iterator(ROWS_AT_ONCE)


def as_list(value: str | list[str] | None) -> list[str]:
    return value if isinstance(value, list) else [value] if value else []
