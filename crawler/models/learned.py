"""What is worked out from the catalogue, and can be worked out again."""

from io import BytesIO
from typing import TYPE_CHECKING
from zlib import crc32

from django.db import models
from django.utils import timezone

from catalog.models import Resource, Topic

if TYPE_CHECKING:
    from crawler.judging.assessment import Arrays

ARRAYS_FORMAT = 1  # raise this when stored arrays change their meaning: older models are then ignored, and retrained


class TrainedModel(models.Model):
    topic = models.ForeignKey(Topic, models.CASCADE, related_name="trained_models")
    name = models.CharField(max_length=30)
    version = models.PositiveIntegerField(default=0)
    format = models.PositiveSmallIntegerField(default=ARRAYS_FORMAT)
    packed = models.BinaryField(default=b"")
    checksum = models.BigIntegerField(null=True)
    report = models.JSONField(default=dict)  # how well it tested
    trained_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["topic", "name"], name="model_once_in_topic")]

    def __str__(self) -> str:
        return f"{self.name.capitalize()} model of {self.topic}"

    @property
    def is_sound(self) -> bool:
        """False if it has no arrays, or they are damaged or of another format."""
        return self.format == ARRAYS_FORMAT and self.checksum == crc32(self.packed)

    def arrays(self) -> "Arrays | None":
        import numpy as np

        return dict(np.load(BytesIO(self.packed), allow_pickle=False)) if self.is_sound else None

    def replace_arrays(self, arrays: "Arrays") -> None:
        """Make these the next version. The caller saves."""
        import numpy as np

        packed = BytesIO()
        np.savez_compressed(packed, allow_pickle=False, **arrays)
        self.packed, self.format, self.trained_at = packed.getvalue(), ARRAYS_FORMAT, timezone.now()
        self.checksum = crc32(self.packed)
        self.version += 1


class Fingerprint(models.Model):
    """A hash that copies of a resource are likely to share: of its DOI, or of a band of its text's MinHash."""

    resource = models.ForeignKey(Resource, models.CASCADE, related_name="fingerprints")
    key = models.BigIntegerField(db_index=True)

    def __str__(self) -> str:
        return f"{self.key:x}"
