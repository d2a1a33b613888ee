"""What people have said about the spellings of names."""

from django.db import models

from catalog.models.decision import Decision
from catalog.models.topic import Topic


class NameField(models.TextChoices):
    AUTHORS = "authors", "Authors"
    PUBLISHER = "publisher", "Publishers"


class MergedName(models.Model):
    """A spelling that gives way to another, in later finds and imports too. catalog.moderation.names applies it."""

    topic = models.ForeignKey(Topic, models.CASCADE, related_name="merged_names", db_index=False)
    field = models.CharField(max_length=20, choices=NameField)
    spelling = models.TextField()
    key = models.BigIntegerField()  # canon.urls.text_key of the spelling
    preferred = models.TextField()
    batch = models.ForeignKey(Decision, models.CASCADE, related_name="merged_names")

    class Meta:
        indexes = [models.Index(fields=["topic", "key"], name="merged_name_key")]

    def __str__(self) -> str:
        return f"“{self.spelling}” as “{self.preferred}”"


class DistinctNames(models.Model):
    """A dismissed proposal. No two of its spellings are proposed together again."""

    topic = models.ForeignKey(Topic, models.CASCADE, related_name="distinct_names")
    field = models.CharField(max_length=20, choices=NameField)
    spellings = models.JSONField()

    class Meta:
        verbose_name_plural = "distinct names"

    def __str__(self) -> str:
        return "; ".join(self.spellings)
