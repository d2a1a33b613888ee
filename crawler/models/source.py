"""The pages, feeds, sitemaps and repositories that a topic watches, and what they have listed."""

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models

from catalog.models import Topic
from crawler.models.leased import LeasedItem
from crawler.models.url import Url

MAX_SOURCES = 500  # in a topic
MAX_EVERY_DAYS = 365
DAY_SECONDS = 24 * 3600


class WatchedSource(LeasedItem):
    class Kind(models.TextChoices):
        PAGE = "page"
        FEED = "feed"
        SITEMAP = "sitemap"
        REPOSITORY = "repository"

    topic = models.ForeignKey(Topic, models.CASCADE, related_name="sources")
    url = models.TextField("address")
    every_days = models.PositiveSmallIntegerField(
        "days between checks", default=7, validators=[MinValueValidator(1), MaxValueValidator(MAX_EVERY_DAYS)]
    )
    take_all = models.BooleanField("queue all that it lists, whatever its keywords", default=False)
    added_by = models.CharField(max_length=150, blank=True)  # empty if a topic file brought it
    due_at = models.FloatField(default=0)  # there is always a next time

    kind = models.CharField(max_length=10, choices=Kind, blank=True)  # empty until it has been worked out
    list_url = models.TextField(blank=True)  # what is really read, such as the feed that `url` announces
    checked_at = models.DateTimeField(null=True, blank=True)
    listed = models.PositiveIntegerField(default=0)  # at the last check
    new = models.PositiveIntegerField(default=0)  # those of them that the topic did not know
    trouble = models.TextField(blank=True)

    # How far a repository has been harvested. Both times are by its own clock.
    harvested_to = models.DateTimeField(null=True, blank=True)
    harvest_began = models.DateTimeField(null=True, blank=True)  # of the harvest that is under way
    resumption_token = models.TextField(blank=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.url

    def change(self, every_days: int, take_all: bool) -> None:
        """Save new settings. A source that now takes all is read again from the start, for what it passed over."""
        if (every_days, take_all) == (self.every_days, self.take_all):
            return
        sooner_by = (self.every_days - every_days) * DAY_SECONDS
        fields: dict[str, object] = {"due_at": max(self.due_at - sooner_by, 0) if self.checked_at else 0}
        if take_all and not self.take_all:
            fields = {"due_at": 0, "harvested_to": None, "resumption_token": ""}
        WatchedSource.objects.filter(pk=self.pk).update(every_days=every_days, take_all=take_all, lease=0, **fields)
        self.topic.revise()


class SourceEntry(models.Model):
    """A repository's record, or anything listed by a source that takes all."""

    source = models.ForeignKey(WatchedSource, models.CASCADE, related_name="entries", db_index=False)
    key = models.BigIntegerField()  # a hash of the record's identifier, or else of the address
    url = models.ForeignKey(Url, models.CASCADE, related_name="source_entries")
    record = models.JSONField(default=dict)  # Dublin Core values by element; emptied once it is settled
    is_settled = models.BooleanField(default=False)  # its address has been fetched, and the outcome dealt with
    is_deleted = models.BooleanField(default=False)  # by its repository

    class Meta:
        verbose_name_plural = "source entries"
        constraints = [models.UniqueConstraint(fields=["source", "key"], name="entry_once_in_source")]
        indexes = [models.Index(fields=["source", "is_settled"], name="entry_unsettled")]

    def __str__(self) -> str:
        return f"Entry of {self.source}"
