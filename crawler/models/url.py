"""Every address that the crawler has heard of, and the links between them."""

from django.db import models

from canon.url_causes import url_cause_choices
from catalog.models import Resource, Topic
from crawler.models.host import Site
from crawler.models.rule import UrlRule

MAX_ANCHOR_CHARS = 200


class Url(models.Model):
    class State(models.TextChoices):
        WAITING = "waiting"
        FETCHING = "fetching", "Being fetched"
        LATER = "later", "To be tried again"
        KEPT = "kept", "Kept"
        COPY = "copy", "A copy of another"
        OFF_TOPIC = "off topic", "Off topic"
        NEAR_MISS = "near miss", "Near miss"
        HUB = "hub", "Kept for its links"
        NO_CONTENT = "no content", "Not a resource"
        REDIRECTED = "redirected"
        EXCLUDED = "excluded", "Excluded by a rule"
        OUTSIDE = "outside", "Outside the chosen sites"
        FORBIDDEN = "forbidden", "Forbidden to crawlers"
        SKIPPED = "skipped", "Not worth fetching"
        UNREADABLE = "unreadable"
        NEEDS_BROWSER = "needs js", "Needs JavaScript"
        FAILED = "failed"

    topic = models.ForeignKey(Topic, models.CASCADE, related_name="urls", db_index=False)
    site = models.ForeignKey(Site, models.CASCADE, related_name="urls", db_index=False)
    key = models.BigIntegerField()  # canon.urls.url_key
    address = models.TextField()
    is_seed = models.BooleanField("seed", default=False)
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    cause = models.CharField(max_length=20, choices=url_cause_choices, default="", blank=True)
    status_code = models.PositiveSmallIntegerField(null=True, blank=True)  # only with the cause HTTP_STATUS
    exclusion_keywords = models.TextField(default="", blank=True)  # those that kept out a near miss, one to a line
    reason = models.TextField()  # the cause as a sentence, only for display
    title = models.CharField(max_length=MAX_ANCHOR_CHARS, blank=True)  # only of a near miss or an empty page
    rule = models.ForeignKey(UrlRule, models.DO_NOTHING, null=True, db_constraint=False, related_name="urls")
    resource = models.ForeignKey(Resource, models.SET_NULL, null=True, related_name="urls")
    redirect = models.ForeignKey("self", models.DO_NOTHING, null=True, db_constraint=False, related_name="redirected")

    # What the link model knows. It stays as it was when the URL was fetched, to learn from.
    priority = models.FloatField(default=0)
    evidence = models.BinaryField(default=b"")
    referrer = models.ForeignKey(
        "self", models.DO_NOTHING, null=True, db_constraint=False, db_index=False, related_name="+"
    )
    anchor = models.CharField("anchor text", max_length=MAX_ANCHOR_CHARS, blank=True)
    strength = models.FloatField(default=0)  # of the link from that best referrer
    distance = models.PositiveIntegerField("off-topic pages on the way", default=0)
    relevance = models.FloatField(null=True)  # by its own words, once read
    approved = models.BooleanField(null=True)  # what a moderator said, once its links and site have been told

    # When a lease runs out, a retry is due or a hub is to be revisited: each puts it back among the waiting.
    due_at = models.FloatField(null=True, db_index=True)
    lease = models.BigIntegerField(default=0)
    attempts = models.PositiveSmallIntegerField("failed fetches", default=0)
    expiries = models.PositiveSmallIntegerField("expired leases", default=0)
    hops = models.PositiveSmallIntegerField("redirects on the way", default=0)
    chain = models.JSONField(null=True, editable=False)  # while it follows redirects: see frontier/chains.py
    fetched_at = models.DateTimeField(null=True)

    class Meta:
        verbose_name = "URL"
        constraints = [models.UniqueConstraint(fields=["topic", "key"], name="url_once_in_topic")]
        indexes = [
            models.Index(fields=["site", "state", "priority"], name="url_frontier"),
            models.Index(fields=["topic", "state"], name="url_state"),
            models.Index(fields=["topic", "fetched_at"], name="url_fetched"),
            models.Index(fields=["is_seed", "topic"], name="url_seeds"),
        ]

    def __str__(self) -> str:
        return self.address


class Link(models.Model):
    """A link from a page that is on topic or is a hub."""

    source = models.ForeignKey(Url, models.CASCADE, related_name="links_out", db_index=False)
    target = models.ForeignKey(Url, models.CASCADE, related_name="links_in")
    anchor = models.CharField("anchor text", max_length=MAX_ANCHOR_CHARS, blank=True)
    in_menu = models.BooleanField(null=True)  # and not in the page's text; null for links stored by release 1.0

    class Meta:
        constraints = [models.UniqueConstraint(fields=["source", "target"], name="link_once")]

    def __str__(self) -> str:
        return self.anchor or "(no text)"
