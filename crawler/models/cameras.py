"""Cameras to probe, the pages that wait for those probes, and where sites seem to be."""

from django.db import models

from canon.cameras import CameraKind
from canon.urls import MAX_HOST_CHARS
from catalog.models import Topic
from crawler.models.leased import LeasedItem
from crawler.models.url import Url


class Watch(LeasedItem):
    """An image or stream to probe, once for all the topic's pages that show it."""

    topic = models.ForeignKey(Topic, models.CASCADE, related_name="+", db_index=False)
    url = models.TextField()
    key = models.BigIntegerField()  # canon.urls.text_key of the address, as in Camera
    host = models.CharField(max_length=MAX_HOST_CHARS)
    kind = models.CharField(max_length=10, default=CameraKind.IMAGE.value)
    referer = models.TextField()

    looks = models.JSONField(default=list)  # the latest snapshots, the earliest first
    thumbnail = models.BinaryField(default=b"")
    tries = models.PositiveIntegerField(default=0)  # probes that ended in a snapshot or a failure
    failures = models.PositiveIntegerField(default=0)  # in a row, less those that may have been our own
    tried_at = models.DateTimeField(null=True)
    changed_at = models.DateTimeField(null=True)
    interval_seconds = models.PositiveIntegerField(null=True)
    state = models.CharField(max_length=10, blank=True)  # a Camera.State, once a probe has told anything
    reason = models.TextField(blank=True)

    class Meta:
        verbose_name_plural = "watches"
        constraints = [models.UniqueConstraint(fields=["topic", "key"], name="watch_once_in_topic")]
        indexes = [models.Index(fields=["topic", "due_at"], name="watch_due")]

    def __str__(self) -> str:
        return self.url


class HeldPage(LeasedItem):
    """A page that is kept until its images have been probed, to be judged again without another request."""

    topic = models.ForeignKey(Topic, models.CASCADE, related_name="+", db_index=False)
    url = models.OneToOneField(Url, models.CASCADE, related_name="+")
    body = models.BinaryField()  # compressed
    content_type = models.TextField()
    headers = models.JSONField(default=dict)
    loads = models.BinaryField(default=b"")  # its scripts, data and other requests, as compressed JSON
    watches = models.ManyToManyField(Watch, related_name="pages")

    class Meta:
        indexes = [models.Index(fields=["topic", "due_at"], name="held_page_due")]

    def __str__(self) -> str:
        return str(self.url)


class SiteGuess(models.Model):
    """Where a site's registration or server says that it is, for all topics."""

    site = models.CharField(max_length=MAX_HOST_CHARS, unique=True)
    place = models.JSONField(null=True)  # a canon.places.place.Place, or null if there is no telling
    means = models.CharField(max_length=30)  # which lookups were on
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.site
