"""A work in the catalogue, with its addresses, text and keywords."""

import math
import re
from collections.abc import Iterable
from datetime import date
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models.functions import Coalesce
from django.utils import timezone

from canon.places.distance import Point
from canon.publications import PublicationType
from canon.urls import MAX_HOST_CHARS
from catalog.models.flag import Flag
from catalog.models.topic import MAX_KEYWORD_CHARS, Category, Topic

MAX_TEXT_CHARS = 1_000_000


def validate_published(value: str) -> None:
    try:
        if not re.fullmatch(r"[0-9]{4}(-[0-9]{2}){0,2}", value):
            raise ValueError(value)
        date.fromisoformat((value + "-01-01")[:10])
    except ValueError:
        raise ValidationError("Write a date as 2021, 2021-08 or 2021-08-31.") from None


class ResourceQuerySet(models.QuerySet["Resource"]):
    def public(self) -> "ResourceQuerySet":
        """The one definition of what the public may see."""
        return self.filter(status=Resource.Status.APPROVED)

    def queued(self) -> "ResourceQuerySet":
        """What awaits a moderator."""
        return self.filter(status=Resource.Status.PENDING, aside="")

    def flagged(self) -> "ResourceQuerySet":
        return self.filter(pk__in=Flag.objects.open().values("resource"))

    def filter(self, *conditions: Any, **lookups: Any) -> "ResourceQuerySet":
        return super(ResourceQuerySet, self._knowing_flag(lookups)).filter(*conditions, **lookups)

    def exclude(self, *conditions: Any, **lookups: Any) -> "ResourceQuerySet":
        return super(ResourceQuerySet, self._knowing_flag(lookups)).exclude(*conditions, **lookups)

    def _knowing_flag(self, lookups: Iterable[str]) -> "ResourceQuerySet":
        """`flag` was a column in release 1.0, and scripts may still look resources up by it."""
        if not any(name.partition("__")[0] == "flag" for name in lookups):
            return self
        oldest = Flag.objects.open().filter(resource=models.OuterRef("pk")).sentences()[:1]
        sentence = Coalesce(models.Subquery(oldest), models.Value(""), output_field=models.TextField())
        return self.alias(flag=sentence)  # type: ignore[no-redef]  # an alias sets no attribute


