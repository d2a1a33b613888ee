from django.db import models
from django.utils import timezone

from catalog.models import Topic


class Suggestion(models.Model):
    """That someone suggested a link, kept for a day so that all web servers count towards the same limits."""

    topic = models.ForeignKey(Topic, models.CASCADE, related_name="+")
    client = models.BigIntegerField()  # a hash of the visitor's network address
    at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Suggestion at {self.at}"
