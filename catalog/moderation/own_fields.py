"""Changes a topic's own fields. The caller is told first what a change would take from resources.

A field's definition changes at once. The values that resources hold follow in `rewrite`, a chunk at a time.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import F
from django.template.defaultfilters import pluralize

from catalog.db.change_log import announce, next_stamp
from catalog.db.chunks import id_chunks
from catalog.fields import FIELDS, PLAIN_FIELDS
from catalog.models import OwnField, Resource
from catalog.models.own_field import MAX_CHOICE_CHARS, MAX_CHOICES, MAX_OWN_FIELDS

REWRITTEN_AT_ONCE = 50  # each row takes a statement of its own
READ_AT_ONCE = 900

Replacements = Mapping[str, str]  # each value's new name, or "" if it is removed

_BUILT_IN = {
    *(field.name.replace("_", " ") for field in FIELDS),
    *(str(field.column.verbose_name).casefold() for field in PLAIN_FIELDS),
    *("author", "category", "date", "year", "keyword", "address", "status", "text"),
}


@dataclass(frozen=True, slots=True)
class FieldUsage:
    """How many resources hold each combination of values."""

    combinations: Counter[tuple[str, ...]]

    @classmethod
    def of(cls, own: OwnField) -> "FieldUsage":
        return cls(Counter(tuple(own.items_in(values)) for values in _stored_values(own)))

    @property
    def resources(self) -> int:
        return self.combinations.total()

    def by_value(self) -> Counter[str]:
        counts = Counter[str]()
        for items, count in self.combinations.items():
            counts.update(dict.fromkeys(items, count))
        return counts

    def values_after(self, replacements: Replacements) -> list[str]:
        """The commonest first."""
        return _replaced((value for value, _ in self.by_value().most_common()), replacements)

    def losses(self, kind: str, replacements: Replacements) -> list[str]:
        """A sentence for each thing that resources would lose."""
        sentences = [
            f"“{value}” would be taken off {_resources(count)}."
            for value, count in self.by_value().most_common()
            if replacements.get(value) == ""
        ]
        crowded = sum(count for items, count in self.combinations.items() if len(_replaced(items, replacements)) > 1)
        if kind == OwnField.Kind.CHOICE and crowded:
            sentences.append(f"Only the first value would be kept on {_resources(crowded)} with several.")
        return sentences


def check_name(own: OwnField, name: str) -> None:
    """Raises ValidationError."""
    others = list(own.topic.own_fields.exclude(pk=own.pk))
    if name.casefold() in (other.name.casefold() for other in others):
        raise ValidationError("The topic already has a field of this name.")
    if not own.pk and len(others) >= MAX_OWN_FIELDS:
        raise ValidationError(f"A topic can have {MAX_OWN_FIELDS} fields of its own.")
    check_not_built_in(name)


def check_not_built_in(name: str) -> None:
    if name.casefold() in _BUILT_IN:
        raise ValidationError("Every resource has a field of this name already. Choose another.")


def distinct_choices(choices: Iterable[str]) -> list[str]:
    """Of those that differ only in letter case, the first. Raises ValidationError."""
    distinct: dict[str, str] = {}
    for choice in choices:
        if len(choice) > MAX_CHOICE_CHARS:
            raise ValidationError(f"A choice may have {MAX_CHOICE_CHARS} characters, and “{choice[:40]}…” has more.")
        distinct.setdefault(choice.casefold(), choice)
    if len(distinct) > MAX_CHOICES:
        raise ValidationError(f"A field can have {MAX_CHOICES} choices, and this would have {len(distinct):,}.")
    return list(distinct.values())


def respellings(values: Iterable[str], choices: Iterable[str]) -> dict[str, str]:
    """For the values that differ from a choice only in letter case."""
    spelt = {choice.casefold(): choice for choice in choices}
    return {value: spelt[value.casefold()] for value in values if spelt.get(value.casefold(), value) != value}


@transaction.atomic
def save_field(own: OwnField, replacements: Replacements | None = None) -> None:
    """Store its definition. If it becomes private or public, every search index follows before its next answer."""
    replacements = replacements or {}
    stored = OwnField.objects.select_for_update().filter(pk=own.pk).first()
    former = {old: replacements.get(new, new) for old, new in own.former_choices.items()} | dict(replacements)
    current = {*own.choices, *replacements.values()}
    keeps_names = own.kind != OwnField.Kind.TEXT
    own.former_choices = {old: new for old, new in former.items() if keeps_names and new and old not in current}
    if stored:
        own.stamp = stored.stamp if stored.is_public == own.is_public else next_stamp()
    own.save()


@transaction.atomic
def put_in_order(fields: Sequence[OwnField]) -> None:
    for position, own in enumerate(fields):
        OwnField.objects.filter(pk=own.pk).update(position=position)


def rewrite(own: OwnField, replacements: Replacements, progress: Callable[[int], None] = lambda _: None) -> int:
    """Make the resources' values fit the field as it now is, and say how many changed. It can be run twice."""
    most = 1 if own.kind == OwnField.Kind.CHOICE else None
    return _rewrite(own, lambda items: _replaced(items, replacements)[:most], progress)


def hide_field(own: OwnField) -> None:
    own.is_public = False
    save_field(own)


def remove_field(own: OwnField, progress: Callable[[int], None] = lambda _: None) -> int:
    """Says how many resources lost a value."""
    hide_field(own)
    cleared = _rewrite(own, lambda _: [], progress)
    own.delete()
    return cleared


def _rewrite(own: OwnField, change: Callable[[list[str]], list[str]], progress: Callable[[int], None]) -> int:
    """The version rises, so that a form that was open meanwhile cannot put the old values back."""
    done = changed = 0
    for ids in id_chunks(own.holders(), REWRITTEN_AT_ONCE):
        with transaction.atomic():
            rows = Resource.objects.select_for_update().filter(pk__in=ids)
            public = []
            for pk, status, values, edited in list(rows.values_list("pk", "status", "own_values", "edited_fields")):
                if (items := change(own.items_in(values))) != values.get(own.stored_as, []):
                    after = {name: held for name, held in (values | {own.stored_as: items}).items() if held}
                    edited = [name for name in edited if items or name != own.key]  # an import may fill it again
                    rows.filter(pk=pk).update(own_values=after, edited_fields=edited, version=F("version") + 1)
                    public += [pk] if status == Resource.Status.APPROVED else []
                    changed += 1
            announce(public)
        progress(done := done + len(ids))
    return changed


def _stored_values(own: OwnField) -> Iterator[dict[str, list[str]]]:
    for ids in id_chunks(own.holders(), READ_AT_ONCE) if own.pk else ():
        yield from Resource.objects.filter(pk__in=ids).values_list("own_values", flat=True)


def _replaced(items: Iterable[str], replacements: Replacements) -> list[str]:
    return list(dict.fromkeys(filter(None, (replacements.get(item, item) for item in items))))


def _resources(count: int) -> str:
    return f"{count:,} resource{pluralize(count)}"
