from django.db import models

from crawler.models.leased import LeasedItem


class DraftingTurn(LeasedItem):
    """One row, whose lease is the right to ask the language model. It also holds the count for the daily budget."""

    day = models.DateField(null=True)
    asked = models.PositiveIntegerField(default=0)  # the finds that were sent on that day
    failures = models.PositiveSmallIntegerField(default=0)  # of the server, in a row
    trouble = models.TextField(blank=True)  # what went wrong the last time, if anything did

    def __str__(self) -> str:
        return f"{self.day}: {self.asked} asked"
