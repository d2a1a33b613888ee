from typing import Any

from django.db import models

from catalog.models.resource import Resource
from catalog.models.topic import Category


class ModelDraft(models.Model):
    """What a language model suggests for a find. Only the review screen reads it, and only a person acts on it."""

    resource = models.OneToOneField(Resource, models.CASCADE, primary_key=True, related_name="model_draft")
    model = models.TextField(blank=True)  # its name
    # By the resource's field names, and "category" for a category's name. An empty one says that the work gives none.
    values = models.JSONField(default=dict)
    dropped = models.JSONField(default=list)  # the fields for which it gave something that is not in the document
    criteria = models.TextField(blank=True)  # the curator's, as they were when it answered
    meets_criteria = models.BooleanField(null=True)
    reason = models.TextField(blank=True)

    answered_with = models.BigIntegerField(null=True)  # a hash of the model's name and instructions; null until then
    asked_at = models.FloatField(default=0)
    failures = models.PositiveSmallIntegerField(default=0)  # in a row

    def __str__(self) -> str:
        return f"Draft of {self.resource}"

    def suggestions(self) -> dict[str, Any]:
        """The edits that accepting it would make. It leaves what a person has edited, and empties only a guess."""
        resource = self.resource
        offered = dict(self.values)
        if category := self._category(offered.pop("category", "")):
            offered["primary_category"] = category
        if offered.get("published") == resource.published[:4] != "":
            del offered["published"]  # the crawler may know the month too
        edits = {
            name: value
            for name, value in offered.items()
            if name not in (*resource.edited_fields, "corporate_authors")
            and value != getattr(resource, name)
            and (value or name in resource.doubtful)
        }
        if "authors" in edits:
            edits["corporate_authors"] = offered.get("corporate_authors", [])
        if category and category == resource.secondary_category and "primary_category" in edits:
            edits["secondary_category"] = resource.primary_category
        return edits

    def _category(self, name: str) -> Category | None:
        return self.resource.topic.categories.filter(name=name).first() if name else None
