"""What a curator writes for visitors: pages and collections, and the sites that may embed them."""

from typing import Any, ClassVar

from django.db import models
from django.urls import reverse

from catalog.models.resource import Resource
from catalog.models.topic import MAX_SLUG_CHARS, Topic, free_slug

MAX_TITLE_CHARS = 80
MAX_PAGE_CHARS = 20_000
MAX_INTRODUCTION_CHARS = 5000
MAX_NOTE_CHARS = 1000
MAX_ORIGIN_CHARS = 300


class EditorialModel(models.Model):
    """What pages and collections share. Each is a draft until it is published."""

    MAX_IN_TOPIC: ClassVar[int]
    topic: "models.ForeignKey[Topic, Topic]"

    title = models.CharField(max_length=MAX_TITLE_CHARS)
    slug = models.SlugField(max_length=MAX_SLUG_CHARS, editable=False)  # stays when the title changes
    position = models.PositiveSmallIntegerField(default=0, help_text="Lower numbers come first.")
    is_published = models.BooleanField("published", default=False, help_text="Until then, only curators can see it.")

    class Meta:
        abstract = True
        ordering = ["position", "pk"]
        constraints = [models.UniqueConstraint(fields=["topic", "slug"], name="%(class)s_slug_once_in_topic")]

    def __str__(self) -> str:
        return self.title

    def save(self, **options: Any) -> None:
        if not self.slug:
            siblings: models.QuerySet[Any] = type(self)._default_manager.all()
            taken = set(siblings.filter(topic=self.topic).values_list("slug", flat=True))
            self.slug = free_slug(self.title, taken, str(self._meta.verbose_name))
        super().save(**options)


class InfoPage(EditorialModel):
    """Such as Contact or Accessibility."""

    MAX_IN_TOPIC = 12

    topic = models.ForeignKey(Topic, models.CASCADE, related_name="info_pages")
    text = models.TextField(max_length=MAX_PAGE_CHARS)  # Markdown
    is_in_header = models.BooleanField(
        "link to it in the header", default=False, help_text="Every published page has a link in the footer."
    )

    class Meta(EditorialModel.Meta):
        verbose_name = "page"

    def get_absolute_url(self) -> str:
        return reverse("site:page", args=[self.topic.slug, self.slug])


class Collection(EditorialModel):
    """An ordered list of resources with notes, such as "Start here"."""

    MAX_IN_TOPIC = 100
    MAX_ITEMS = 200

    topic = models.ForeignKey(Topic, models.CASCADE, related_name="collections")
    introduction = models.TextField(max_length=MAX_INTRODUCTION_CHARS, blank=True)  # Markdown
    is_featured = models.BooleanField("feature it on the home page", default=False)

    def get_absolute_url(self) -> str:
        return reverse("site:collection", args=[self.topic.slug, self.slug])


class CollectionItem(models.Model):
    """It stays when its resource is withdrawn or merged, so that undoing that restores the collection."""

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="items")
    resource = models.ForeignKey(Resource, models.CASCADE, related_name="+")
    position = models.PositiveIntegerField(default=0)
    note = models.TextField(max_length=MAX_NOTE_CHARS, blank=True)  # Markdown

    class Meta:
        ordering = ["position", "pk"]
        constraints = [models.UniqueConstraint(fields=["collection", "resource"], name="resource_once_in_collection")]

    def __str__(self) -> str:
        return str(self.resource)


class EmbedOrigin(models.Model):
    """A site that may show the topic's embeds in a frame."""

    MAX_IN_TOPIC = 20

    topic = models.ForeignKey(Topic, models.CASCADE, related_name="embed_origins")
    origin = models.CharField(max_length=MAX_ORIGIN_CHARS)  # such as https://library.example.edu

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.origin
