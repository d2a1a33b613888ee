"""Addresses that are checked on a schedule, and how full each machine's archive is."""

from django.db import models

from catalog.models import Resource, Topic
from crawler.models.leased import LeasedItem
from crawler.models.url import Url

MAX_VALIDATOR_CHARS = 255


class Recheck(LeasedItem):
    """An address to request again, with the validators for a conditional request."""

    address = models.TextField()
    due_at = models.FloatField(default=0, db_index=True)  # there is always a next time
    etag = models.CharField(max_length=MAX_VALIDATOR_CHARS, blank=True)
    last_modified = models.CharField(max_length=MAX_VALIDATOR_CHARS, blank=True)
    checked_at = models.DateTimeField("last checked", null=True)
    reason = models.TextField(blank=True)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.address


class LinkCheck(Recheck):
    """What is known of an approved resource's main address. Another address starts afresh."""

    resource = models.OneToOneField(Resource, models.CASCADE, primary_key=True, related_name="link_check")
    alive_at = models.DateTimeField("last seen alive", null=True)
    failures = models.PositiveIntegerField(default=0)  # those that count, since it was last seen alive
    failing_since = models.DateTimeField(null=True)
    fingerprints = models.JSONField(default=list)  # of the text, as it was when it last changed
    on_topic = models.BooleanField(default=False)  # whether that text passed the gate


class Revisit(Recheck):
    """A hub, feed or sitemap that has led to finds."""

    url = models.OneToOneField(Url, models.CASCADE, primary_key=True, related_name="revisit")
    interval = models.FloatField()  # seconds
    links_key = models.BigIntegerField(default=0)  # a hash of the addresses that it last listed


class ArchiveUse(models.Model):
    """Each machine keeps its own WARC files, so it tells the others how they stand."""

    topic = models.ForeignKey(Topic, models.CASCADE, related_name="archives", db_index=False)
    machine = models.CharField(max_length=255)
    size = models.PositiveBigIntegerField(default=0)  # bytes
    is_full = models.BooleanField(default=False)
    reaches_back_to = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["topic", "machine"], name="archive_once_on_machine")]

    def __str__(self) -> str:
        return f"Archive on {self.machine}"
