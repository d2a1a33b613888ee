"""From the two queues that crawler.frontier.leased_queue replaced, with their arguments' old names."""

from django.db.models import QuerySet

from crawler.frontier import leased_queue
from crawler.frontier.leased_queue import Item


def due(errands: QuerySet[Item]) -> QuerySet[Item]:
    return leased_queue.due(errands)


def claim(errand: Item) -> bool:
    return leased_queue.claim(errand)


def unchanged(errand: Item) -> QuerySet[Item]:
    return leased_queue.unchanged(errand)


def is_fatal(errand: Item) -> bool:
    return leased_queue.is_fatal(errand)


def take_due(appointments: QuerySet[Item], most: int) -> list[Item]:
    return leased_queue.take_due(appointments, most)
