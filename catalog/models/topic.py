"""What a curator describes: a topic, its keywords and its categories."""

import time
from collections.abc import Collection, Iterable
from typing import Any

from django.core.exceptions import ValidationError
from django.core.validators import MaxLengthValidator, MinValueValidator, RegexValidator
from django.db import models
from django.utils.text import slugify

from canon.keywords import Role, Term, fold
from canon.kinds import KINDS, TopicKind
from canon.urls import text_key
from catalog.models.flag import Flag

MAX_KEYWORD_CHARS = 200
MAX_SLUG_CHARS = 80
TAGS = {"name": "Tags", "kind": "tags", "is_public": True, "is_facet": True}  # the field that every topic starts with
MAX_CRITERIA_CHARS = 2000


def free_slug(name: str, taken: Collection[str], otherwise: str) -> str:
    stem = slugify(name)[: MAX_SLUG_CHARS - 6].strip("-") or otherwise
    candidates = (f"{stem}-{number}" if number > 1 else stem for number in range(1, len(taken) + 2))
    return next(slug for slug in candidates if slug not in taken)


class Topic(models.Model):
    class Kind(models.TextChoices):
        DOCUMENTS = "documents", "Documents, found by their words"
        WEBCAMS = "webcams", "Webcams, found by their code"

    name = models.CharField(max_length=200)
    slug = models.SlugField(max_length=MAX_SLUG_CHARS, unique=True, help_text="The topic's name in addresses.")
    kind = models.CharField(max_length=20, choices=Kind, default=Kind.DOCUMENTS)
    description = models.TextField("introduction", blank=True, help_text="Shown on the topic's public home page.")
    colour = models.CharField(
        max_length=7,
        default="#2f6b4f",
        validators=[RegexValidator(r"\A#[0-9a-fA-F]{6}\Z", "Write a colour such as #2f6b4f.")],
    )
    logo = models.BinaryField(default=b"", blank=True)  # a PNG, kept here because machines share only the database

    show_thumbnails = models.BooleanField(
        "show first pages", default=True, help_text="Show visitors a small picture of each PDF's first page."
    )
    min_core = models.PositiveSmallIntegerField(
        "core keywords needed", default=1, help_text="How many different core keywords a page must hold."
    )
    min_further = models.PositiveSmallIntegerField(
        "further keywords needed", default=2, help_text="How many more different keywords, of either kind."
    )
    learned_aside = models.BooleanField(
        "set clear misses aside", default=True, help_text="Once the models can be trusted, keep these out of the queue."
    )
    webcam_threshold = models.PositiveSmallIntegerField(
        default=30, validators=[MinValueValidator(1)], help_text="The points at which a page counts as a webcam."
    )
    criteria = models.TextField(
        blank=True,
        validators=[MaxLengthValidator(MAX_CRITERIA_CHARS)],
        help_text="What belongs in the catalogue and what does not, in your own words. If your host has set up a "
        "language model, it tells moderators whether each likely find meets them. It decides nothing.",
    )
    find_places = models.BooleanField(default=False, help_text="Work out where each resource is, and show a map.")

    max_distance = models.PositiveSmallIntegerField(
        "most off-topic pages in a row",
        null=True,
        blank=True,
        help_text="Follow no trail through more off-topic pages than this. Leave empty for no limit.",
    )
    daily_pages = models.PositiveIntegerField(
        "most pages a day", null=True, blank=True, help_text="Leave empty for no limit."
    )
    max_queue = models.PositiveIntegerField(
        "longest queue",
        null=True,
        blank=True,
        help_text="The crawl rests while this many finds await review. Leave empty for no limit.",
    )
    archive_megabytes = models.PositiveIntegerField(
        "archive size in megabytes",
        default=0,
        help_text="Keep this much of what is fetched in WARC files, to judge again later. 0 keeps nothing.",
    )

    revision = models.BigIntegerField(default=0, editable=False)  # changes when workers must load the topic again
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    def save(self, **options: Any) -> None:
        is_new = self._state.adding
        super().save(**options)
        if is_new:
            self.own_fields.get_or_create(slug="tags", defaults=TAGS)
        self.revise()

    @property
    def traits(self) -> TopicKind:
        return KINDS[self.kind]

    @property
    def shows_cameras(self) -> bool:
        return self.traits.has_cameras

    @property
    def has_places(self) -> bool:
        return self.find_places or self.traits.has_places

    def revise(self) -> None:
        """Tell running workers that the topic's settings, keywords, categories, rules or models have changed.

        Every change to keywords ends here, so this also deletes the flags of those that are no longer exclusions.
        """
        self._drop_lapsed_flags()
        self.revision = time.time_ns()
        Topic.objects.filter(pk=self.pk).update(revision=self.revision)

    def terms(self) -> tuple[Term, ...]:
        return tuple(keyword.term for keyword in self.keywords.order_by("pk"))

    def _drop_lapsed_flags(self) -> None:
        flags = Flag.objects.filter(resource__topic=self, cause=Flag.Cause.KEYWORD)
        if words := set(flags.order_by().values_list("about", flat=True).distinct()):
            excluded = set(self.keywords.filter(role=Role.EXCLUDE.value).values_list("key", flat=True))
            for word in words:
                if Keyword.key_of(word) not in excluded:
                    flags.filter(about=word).delete()


