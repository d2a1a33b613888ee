"""Who is asked, and when they may be asked again.

Times that schedule work are seconds since 1970, so that both databases can do arithmetic on them.
"""

from django.db import models

from canon.urls import MAX_HOST_CHARS
from catalog.models import Topic

MAX_ORIGIN_CHARS = MAX_HOST_CHARS + len("https://:65535")


class Host(models.Model):
    """A host name. It has one lease and one next-allowed time, across all topics, workers and machines."""

    name = models.CharField(max_length=MAX_HOST_CHARS, unique=True)
    lease = models.BigIntegerField(default=0, editable=False)  # the holder's token
    ready_at = models.FloatField(default=0, editable=False)  # while leased: the lease's end, plus a delay
    timed_at = models.FloatField(null=True, editable=False)  # when that wait began, for control/clock.py
    crawl_delay = models.FloatField(default=0, editable=False, help_text="Seconds, as its robots.txt asks.")

    def __str__(self) -> str:
        return self.name


class Robots(models.Model):
    """The robots.txt of one scheme, host and port."""

    key = models.BigIntegerField(unique=True)  # canon.urls.text_key of the origin
    origin = models.CharField(max_length=MAX_ORIGIN_CHARS)
    text = models.TextField(blank=True)
    expires_at = models.FloatField(default=0)
    moved_to = models.TextField(blank=True)  # the next hop, while a redirect is being followed
    hops = models.PositiveSmallIntegerField(default=0)

    class Meta:
        verbose_name = verbose_name_plural = "robots.txt"

    def __str__(self) -> str:
        return f"{self.origin}/robots.txt"


class Site(models.Model):
    """One origin as one topic sees it: its place in the frontier, its yield and its troubles."""

    topic = models.ForeignKey(Topic, models.CASCADE, related_name="sites", db_index=False)
    host = models.ForeignKey(Host, models.CASCADE, related_name="sites")
    origin = models.CharField(max_length=MAX_ORIGIN_CHARS)
    key = models.BigIntegerField()  # canon.urls.text_key of the origin

    # The priority of its best waiting URL times its favour, or null if none waits. Claims read this, not the URLs, so
    # that a site with a million of them costs no more to pass over than a site with one.
    rank = models.FloatField(null=True)
    favour = models.FloatField(default=1)
    due_at = models.FloatField(default=0)
    failures = models.PositiveIntegerField("failures in a row", default=0)
    problem = models.TextField(blank=True)
    reply_seconds = models.FloatField(null=True)  # how long its pages have lately taken; null until one has

    # JSON for frontier/parameters. It is text, so that it is parsed only when it is needed.
    parameter_rules = models.TextField(blank=True, default="")
    parameter_samples = models.TextField(blank=True, default="")

    fetched = models.PositiveIntegerField("pages fetched", default=0)
    finds = models.PositiveIntegerField(default=0)
    since_find = models.PositiveIntegerField("pages since the last find", default=0)
    approved = models.PositiveIntegerField(default=0)
    rejected = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["topic", "key"], name="site_once_in_topic")]
        indexes = [
            models.Index(fields=["topic", "rank"], name="site_frontier"),
            models.Index(fields=["topic", "finds", "fetched"], name="site_yield"),
        ]

    def __str__(self) -> str:
        return self.origin


class Shape(models.Model):
    """Addresses on one site that differ only in numbers or query values. A long run of misses marks a trap."""

    topic = models.ForeignKey(Topic, models.CASCADE, related_name="+", db_index=False)
    key = models.BigIntegerField()
    misses = models.PositiveIntegerField(default=0)
    wording = models.BigIntegerField(default=0)  # a hash of its last find's text, less the numbers

    class Meta:
        constraints = [models.UniqueConstraint(fields=["topic", "key"], name="shape_once_in_topic")]

    def __str__(self) -> str:
        return f"{self.misses} misses"


class ChosenAddress(models.Model):
    """The one that is fetched, of addresses that differ only in parameters that make no difference."""

    topic = models.ForeignKey(Topic, models.CASCADE, related_name="+", db_index=False)
    key = models.BigIntegerField()  # ParameterRules.page_key, or the mark that its page has been spot-checked
    address = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["topic", "key"], name="chosen_address_once")]

    def __str__(self) -> str:
        return self.address
