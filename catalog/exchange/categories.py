"""Which of a topic's categories a name in a file stands for."""

from django.db import transaction
from django.utils.text import slugify

from catalog.models import Category, ImportedCategory, Topic
from catalog.moderation.categories import set_parent

_key = ImportedCategory.key_of


class CategoryNames:
    """Knows a category by its name, its slug, and the names that it had before it was renamed or merged.

    "Milling > Kilns" names the subcategory Kilns. If another parent has one of that name, the new one keeps both parts.
    """

    def __init__(self, topic: Topic) -> None:
        self._topic = topic
        stored = list(topic.categories.all())
        self.count = len(stored)
        self._parents = {each.pk: each.parent_id for each in stored}
        self._remembered = dict(ImportedCategory.objects.filter(topic=topic).values_list("key", "category"))
        self._ids = {key: pk for key, pk in self._remembered.items() if pk}
        self._ids |= {_key(slug): each.pk for each in stored for slug in (*each.former_slugs, each.slug)}
        self._ids |= {_key(each.name): each.pk for each in stored}
        # A slug is made from a category's first name. One that still fits the name is skipped, or "C" would find "C++".
        self._outdated_slugs = {
            slug: each.pk for each in stored for slug in (*each.former_slugs, each.slug) if slug != slugify(each.name)
        }

    def find(self, name: str) -> int | None:
        key = _key(name)
        if (pk := self._ids.get(key) or self._outdated_slugs.get(slugify(name))) and self._remembered.get(key) != pk:
            self._remember(key, pk, was_made=False)
        return pk or self._subcategory(name)

    def was_deleted(self, name: str) -> bool:
        return not self.find(name) and _key(name) in self._remembered

    def make(self, name: str) -> None:
        above, own_name = _levels(name)
        if above and not self.find(above) and not self.was_deleted(above):
            self.make(above)
        parent_id = self.find(above) if above else None
        parent_id = parent_id and (self._parents[parent_id] or parent_id)
        with transaction.atomic():
            category = self._topic.categories.create(
                name=name if self.find(own_name) else own_name, position=self.count
            )
            set_parent(category, Category.objects.filter(pk=parent_id or 0).first())
            self._remember(_key(name), category.pk, was_made=True)
        self._ids[_key(name)] = self._ids[_key(category.name)] = category.pk
        self._parents[category.pk] = parent_id
        self.count += 1
        self._topic.revise()

    def _subcategory(self, name: str) -> int | None:
        above, own_name = _levels(name)
        pk = self.find(own_name) if above else None
        return pk if pk and self._parents[pk] in (None, self.find(above)) else None

    def _remember(self, key: int, pk: int, was_made: bool) -> None:
        values = {"category_id": pk, "was_made": was_made}
        ImportedCategory.objects.update_or_create(topic=self._topic, key=key, defaults=values)
        self._remembered[key] = pk


def _levels(name: str) -> tuple[str, str]:
    """The parent's name, or "", and the category's own. A name with more levels than two is taken whole."""
    levels = [level.strip() for level in name.replace(" › ", " > ").split(" > ")]
    return (levels[0], levels[1]) if len(levels) == 2 and all(levels) else ("", name)
