"""All that is stored about visitors: how often something was done in a month."""

from django.db import models

from catalog.models.topic import MAX_KEYWORD_CHARS, Topic


class VisitCount(models.Model):
    class Action(models.TextChoices):
        SEARCHED = "searched", "Searches"
        FOUND_NOTHING = "found nothing", "Searches that found nothing"
        OPENED = "opened", "Records opened"
        FOLLOWED = "followed", "Links followed"

    SEARCHES = (Action.SEARCHED, Action.FOUND_NOTHING)
    TOTAL = 0  # the key of the row that counts the whole month
    MIN_REPEATS = 2  # in one month, before a query's words are stored or shown

    topic = models.ForeignKey(Topic, models.CASCADE, related_name="visit_counts", db_index=False)
    month = models.DateField()  # its first day
    action = models.CharField(max_length=15, choices=Action)
    key = models.BigIntegerField()  # a resource's id, the hash of a query, or TOTAL
    query = models.CharField(max_length=MAX_KEYWORD_CHARS, blank=True)
    count = models.PositiveBigIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["topic", "month", "action", "key"], name="visit_count_once")]

    def __str__(self) -> str:
        return f"{self.get_action_display()} in {self.month:%B %Y}: {self.count}"
