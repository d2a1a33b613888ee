"""The record of what people did."""

from typing import Any

from django.conf import settings
from django.core.serializers.json import DjangoJSONEncoder
from django.db import models
from django.utils import timezone

from catalog.models.correction import Correction
from catalog.models.resource import Resource
from catalog.models.topic import Topic


class Decision(models.Model):
    """Append-only. It outlives its resource and its maker's account."""

    class Action(models.TextChoices):
        APPROVE = "approve", "Approved"
        REJECT = "reject", "Rejected"
        EDIT = "edit", "Edited"
        REQUEUE = "requeue", "Put in the queue"
        MERGE = "merge", "Merged"
        SEPARATE = "separate", "Separated"
        IMPORT = "import", "Imported"
        UNDO = "undo", "Undone"
        RESPELL = "respell", "Given a merged name"
        # These two have no resource. The decisions on each resource follow them.
        BATCH = "batch", "Changed in bulk"
        UNDO_BATCH = "undo batch", "Undone in bulk"

    BATCHES = (Action.BATCH, Action.UNDO_BATCH)

    topic = models.ForeignKey(Topic, models.CASCADE, related_name="decisions")
    resource = models.ForeignKey(Resource, models.SET_NULL, null=True, related_name="decisions")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    who = models.CharField(max_length=150, blank=True)  # empty for a command
    at = models.DateTimeField("when", default=timezone.now, db_index=True)
    action = models.CharField(max_length=10, choices=Action)
    why = models.TextField(blank=True)
    before = models.JSONField(default=dict, encoder=DjangoJSONEncoder)  # the fields that changed, by column name
    after = models.JSONField(default=dict, encoder=DjangoJSONEncoder)
    undoes = models.OneToOneField("self", models.CASCADE, null=True, blank=True, related_name="undone_by")
    # The decision that this one came with and is undone with, such as a batch, or that on a part's larger work.
    follows = models.ForeignKey("self", models.SET_NULL, null=True, blank=True, related_name="followers")
    correction = models.ForeignKey(Correction, models.SET_NULL, null=True, blank=True, related_name="decisions")

    def __str__(self) -> str:
        if self.action == self.Action.RESPELL and not self.who:
            return self.get_action_display()
        return f"{self.get_action_display()} by {self.who or 'a command'}"

    def save(self, **options: Any) -> None:
        if not self._state.adding:
            raise ValueError("A decision cannot be changed. Undo it with another.")
        super().save(**options)

    @property
    def is_batch(self) -> bool:
        return self.action in self.BATCHES
