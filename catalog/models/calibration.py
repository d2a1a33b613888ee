from django.db import models

from catalog.models.topic import Topic


class Calibration(models.Model):
    """A topic's canon.chances.ChanceCurve. It has no slope while too little is known."""

    topic = models.OneToOneField(Topic, models.CASCADE, primary_key=True, related_name="calibration")
    slope = models.FloatField(null=True)
    offset = models.FloatField(null=True)
    basis = models.BigIntegerField()  # a key of the topic's revision and its queue's growth, when it was fitted

    def __str__(self) -> str:
        return f"Calibration of topic {self.pk}"
