from django.db import models

from catalog.models.topic import Topic

TOUCHED = 0  # as `compared_under`: the resource may have changed since it was last compared


class OaiItem(models.Model):
    """What harvesters are told of a resource that is or once was public. It outlives the resource."""

    resource_id = models.BigIntegerField(primary_key=True)
    topic = models.ForeignKey(Topic, models.CASCADE, related_name="+")
    touched_at = models.DateTimeField()  # its last public change of any kind, even one that its record does not show
    # A key of the topic's categories and our way of writing records, as they were when the fields below were set.
    compared_under = models.BigIntegerField(default=TOUCHED)
    datestamp = models.DateTimeField()
    digest = models.BigIntegerField(null=True, default=0)  # of its record and sets; null once it is no longer public
    sets = models.CharField(max_length=400, blank=True)  # " wood:kilns: pests:", so that " wood:" finds subsets too

    def __str__(self) -> str:
        return f"Resource {self.resource_id}"

    @property
    def is_deleted(self) -> bool:
        return self.digest is None

    @property
    def set_specs(self) -> list[str]:
        return [spec.removesuffix(":") for spec in self.sets.split()]
