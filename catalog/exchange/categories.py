"""Which of a topic's categories a name in a file stands for."""

from django.db import transaction
from django.utils.text import slugify

from catalog.models import ImportedCategory, Topic

_key = ImportedCategory.key_of


class CategoryNames:
    """Knows a category by its name, its slug, and the names that it had before it was renamed or merged."""

    def __init__(self, topic: Topic) -> None:
        self._topic = topic
        stored = list(topic.categories.all())
        self.count = len(stored)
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
        return pk

    def was_deleted(self, name: str) -> bool:
        return not self.find(name) and _key(name) in self._remembered

    def make(self, name: str) -> None:
        with transaction.atomic():
            pk = self._topic.categories.create(name=name, position=self.count).pk
            self._remember(_key(name), pk, was_made=True)
        self._ids[_key(name)] = pk
        self.count += 1
        self._topic.revise()

    def _remember(self, key: int, pk: int, was_made: bool) -> None:
        values = {"category_id": pk, "was_made": was_made}
        ImportedCategory.objects.update_or_create(topic=self._topic, key=key, defaults=values)
        self._remembered[key] = pk
