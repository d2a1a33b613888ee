"""What a moderator has told the program about one site's finds."""

from django.db import models
from django.utils import timezone

from canon.urls import MAX_HOST_CHARS
from catalog.models.topic import Topic


class Correction(models.Model):
    """Wherever a site's find has the old value, it gets the new one. catalog.moderation.corrections applies it."""

    class Field(models.TextChoices):
        PUBLISHER = "publisher"
        AUTHORS = "authors"
        TYPE = "type"

    topic = models.ForeignKey(Topic, models.CASCADE, related_name="corrections", db_index=False)
    site = models.CharField(max_length=MAX_HOST_CHARS)
    field = models.CharField(max_length=20, choices=Field)
    # Lists of one value or none. For authors, the names that go and the names that take their place.
    old = models.JSONField(default=list)
    new = models.JSONField(default=list)
    organisations = models.JSONField(default=list)  # among the new authors
    who = models.CharField(max_length=150, blank=True)
    at = models.DateTimeField("when", default=timezone.now)

    class Meta:
        ordering = ["pk"]
        indexes = [models.Index(fields=["topic", "site"], name="correction_site")]

    def __str__(self) -> str:
        old, new = (f"“{'; '.join(values)}”" if values else "none" for values in (self.old, self.new))
        return f"{self.get_field_display()} from {old} to {new}"