class Keyword(models.Model):
    topic = models.ForeignKey(Topic, models.CASCADE, related_name="keywords")
    text = models.CharField("keyword", max_length=MAX_KEYWORD_CHARS)
    role = models.CharField(
        max_length=10,
        choices=[(Role.CORE.value, "Core"), (Role.SUBJECT.value, "Subject"), (Role.EXCLUDE.value, "Exclusion")],
        default=Role.SUBJECT.value,
    )
    aliases = models.JSONField(default=list, blank=True, help_text="Other ways to write it, which count as one.")
    capitals_only = models.BooleanField(default=False, help_text="Match its acronyms only when written in capitals.")
    key = models.BigIntegerField(editable=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["topic", "key"], name="keyword_once_in_topic")]

    def __str__(self) -> str:
        return self.text

    def save(self, **options: Any) -> None:
        self.key = self.key_of(self.text)
        super().save(**options)

    def clean(self) -> None:
        if self.text and not fold(self.text).strip():
            raise ValidationError({"text": "A keyword needs a letter or a digit."})
        twins = Keyword.objects.filter(topic_id=self.topic_id, key=self.key_of(self.text)).exclude(pk=self.pk)
        if self.topic_id and (twin := twins.first()):
            raise ValidationError({"text": f"The topic already has “{twin}”, which matches the same words."})

    @staticmethod
    def key_of(text: str) -> int:
        """Equal for keywords that match the same words."""
        return text_key(fold(text))

    @property
    def term(self) -> Term:
        return Term(self.text, Role(self.role), tuple(self.aliases), self.capitals_only)


class Category(models.Model):
    topic = models.ForeignKey(Topic, models.CASCADE, related_name="categories")
    name = models.CharField(max_length=200)
    slug = models.SlugField(
        max_length=MAX_SLUG_CHARS, blank=True, help_text="Its name in addresses, which stays when it is renamed."
    )
    description = models.TextField(blank=True)
    keywords = models.JSONField(default=list, blank=True, help_text="Words that mark a page as belonging here.")
    former_slugs = models.JSONField(default=list, blank=True, editable=False)  # of the categories merged into it
    position = models.PositiveSmallIntegerField(default=0)
    # Only catalog.moderation.categories.set_parent writes these two. Search indexes follow the stamp.
    parent = models.ForeignKey("self", models.SET_NULL, null=True, editable=False, related_name="children")
    stamp = models.BigIntegerField(default=0, editable=False)

    class Meta:
        ordering = ["position", "pk"]
        verbose_name_plural = "categories"
        constraints = [models.UniqueConstraint(fields=["topic", "slug"], name="category_slug_once_in_topic")]

    def __str__(self) -> str:
        return self.name

    def save(self, **options: Any) -> None:
        self.slug = self.slug or self._free_slug()
        super().save(**options)

    def clean(self) -> None:
        names = Category.objects.filter(topic_id=self.topic_id).exclude(pk=self.pk).values_list("name", flat=True)
        if self.topic_id and self.name.casefold() in map(str.casefold, names):
            raise ValidationError({"name": "The topic already has a category of this name."})

    @property
    def full_name(self) -> str:
        return f"{self.parent} › {self.name}" if self.parent else self.name

    def _free_slug(self) -> str:
        taken = {slug for other in self.topic.categories.all() for slug in (other.slug, *other.former_slugs)}
        return free_slug(self.name, taken, "category")


def in_outline_order(categories: Iterable[Category]) -> list[Category]:
    """All of a topic's categories, each followed by its subcategories, which then know it without a query."""
    known = {category.pk: category for category in categories}
    places = {pk: place for place, pk in enumerate(known)}
    for category in known.values():
        category.parent = known.get(category.parent_id or 0)
    return sorted(known.values(), key=lambda each: (places[each.parent_id or each.pk], bool(each.parent_id)))
