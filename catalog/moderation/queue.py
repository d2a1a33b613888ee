"""What awaits a moderator, and in which order. The order itself is catalog.moderation.queue_order."""

from collections import Counter
from collections.abc import Iterator, Sequence

from django.db.models import F, QuerySet

from catalog.models import Resource, Topic
from catalog.moderation.queue_order import EVEN_ODDS, QueueItem, arranged

ARRANGED_ITEMS = 600  # the rest follow by score alone, and are arranged when they come nearer the front
DOUBTFUL_ITEMS = 50  # on each side of even odds
SPOT_CHECKS = 5
LEARNED_ASIDES = (Resource.Aside.OTHER_SUBJECT, Resource.Aside.UNLIKELY)
SHUFFLE = F("pk") * 1_327_217_885 % 2_147_483_647  # looks random, and is the same on every machine


def in_review_order(topic: Topic, among: QuerySet[Resource] | None = None, shown: Sequence[str] = ()) -> Iterator[int]:
    """The ids of the topic's queue, with a few that the models set aside. Taking only the first ones is cheap.

    `among` narrows the choice, and `shown` names the sites of what the moderator has just seen.
    """
    pending = (Resource.objects.all() if among is None else among).filter(topic=topic, status=Resource.Status.PENDING)
    queue = pending.filter(aside="").order_by("-score", "pk")
    front = _front(queue)
    lost = list(pending.filter(aside__in=LEARNED_ASIDES).order_by(SHUFFLE).values_list("pk", flat=True)[:SPOT_CHECKS])
    yield from arranged(front, _candidates(Resource.objects.filter(pk__in=lost).order_by(SHUFFLE), SPOT_CHECKS), shown)
    given = {item.id for item in front}
    yield from (pk for pk in queue.values_list("pk", flat=True) if pk not in given)


def flagged(topic: Topic) -> QuerySet[Resource]:
    """What is public, and should be looked at again."""
    return Resource.objects.public().filter(topic=topic).flagged()


def _front(queue: QuerySet[Resource]) -> list[QueueItem]:
    found = _candidates(queue, ARRANGED_ITEMS)
    if len(found) == ARRANGED_ITEMS:
        site, items = Counter(item.site for item in found).most_common(1)[0]
        if items > ARRANGED_ITEMS / 2:
            found += _candidates(queue.exclude(site=site), ARRANGED_ITEMS // 2)
        found += _candidates(queue.filter(score__gte=EVEN_ODDS).order_by("score", "pk"), DOUBTFUL_ITEMS)
        found += _candidates(queue.filter(score__lt=EVEN_ODDS), DOUBTFUL_ITEMS)
    return list({item.id: item for item in found}.values())


def _candidates(rows: QuerySet[Resource], most: int) -> list[QueueItem]:
    return [QueueItem(*row) for row in rows.values_list("pk", "score", "site")[:most]]
