"""What imports remember about the categories that they have named."""

from django.db import models

from canon.urls import text_key
from catalog.models.topic import Category, Topic


class ImportedCategory(models.Model):
    """A name in a file, and the category that it stood for. It follows a renaming and outlasts a deletion."""

    topic = models.ForeignKey(Topic, models.CASCADE, related_name="+", db_index=False)
    key = models.BigIntegerField()
    category = models.ForeignKey(Category, models.SET_NULL, null=True, related_name="+")
    was_made = models.BooleanField(default=False)  # by the import, and not by a curator

    class Meta:
        constraints = [models.UniqueConstraint(fields=["topic", "key"], name="imported_category_once_in_topic")]

    def __str__(self) -> str:
        return str(self.category or "A deleted category")

    @staticmethod
    def key_of(name: str) -> int:
        return text_key(" ".join(name.casefold().split()))
