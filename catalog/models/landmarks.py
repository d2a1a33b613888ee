"""Imported GeoNames dumps. They are kept here because machines share only the database."""

from uuid import uuid4

from django.db import models


class LandmarkDump(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid4)  # it names each machine's index, so none may be used again
    name = models.CharField(max_length=255)
    landmarks = models.PositiveIntegerField(null=True)  # null until the import is whole
    imported_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["imported_at"]

    def __str__(self) -> str:
        return self.name


class LandmarkBatch(models.Model):
    dump = models.ForeignKey(LandmarkDump, models.CASCADE, related_name="batches")
    packed = models.BinaryField()  # see canon.places.geonames

    class Meta:
        verbose_name_plural = "landmark batches"

    def __str__(self) -> str:
        return f"Part of {self.dump}"
