"""What pages say about which other addresses are the same work. None of it is public."""

from django.db import models

from catalog.models import Resource, Topic


class NamedAddress(models.Model):
    """An address that a resource's page gives as its own. It becomes an Address once it is fetched and agrees."""

    class Kind(models.TextChoices):
        CANONICAL = "canonical"
        FULL_TEXT = "full text"

    resource = models.ForeignKey(Resource, models.CASCADE, related_name="named_addresses", db_index=False)
    key = models.BigIntegerField(db_index=True)  # canon.urls.url_key
    kind = models.CharField(max_length=10, choices=Kind)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["resource", "key", "kind"], name="named_address_once")]

    def __str__(self) -> str:
        return f"{self.kind} {self.key:x}"


class ArticlePage(models.Model):
    """A page that may be one of an article's several."""

    topic = models.ForeignKey(Topic, models.CASCADE, related_name="+", db_index=False)
    key = models.BigIntegerField()  # canon.urls.url_key
    title_key = models.BigIntegerField(db_index=True)  # of its topic, site and title, which all the pages share
    number = models.PositiveSmallIntegerField()
    ties = models.JSONField(default=list)  # keys; two pages that share one are neighbours
    is_sure = models.BooleanField()
    resource = models.ForeignKey(Resource, models.CASCADE, null=True, related_name="article_pages")
    text = models.TextField(blank=True)  # only with a resource

    class Meta:
        constraints = [models.UniqueConstraint(fields=["topic", "key"], name="article_page_once")]

    def __str__(self) -> str:
        return f"Page {self.number}"
