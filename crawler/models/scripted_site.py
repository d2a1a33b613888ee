from django.db import models

from crawler.models.host import MAX_ORIGIN_CHARS


class ScriptedSite(models.Model):
    """An origin where a browser filled an empty page. Its short pages are rendered too, whatever their markup."""

    key = models.BigIntegerField(unique=True)  # canon.urls.text_key of the origin
    origin = models.CharField(max_length=MAX_ORIGIN_CHARS)
    seen_at = models.FloatField()

    def __str__(self) -> str:
        return self.origin