class Resource(models.Model):
    class Status(models.TextChoices):
        PENDING = "pending"
        APPROVED = "approved"
        REJECTED = "rejected"

    class Rejection(models.TextChoices):
        OFF_TOPIC = "off topic", "Off topic"
        DUPLICATE = "duplicate", "Duplicate"
        POOR_QUALITY = "poor quality", "Poor quality"

    class Aside(models.TextChoices):
        EXCLUSION_KEYWORD = "keyword", "Holds an exclusion keyword"
        GATE = "gate", "Lacks the topic's keywords"
        NO_WEBCAM = "no webcam", "Shows no live camera"
        RULE = "rule", "Matches a URL rule"
        OTHER_SUBJECT = "subject", "Fits no category"
        UNLIKELY = "relevance", "Unlike what was approved"
        WITHDRAWN = "withdrawn", "Deleted by its repository"
        HOME = "home", "A home page"
        CONTACT = "contact", "A contact page"
        STAFF = "staff", "A page about people"
        LEGAL = "legal", "A legal notice"
        CONTENTS = "contents", "A list of contents"
        REFERENCE = "reference", "A list of references"
        SITE_PAGE = "site page", "About the site, and not a work"

    class Health(models.TextChoices):
        ALIVE = "alive"
        MOVED = "moved"
        CHANGED = "changed"
        UNVERIFIABLE = "unverifiable"
        DEAD = "dead"
        UNCHECKED = "unchecked", "Not checked yet"

    class Origin(models.TextChoices):
        CRAWLED = "crawled"
        IMPORTED = "imported"
        SUGGESTED = "suggested", "Suggested by a visitor"
        ADDED = "added", "Added by a curator"

    topic = models.ForeignKey(Topic, models.CASCADE, related_name="resources", db_index=False)
    url = models.TextField("address")  # the main one; all of them, this one too, are Address rows
    site = models.CharField(max_length=MAX_HOST_CHARS, editable=False)
    format = models.CharField(max_length=10, blank=True, editable=False)

    title = models.TextField(blank=True)
    authors = models.JSONField(default=list, blank=True)
    corporate_authors = models.JSONField("organisations among the authors", default=list, blank=True)
    published = models.CharField(max_length=10, blank=True, validators=[validate_published])
    synopsis = models.TextField(blank=True)
    publisher = models.TextField("publisher or journal", blank=True)
    volume = models.CharField(max_length=100, blank=True)
    issue = models.CharField(max_length=100, blank=True)
    pages = models.CharField(max_length=100, blank=True)
    doi = models.CharField("DOI", max_length=255, blank=True)
    language = models.CharField(max_length=35, blank=True)
    type = models.CharField(max_length=30, blank=True, choices=[(t.value, t.capitalize()) for t in PublicationType])
    author_keywords = models.JSONField("author's keywords", default=list, blank=True)
    reader_note = models.TextField("note to readers", blank=True)
    superseded_by = models.TextField(blank=True)  # the address of a newer resource, which may not be public
    # The values of the topic's own fields, private ones too: see OwnField.
    own_values = models.JSONField("tags and other fields", default=dict, blank=True, editable=False)
    # The larger work need not be a resource. If it is, it has this address.
    part_of_title = models.TextField("part of", blank=True)
    part_of_url = models.TextField("address of the larger work", blank=True)
    part_of_key = models.BigIntegerField(null=True, blank=True, editable=False, db_index=True)  # canon.urls.url_key
    part_position = models.PositiveIntegerField(default=0, editable=False)  # in the work's contents, or 0
    primary_category = models.ForeignKey(Category, models.SET_NULL, null=True, blank=True, related_name="primary_for")
    secondary_category = models.ForeignKey(
        Category, models.SET_NULL, null=True, blank=True, related_name="secondary_for"
    )

    place_name = models.CharField("place", max_length=255, blank=True)
    place_region = models.CharField("region", max_length=255, blank=True)
    place_country = models.CharField("country code", max_length=2, blank=True)
    place_lat = models.FloatField(
        "latitude", null=True, blank=True, validators=[MinValueValidator(-90), MaxValueValidator(90)]
    )
    place_lon = models.FloatField(
        "longitude", null=True, blank=True, validators=[MinValueValidator(-180), MaxValueValidator(180)]
    )
    place_source = models.CharField(max_length=255, blank=True)
    place_confidence = models.FloatField(null=True, blank=True)

    # What people decided. Only catalog.moderation.decisions and imports write these.
    status = models.CharField(max_length=10, choices=Status, default=Status.PENDING)
    rejection = models.CharField("rejected as", max_length=20, choices=Rejection, blank=True)
    decided_at = models.DateTimeField(null=True, blank=True)
    edited_fields = models.JSONField(default=list, blank=True)  # field names, such as "primary_category"
    keep_in_queue = models.BooleanField(default=False)  # a person put it there, so no machine may set it aside
    merged_into = models.ForeignKey("self", models.SET_NULL, null=True, blank=True, related_name="copies")
    version = models.PositiveIntegerField(default=1)  # rises with each decision, so that none overwrites another
    claimed_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+")
    claimed_until = models.DateTimeField(null=True, blank=True)

    # What the machine thinks.
    aside = models.CharField("set aside", max_length=10, choices=Aside, blank=True)
    reason = models.TextField(blank=True)  # why it is in the queue, or set aside
    score = models.FloatField(default=0.5)
    scored_with = models.BigIntegerField(default=0, editable=False)  # the topic's revision at the time
    doubtful = models.JSONField(default=list, blank=True)  # the names of the fields that are guesses
    runners_up = models.JSONField(default=dict, blank=True)  # other values for those fields, by name
    weighty_terms = models.JSONField(default=list, blank=True)
    signals = models.JSONField(default=list, blank=True)
    camera_edits = models.JSONField("cameras", default=list, blank=True)  # see catalog.camera_edits
    notes = models.JSONField(default=list, blank=True)  # sentences about how it was read
    service_trouble = models.TextField(blank=True)  # the one of those that says that GROBID or Tika failed
    health = models.CharField("link health", max_length=15, choices=Health, default=Health.ALIVE)
    archived_url = models.TextField("archived copy", blank=True)

    # How it was found, copied here by the crawler.
    origin = models.CharField(max_length=10, choices=Origin, default=Origin.CRAWLED)
    found_at = models.DateTimeField(default=timezone.now)
    visitor_notes = models.JSONField(default=list, blank=True)  # from those who suggested it
    found_via = models.TextField(blank=True)
    referrals = models.PositiveIntegerField("referring pages", default=0)
    referring_sites = models.PositiveIntegerField(default=0)
    referrers = models.JSONField(default=list, blank=True)  # the addresses of the first few referring pages
    anchor_text = models.TextField(blank=True)
    quality = models.FloatField(default=0)

    stamp = models.BigIntegerField(default=0, db_index=True)  # of its last public change: see catalog.db.change_log

    objects = ResourceQuerySet.as_manager()

    successor: "Resource | None" = None  # the approved one that supersedes it, once `record.load_successors` has run

    class Meta:
        indexes = [
            models.Index(fields=["topic", "status", "aside", "score"], name="resource_queue"),
            models.Index(fields=["topic", "status", "scored_with"], name="resource_scored"),
            models.Index(fields=["topic", "status", "decided_at"], name="resource_latest"),
            models.Index(fields=["topic", "site"], name="resource_site"),
        ]

    def __str__(self) -> str:
        return self.title or self.url

    @property
    def flag(self) -> str:
        """Its oldest open flag as a sentence, or "". For a list, prefetch "flags"."""
        return next((str(flag) for flag in self.flags.all() if flag.is_open), "") if self.pk else ""

    @property
    def categories(self) -> list[Category]:
        return [category for category in (self.primary_category, self.secondary_category) if category]

    @property
    def other_addresses(self) -> list["Address"]:
        return [address for address in self.addresses.all() if address.url != self.url]

    @property
    def has_place(self) -> bool:
        return bool(self.place_name or self.place_country or self.point)

    @property
    def point(self) -> Point | None:
        return None if self.place_lat is None or self.place_lon is None else Point(self.place_lat, self.place_lon)

    def rank_quality(self, keywords: int) -> None:
        """Set the quality rank, 0 to 1, given how many different keywords it holds. A site counts for two pages."""
        merit = math.log1p(self.referrals) + 2 * math.log1p(self.referring_sites) + math.log1p(keywords)
        self.quality = round(merit / (merit + 5), 4)


