"""What the models may learn from: what a person decided, imported with a verdict, or gave as an example."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice, zip_longest

from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet, Sum
from django.db.models.functions import Left

from catalog.db.chunks import chunks, id_chunks
from catalog.models import Decision, Resource, Topic

MAX_DECISIONS = 10_000
MAX_TEXT_CHARS = 100_000
TEXTS_AT_ONCE = 100


@dataclass(frozen=True, slots=True)
class Judged:
    title: str
    text: str
    on_topic: bool
    category: str  # a slug, or empty


def decided(topic: Topic) -> QuerySet[Resource]:
    """A duplicate or a poor page may well be on topic, so its rejection teaches nothing."""
    off_topic = Q(status=Resource.Status.REJECTED, rejection=Resource.Rejection.OFF_TOPIC)
    return topic.resources.filter(Q(status=Resource.Status.APPROVED) | off_topic, merged_into=None)


def summary(topic: Topic) -> tuple[object, ...]:
    """Changes whenever the material does, and reads no text."""
    resources = decided(topic).aggregate(
        Count("pk"),
        Sum("pk"),
        Sum("version"),
        Sum("primary_category"),
        fetched=Count("pk", filter=~Q(format="")),  # a bookmark gets its text later, with no decision
    )
    examples = topic.examples.aggregate(
        Count("pk"), on=Sum("pk", filter=Q(on_topic=True)), filed=Sum(F("pk") * F("category__pk"))
    )
    return (*resources.values(), *examples.values())


def material(topic: Topic, most_decisions: int = MAX_DECISIONS) -> Iterator[Judged]:
    return (each for each in chain(_examples(topic), _decisions(topic, most_decisions)) if each.title or each.text)


def _examples(topic: Topic) -> Iterator[Judged]:
    for ids in id_chunks(topic.examples.all(), TEXTS_AT_ONCE):
        rows = topic.examples.filter(pk__in=ids).order_by("pk").annotate(opening=Left("text", MAX_TEXT_CHARS))
        for title, text, on_topic, slug in rows.values_list("title", "opening", "on_topic", "category__slug"):
            yield Judged(title, text, on_topic, slug or "")


def _decisions(topic: Topic, most: int) -> Iterator[Judged]:
    approvals = Decision.objects.filter(resource=OuterRef("pk"), action=Decision.Action.APPROVE)
    for ids in chunks(sorted(_latest_of_each_kind(topic, most)), TEXTS_AT_ONCE):
        rows = decided(topic).filter(pk__in=ids).order_by("pk")
        for title, text, synopsis, status, slug, edited, was_seen in rows.values_list(
            *("title", Left("full_text__text", MAX_TEXT_CHARS), "synopsis", "status"),
            *("primary_category__slug", "edited_fields", Exists(approvals)),
        ):
            # The crawler may have guessed the category of what was imported as approved.
            is_a_persons = was_seen or "primary_category" in edited
            yield Judged(title, text or synopsis, status == Resource.Status.APPROVED, (is_a_persons and slug) or "")


def _latest_of_each_kind(topic: Topic, most: int) -> Iterator[int]:
    """Where there are too many, the largest categories give way first. Rejections count as one more category."""
    kinds = defaultdict(list)
    latest = decided(topic).order_by("-decided_at", "-pk")
    for pk, status, category in latest.values_list("pk", "status", "primary_category"):
        kinds[category if status == Resource.Status.APPROVED else status].append(pk)
    return islice(filter(None, chain.from_iterable(zip_longest(*kinds.values()))), most)
