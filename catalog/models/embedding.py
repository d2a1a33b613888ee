from django.db import models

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
