from django.db import models

from crawler.models.leased import LeasedItem
from crawler.models.url import Url


class WaitingScan(LeasedItem):
    """A PDF with no text, from when a crawl left it until OCR has read it or it is given up."""

    url = models.OneToOneField(Url, models.CASCADE, primary_key=True, related_name="waiting_scan")
    failures = models.PositiveSmallIntegerField(default=0)  # passing ones, of its site or our own
    is_from_trial = models.BooleanField(default=False)  # so it is read even while the crawl is paused

    def __str__(self) -> str:
        return self.url.address
