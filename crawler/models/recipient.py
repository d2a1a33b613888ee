from django.db import models

from catalog.models import Topic


class Recipient(models.Model):
    """Someone who gets a topic's e-mail."""

    topic = models.ForeignKey(Topic, models.CASCADE, related_name="recipients", db_index=False)
    email = models.EmailField("e-mail address")
    weekly = models.BooleanField("the weekly summary", default=True)
    stalls = models.BooleanField("a warning when crawling stalls", default=True)

    # What was last sent. Only the machine that changes one of these sends the message.
    last_week = models.BigIntegerField(default=-1, editable=False)  # the ordinal of its Monday
    last_stall = models.BigIntegerField(default=-1, editable=False)  # the pages that had been fetched by then

    class Meta:
        ordering = ["email"]
        constraints = [models.UniqueConstraint(fields=["topic", "email"], name="recipient_once_in_topic")]

    def __str__(self) -> str:
        return self.email
