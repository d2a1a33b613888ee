"""What is kept of pages so that records can be chosen again: see crawler.reading.evidence.

A site here is a home page's folder, since several sites may share a host. `site_key` is that folder's url_key.
"""

from django.db import models

from catalog.models import Resource, Topic


class SiteSample(models.Model):
    """One of the first pages read of a site, on topic or not. Together they are the site's profile."""

    topic = models.ForeignKey(Topic, models.CASCADE, related_name="+", db_index=False)
    site_key = models.BigIntegerField()
    key = models.BigIntegerField()  # of its address less "index.html"
    evidence = models.JSONField()
    is_new = models.BooleanField(default=True)  # the site's finds have not been marked as due since it came
    is_urgent = models.BooleanField(default=False)  # that should not wait for the end of the shift

    class Meta:
        constraints = [models.UniqueConstraint(fields=["topic", "key"], name="sample_once_in_topic")]
        indexes = [
            models.Index(fields=["topic", "site_key"], name="sample_site"),
            models.Index(fields=["topic", "is_new", "is_urgent"], name="sample_new"),
        ]

    def __str__(self) -> str:
        return str(self.evidence["url"])


class FindEvidence(models.Model):
    """What a find's record was chosen from."""

    resource = models.OneToOneField(Resource, models.CASCADE, primary_key=True, related_name="evidence")
    topic = models.ForeignKey(Topic, models.CASCADE, related_name="+", db_index=False)
    site_key = models.BigIntegerField()
    evidence = models.JSONField()
    chosen = models.JSONField()  # by field. One that now holds something else was filled by others, and is left alone
    role = models.CharField(max_length=10, blank=True)  # a PageRole
    is_whole = models.BooleanField(default=False)  # other finds are its parts
    is_due = models.BooleanField(default=True)  # to be chosen again

    class Meta:
        verbose_name_plural = "find evidence"
        indexes = [
            models.Index(fields=["topic", "site_key"], name="evidence_site"),
            models.Index(fields=["topic", "is_due", "site_key"], name="evidence_due"),
        ]

    def __str__(self) -> str:
        return str(self.evidence["url"])
