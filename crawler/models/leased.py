from django.db import models


class LeasedItem(models.Model):
    """Work that comes due, and that one worker at a time takes through crawler.frontier.leased_queue."""

    due_at = models.FloatField(null=True)  # null when there is nothing to do
    lease = models.BigIntegerField(default=0)
    claims = models.PositiveSmallIntegerField(default=0)  # attempts that were begun and never ended

    class Meta:
        abstract = True
