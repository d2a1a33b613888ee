"""Long work that a person asked for. Start and run it through crawler.jobs."""

from django.conf import settings
from django.core.serializers.json import DjangoJSONEncoder
from django.db import models
from django.urls import reverse
from django.utils import timezone

from catalog.models import Topic


class Job(models.Model):
    class State(models.TextChoices):
        WAITING = "waiting"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        STOPPED = "stopped"  # by a person

    topic = models.ForeignKey(Topic, models.SET_NULL, null=True, related_name="jobs")  # null once it is deleted
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    title = models.TextField()
    function = models.CharField(max_length=200)
    arguments = models.JSONField(default=dict)
    back = models.TextField(blank=True)  # the page to go on to
    shown_at = models.TextField(blank=True)  # the page that shows its result, if that is more than a summary

    state = models.CharField(max_length=10, choices=State, default=State.WAITING, db_index=True)
    attempt = models.PositiveSmallIntegerField(default=0)  # a worker writes only while this is still its own
    created_at = models.DateTimeField(default=timezone.now)
    seen_at = models.DateTimeField(default=timezone.now)  # when it was queued, or its worker's last sign of life
    done = models.PositiveBigIntegerField(default=0)
    total = models.PositiveBigIntegerField(null=True)
    note = models.TextField(blank=True)  # what it is doing, or why it failed
    result = models.JSONField(default=dict, encoder=DjangoJSONEncoder)

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("curate:job", args=[self.pk])

    @property
    def is_over(self) -> bool:
        return self.state in (self.State.DONE, self.State.FAILED, self.State.STOPPED)


class FilePiece(models.Model):
    """A stretch of a file that a job is to read. Machines share only the database, and MySQL refuses large rows."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="pieces")
    file = models.PositiveSmallIntegerField()  # its number among the job's files
    name = models.TextField()
    content = models.BinaryField()

    def __str__(self) -> str:
        return self.name
