from django.db import models

from catalog.models.example import Example
from catalog.models.resource import Resource


class Embedding(models.Model):
    """What a resource means, as a vector. It is kept here so that it is worked out once for all web servers."""

    resource = models.OneToOneField(Resource, models.CASCADE, primary_key=True, related_name="embedding")
    key = models.BigIntegerField()  # canon.urls.text_key of the model's name and the text that it read
    model = models.BigIntegerField()  # likewise, of the name alone
    vector = models.BinaryField()  # a signed byte for each dimension
    resource_stamp = models.BigIntegerField()  # when the resource was last compared with `key`
    stamp = models.BigIntegerField(db_index=True)  # when the vector was stored: see catalog.db.change_log

    def __str__(self) -> str:
        return f"Resource {self.pk}"


class PageVector(models.Model):
    """The vector by which a resource of any status, or an example, is judged. Searches never read these."""

    resource = models.OneToOneField(Resource, models.CASCADE, null=True, related_name="page_vector")
    example = models.OneToOneField(Example, models.CASCADE, null=True, related_name="page_vector")
    model = models.BigIntegerField()  # canon.urls.text_key of the model's name
    key = models.BigIntegerField()  # canon.encoder.Encoder.page_key
    vector = models.BinaryField()  # canon.encoder.packed

    def __str__(self) -> str:
        return f"Resource {self.resource_id}" if self.resource_id else f"Example {self.example_id}"


class ChosenModel(models.Model):
    """The sentence model that a curator turned on, for the whole installation. There is at most one row."""

    name = models.CharField(max_length=255)

    def __str__(self) -> str:
        return self.name
