"""Archived copies of dead pages, from the Wayback Machine."""

from datetime import date

from crawler.fetching.services.service import Service


class Wayback:
    def __init__(self, base_url: str, contact_url: str = "") -> None:
        self._service = Service("The Wayback Machine", base_url, contact_url)

    def closest(self, url: str, day: date | None = None) -> str | None:
        """The address of the working copy nearest to a day, or else the latest. Raises ServiceError.

        Give the day when the page was last seen alive, as the latest copy may be of whatever replaced it. None can
        also mean that the archive is overloaded, so it is worth asking again another day.
        """
        asked = {"url": url} | ({"timestamp": f"{day:%Y%m%d}"} if day else {})
        answer = self._service.ask("/wayback/available", asked, expect="archived_snapshots")
        copy = answer["archived_snapshots"]["closest"]
        if not (copy["available"].value and copy["url"].url) or str(copy["status"].value).startswith(("4", "5")):
            return None
        return copy["url"].url.replace("http://web.archive.org/", "https://web.archive.org/", 1)
