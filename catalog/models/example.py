from django.db import models

from catalog.models.topic import Category, Topic


class Example(models.Model):
    """A document that a curator gave to learn from. It is never published."""

    topic = models.ForeignKey(Topic, models.CASCADE, related_name="examples")
    name = models.TextField(help_text="The file or address that it came from.")
    title = models.TextField(blank=True)
    text = models.TextField()
    on_topic = models.BooleanField(default=True)
    category = models.ForeignKey(Category, models.SET_NULL, null=True, blank=True, related_name="examples")
    key = models.BigIntegerField(editable=False)  # canon.urls.text_key of the text

    class Meta:
        constraints = [models.UniqueConstraint(fields=["topic", "key"], name="example_once_in_topic")]

    def __str__(self) -> str:
        return self.title or self.name
