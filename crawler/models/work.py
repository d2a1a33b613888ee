from django.db import models

from crawler.models.url import Url


class HeldWork(models.Model):
    """What OpenAlex says of the article at a URL, in case its publisher turns the crawler away."""

    url = models.OneToOneField(Url, models.CASCADE, primary_key=True, related_name="held_work")
    record = models.JSONField(default=dict)  # emptied once it has been used, or was not needed
    is_settled = models.BooleanField(default=False, db_index=True)

    def __str__(self) -> str:
        return f"OpenAlex's record of {self.url}"