class ResourceText(models.Model):
    """Kept apart, so that lists of resources stay light."""

    resource = models.OneToOneField(Resource, models.CASCADE, primary_key=True, related_name="full_text")
    text = models.TextField()

    def __str__(self) -> str:
        return self.text[:80]


class Thumbnail(models.Model):
    """A picture of a PDF's first page."""

    resource = models.OneToOneField(Resource, models.CASCADE, primary_key=True, related_name="thumbnail")
    image = models.BinaryField()  # a JPEG

    def __str__(self) -> str:
        return f"First page of {self.resource}"


class Address(models.Model):
    topic = models.ForeignKey(Topic, models.CASCADE, related_name="+", db_index=False)
    resource = models.ForeignKey(Resource, models.CASCADE, related_name="addresses")
    url = models.TextField("address")
    key = models.BigIntegerField(editable=False)  # canon.urls.url_key

    class Meta:
        ordering = ["pk"]
        verbose_name_plural = "addresses"
        constraints = [models.UniqueConstraint(fields=["topic", "key"], name="address_once_in_topic")]

    def __str__(self) -> str:
        return self.url


class FoundKeyword(models.Model):
    """Held as text, so that an imported record keeps keywords that its new topic lacks."""

    resource = models.ForeignKey(Resource, models.CASCADE, related_name="found_keywords")
    keyword = models.CharField(max_length=MAX_KEYWORD_CHARS, db_index=True)
    count = models.PositiveIntegerField()

    class Meta:
        ordering = ["-count", "pk"]
        verbose_name = "keyword found"
        verbose_name_plural = "keywords found"

    def __str__(self) -> str:
        return self.keyword
