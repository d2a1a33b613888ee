"""How each topic's crawl stands."""

import secrets

from django.db import models

from catalog.models import Topic

MAX_QUERIES = 1000  # in a topic
MAX_QUERY_CHARS = 300


class Crawl(models.Model):
    """Whoever writes to a topic's frontier locks this row first, so that writers take turns and cannot deadlock."""

    topic = models.OneToOneField(Topic, models.CASCADE, primary_key=True, related_name="crawl")
    running = models.BooleanField(default=False)
    started_at = models.DateTimeField(null=True)
    pages = models.PositiveBigIntegerField(default=0)
    last_page_at = models.DateTimeField(null=True)
    # Since when it has had work, but fetched nothing. The column's other name stops any worker of release 1.0.
    idle_since = models.DateTimeField(null=True, db_column="idle_from")
    takes_linked_documents = models.BooleanField(default=False)  # from outside the chosen sites

    # How far each kind of catching up has got.
    links_trained_on = models.PositiveBigIntegerField(default=0)  # pages
    links_version = models.PositiveIntegerField(default=0)
    reordered_to = models.BigIntegerField(null=True)  # a URL's id; null when the frontier is in order
    referrals_counted_to = models.DateTimeField(null=True)
    decisions_followed_to = models.BigIntegerField(default=0)  # a decision's id
    judged_with = models.BigIntegerField(null=True)  # a hash of the keywords that the stored text was last judged by
    judged_to = models.BigIntegerField(null=True)  # a resource's id; null when all have been
    trained_with = models.BigIntegerField(null=True)  # a hash of what the models last learned from, and their versions
    training_rests_until = models.DateTimeField(null=True)  # before this, only a person starts a training

    def __str__(self) -> str:
        return f"Crawl of {self.topic}"


class Tally(models.Model):
    """How many URLs ended in one state on one day."""

    topic = models.ForeignKey(Topic, models.CASCADE, related_name="tallies", db_index=False)
    day = models.DateField()
    state = models.CharField(max_length=10)
    count = models.PositiveIntegerField(default=0)

    class Meta:
        verbose_name_plural = "tallies"
        constraints = [models.UniqueConstraint(fields=["topic", "day", "state"], name="tally_once")]

    def __str__(self) -> str:
        return f"{self.day}: {self.count} {self.state}"


class Slot(models.Model):
    """The right to run a shift. There are KB_CRAWL_SLOTS of them, so that shifts cannot multiply."""

    number = models.PositiveSmallIntegerField(primary_key=True)
    lease = models.BigIntegerField(default=0)
    leased_until = models.FloatField(default=0)
    worker = models.CharField(max_length=300, blank=True)
    seen_at = models.DateTimeField("last sign of life", null=True)

    def __str__(self) -> str:
        return f"Slot {self.number}"


def new_task_key() -> str:
    return secrets.token_urlsafe(48)


class TaskKey(models.Model):
    """One row, which signs django-q's tasks. Machines have secret keys of their own, and share only the database."""

    secret = models.CharField(max_length=64, default=new_task_key)

    def __str__(self) -> str:
        return "The key that signs tasks"

    @classmethod
    def shared(cls) -> str:
        return cls.objects.get_or_create(pk=1)[0].secret


class SeedQuery(models.Model):
    """A web search whose results become seeds."""

    topic = models.ForeignKey(Topic, models.CASCADE, related_name="queries")
    text = models.CharField("query", max_length=MAX_QUERY_CHARS)
    ran_at = models.DateTimeField("last run", null=True, blank=True, editable=False)
    outcome = models.TextField(blank=True, editable=False)

    class Meta:
        verbose_name_plural = "seed queries"

    def __str__(self) -> str:
        return self.text
