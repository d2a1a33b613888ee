from django.db import models


class Heartbeat(models.Model):
    """That a cluster of workers is running, whether or not it has anything to do."""

    id = models.UUIDField(primary_key=True)
    cluster = models.CharField(max_length=100)
    machine = models.CharField(max_length=255)
    seen_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"{self.cluster} on {self.machine}"
