"""What pages say about where they are."""

from django.db import models

from canon.urls import MAX_HOST_CHARS
from catalog.models import Topic


class PlaceEvidence(models.Model):
    """The clues of a find, or of a site's home or contact page. They are kept even while places are off."""

    topic = models.ForeignKey(Topic, models.CASCADE, related_name="+", db_index=False)
    key = models.BigIntegerField()  # of the page's address
    site = models.CharField(max_length=MAX_HOST_CHARS)
    clues = models.JSONField()  # a PlaceClues
    is_about_site = models.BooleanField(default=False)
    is_due = models.BooleanField(default=True)  # its site's finds have not been placed again since it came

    class Meta:
        verbose_name_plural = "place evidence"
        constraints = [models.UniqueConstraint(fields=["topic", "key"], name="place_evidence_once_in_topic")]
        indexes = [
            models.Index(fields=["topic", "is_due"], name="place_evidence_due"),
            models.Index(fields=["topic", "site"], name="place_evidence_site"),
        ]

    def __str__(self) -> str:
        return self.site
