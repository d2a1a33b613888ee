"""A camera that a resource's page shows."""

from django.db import models

from canon.cameras import CameraKind
from catalog.models.resource import Resource

MAX_LABEL_CHARS = 200


class CameraManager(models.Manager["Camera"]):
    def get_queryset(self) -> models.QuerySet["Camera"]:
        """Lists of cameras leave their thumbnails in the database. `pictured_at` tells which have one."""
        return super().get_queryset().defer("thumbnail")


class Camera(models.Model):
    class State(models.TextChoices):
        UNCHECKED = "unchecked", "Not checked"
        LIVE = "live"
        STALE = "stale"
        OFFLINE = "offline"

    resource = models.ForeignKey(Resource, models.CASCADE, related_name="cameras", db_index=False)
    url = models.TextField("address")  # of the image, stream or player; a stream's may be rtsp:, rtmp:, mms: or pnm:
    key = models.BigIntegerField(db_index=True, editable=False)  # canon.urls.text_key of the address
    kind = models.CharField(max_length=10, choices=[(kind.value, kind.value) for kind in CameraKind])
    label = models.CharField(max_length=MAX_LABEL_CHARS, blank=True)

    state = models.CharField(max_length=10, choices=State, default=State.UNCHECKED)
    reason = models.TextField(blank=True)  # why it has that state
    checked_at = models.DateTimeField("last check", null=True, blank=True)
    changed_at = models.DateTimeField("last change", null=True, blank=True)
    interval_seconds = models.PositiveIntegerField("seconds between updates", null=True, blank=True)  # an estimate
    refresh_seconds = models.PositiveIntegerField(null=True, blank=True)  # how often its own page reloads it
    thumbnail = models.BinaryField(default=b"", blank=True)  # a JPEG of at most 480 by 360 pixels
    pictured_at = models.DateTimeField(null=True, blank=True)  # when the thumbnail was taken; null if there is none

    objects = CameraManager()

    class Meta:
        ordering = ["pk"]  # the page's surest camera first
        constraints = [models.UniqueConstraint(fields=["resource", "key"], name="camera_once_in_resource")]

    def __str__(self) -> str:
        return self.label or self.url
