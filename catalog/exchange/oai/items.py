"""A topic's items, with datestamps that move only when what a harvester would get has changed.

Lists are in the order of ids, which never change, so no edit can make a list skip or repeat an item.
"""

from collections.abc import Collection, Sequence

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from canon.urls import text_key
from catalog.db.bulk import update_models
from catalog.exchange.oai.arguments import ListSelection
from catalog.exchange.oai.dublin_core import Elements, elements_of
from catalog.models import ChangeCounter, Resource, Topic
from catalog.models.oai_item import TOUCHED, OaiItem
from catalog.record import record_of

PAGE_ITEMS = 100
VERSION = 1  # raise it when records are written differently, so that harvesters get those that now differ


class TopicItems:
    def __init__(self, topic: Topic) -> None:
        self._topic = topic
        categories = {category.pk: category for category in topic.categories.all()}
        self._specs = {
            pk: f"{categories[category.parent_id].slug}:{category.slug}" if category.parent_id else category.slug
            for pk, category in categories.items()
        }
        self.sets = {self._specs[pk]: category for pk, category in categories.items()}
        self._basis = text_key(repr((VERSION, sorted((spec, each.name) for spec, each in self.sets.items()))))

    def get(self, resource_id: int) -> OaiItem | None:
        found = self._brought_up_to_date(list(OaiItem.objects.filter(topic=self._topic, pk=resource_id)))
        return next(iter(found), None)

    def page(self, selection: ListSelection) -> tuple[list[OaiItem], int | None]:
        """Some items, and the id of the next one if there are more."""
        if not selection.resumes_at:
            _wait_for_changes_under_way()
        # The item that a token names is given even if it has left the selection, so that no list ends in an error.
        may_be_selected = _condition(selection) | ~Q(compared_under=self._basis) | Q(pk=selection.resumes_at)
        candidates = OaiItem.objects.filter(may_be_selected, topic=self._topic).order_by("pk")
        items: list[OaiItem] = []
        start = selection.resumes_at
        while len(items) <= PAGE_ITEMS:
            batch = self._brought_up_to_date(list(candidates.filter(pk__gte=start)[: PAGE_ITEMS + 1]))
            items += (item for item in batch if item.pk == selection.resumes_at or _is_selected(item, selection))
            if len(batch) <= PAGE_ITEMS:
                break
            start = batch[-1].pk + 1
        return items[:PAGE_ITEMS], items[PAGE_ITEMS].pk if len(items) > PAGE_ITEMS else None

    def records(self, items: Sequence[OaiItem]) -> dict[int, Elements]:
        """Of those that are public at this moment, by id."""
        resources = self._public([item.pk for item in items if not item.is_deleted])
        return {pk: _elements(resource) for pk, resource in resources.items()}

    def _public(self, ids: Collection[int]) -> dict[int, Resource]:
        return Resource.objects.public().select_related("primary_category", "secondary_category").in_bulk(ids)

    def _brought_up_to_date(self, items: list[OaiItem]) -> list[OaiItem]:
        if not (stale := [item.pk for item in items if item.compared_under != self._basis]):
            return items
        with transaction.atomic():  # the lock makes a change that comes meanwhile touch its item after this, not before
            locked = {item.pk: item for item in OaiItem.objects.filter(pk__in=stale).order_by("pk").select_for_update()}
            resources = self._public(stale)
            for pk, item in locked.items():
                self._compare(item, resources.get(pk))
            update_models(list(locked.values()), ["compared_under", "datestamp", "digest", "sets"])
        return [locked.get(item.pk, item) for item in items]

    def _compare(self, item: OaiItem, resource: Resource | None) -> None:
        """A deleted item keeps its sets, so that those who harvest only one of them learn of the deletion."""
        digest = None
        if resource:
            specs = (self._specs[category.pk] for category in resource.categories if category.pk in self._specs)
            item.sets = "".join(f" {spec}:" for spec in specs)
            digest = text_key(repr((item.sets, _elements(resource))))
        if digest != item.digest:
            changed_at = item.touched_at if item.compared_under == TOUCHED else timezone.now()
            item.digest, item.datestamp = digest, changed_at.replace(microsecond=0)
        item.compared_under = self._basis


def _elements(resource: Resource) -> Elements:
    return elements_of(record_of(resource, other_urls=(), keywords=()))


def _condition(selection: ListSelection) -> Q:
    dates = {"datestamp__gte": selection.start, "datestamp__lte": selection.end}
    in_set = Q(sets__contains=f" {selection.set_spec}:" if selection.set_spec else "")
    return in_set & Q(**{lookup: moment for lookup, moment in dates.items() if moment})


def _is_selected(item: OaiItem, selection: ListSelection) -> bool:
    moment = item.datestamp
    is_in_set = not selection.set_spec or f" {selection.set_spec}:" in item.sets
    return is_in_set and (selection.start or moment) <= moment <= (selection.end or moment)


@transaction.atomic
def _wait_for_changes_under_way() -> None:
    """One that is dated before this reply and commits after it would be in neither this harvest nor the next."""
    ChangeCounter.objects.select_for_update().first()
