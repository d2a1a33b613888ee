"""What the models may learn from: what a person decided, imported with a verdict, or gave as an example."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice, zip_longest

from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet, Sum
from django.db.models.functions import Left

from canon.encoder import Encoder
from catalog.db.chunks import chunks, id_chunks
from catalog.models import Decision, Example, Resource, Topic
from catalog.moderation.queue import LEARNED_ASIDES
from catalog.search.semantic.pages import recall

MAX_DECISIONS = 10_000
MAX_TEXT_CHARS = 100_000
MAX_FINDS = 2_000
TEXTS_AT_ONCE = 100


@dataclass(frozen=True, slots=True)
class Judged:
    title: str
    text: str
    on_topic: bool
    category: str  # a slug, or empty
    is_sampled: bool = False  # it was one of a pool of finds, good and bad, and not picked by hand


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


def material(topic: Topic, most_decisions: int = MAX_DECISIONS, encoder: Encoder | None = None) -> Iterator[Judged]:
    """The encoder is reminded of each one's vector just before it comes."""
    judged = chain(_examples(topic, encoder), _decisions(topic, most_decisions, encoder))
    return (each for each in judged if each.title or each.text)


def undecided(topic: Topic) -> QuerySet[Resource]:
    return topic.resources.filter(status=Resource.Status.PENDING, aside__in=["", *LEARNED_ASIDES])


def latest_finds(topic: Topic, encoder: Encoder) -> Iterator[tuple[str, str]]:
    """Titles and texts that have no verdict, from which the sentence model can still learn."""
    for ids in chunks(list(undecided(topic).order_by("-pk").values_list("pk", flat=True)[:MAX_FINDS]), TEXTS_AT_ONCE):
        opening = Left("full_text__text", MAX_TEXT_CHARS)
        rows = Resource.objects.filter(pk__in=ids).values_list("pk", "title", opening, "synopsis")
        pages = {pk: (title, text or synopsis) for pk, title, text, synopsis in rows}
        recall(encoder, Resource, pages)
        yield from filter(any, pages.values())


def _examples(topic: Topic, encoder: Encoder | None) -> Iterator[Judged]:
    for ids in id_chunks(topic.examples.all(), TEXTS_AT_ONCE):
        rows = topic.examples.filter(pk__in=ids).order_by("pk").annotate(opening=Left("text", MAX_TEXT_CHARS))
        found = rows.values_list("pk", "title", "opening", "on_topic", "category__slug")
        recall(encoder, Example, {pk: (title, text) for pk, title, text, *_ in found})
        for _, title, text, on_topic, slug in found:
            yield Judged(title, text, on_topic, slug or "")


def _decisions(topic: Topic, most: int, encoder: Encoder | None) -> Iterator[Judged]:
    approvals = Decision.objects.filter(resource=OuterRef("pk"), action=Decision.Action.APPROVE)
    reviews = Decision.objects.filter(
        resource=OuterRef("pk"), action__in=[Decision.Action.APPROVE, Decision.Action.REJECT]
    )
    # An import with rejections is somebody's screening of a pool. One without them is a list of favourites.
    has_screened_imports = decided(topic).filter(~Exists(reviews), status=Resource.Status.REJECTED).exists()
    for ids in chunks(sorted(_latest_of_each_kind(topic, most)), TEXTS_AT_ONCE):
        rows = decided(topic).filter(pk__in=ids).order_by("pk")
        found = rows.values_list(
            *("pk", "title", Left("full_text__text", MAX_TEXT_CHARS), "synopsis", "status"),
            *("primary_category__slug", "edited_fields", Exists(approvals), Exists(reviews)),
        )
        recall(encoder, Resource, {pk: (title, text or synopsis) for pk, title, text, synopsis, *_ in found})
        for _, title, text, synopsis, status, slug, edited, was_seen, was_reviewed in found:
            # The crawler may have guessed the category of what was imported as approved.
            is_a_persons = was_seen or "primary_category" in edited
            category, is_sampled = (is_a_persons and slug) or "", was_reviewed or has_screened_imports
            yield Judged(title, text or synopsis, status == Resource.Status.APPROVED, category, is_sampled)


def _latest_of_each_kind(topic: Topic, most: int) -> Iterator[int]:
    """Where there are too many, the largest categories give way first. Rejections count as one more category."""
    kinds = defaultdict(list)
    latest = decided(topic).order_by("-decided_at", "-pk")
    for pk, status, category in latest.values_list("pk", "status", "primary_category"):
        kinds[category if status == Resource.Status.APPROVED else status].append(pk)
    return islice(filter(None, chain.from_iterable(zip_longest(*kinds.values()))), most)
