"""Archived copies of dead pages, from the Wayback Machine."""

from dataclasses import dataclass
from datetime import UTC, date, datetime

from crawler.fetching.services.service import Service

WAYBACK_URL = "https://archive.org"


@dataclass(frozen=True, slots=True)
class Snapshot:
    url: str
    taken: datetime | None


class Wayback:
    def __init__(self, base_url: str = WAYBACK_URL, contact_url: str = "") -> None:
        self._service = Service("The Wayback Machine", base_url, contact_url)

    def closest(self, url: str, day: date | None = None) -> Snapshot | None:
        """The working copy nearest to a day, or else the latest. Raises ServiceError.

        Give the day when the page was last seen alive, as the latest copy may be of whatever replaced it. None can
        also mean that the archive is overloaded, so it is worth asking again another day.
        """
        asked = {"url": url} | ({"timestamp": f"{day:%Y%m%d}"} if day else {})
        answer = self._service.ask("/wayback/available", asked, expect="archived_snapshots")
        copy = answer["archived_snapshots"]["closest"]
        if not (copy["available"].value and copy["url"].url) or str(copy["status"].value).startswith(("4", "5")):
            return None
        secure = copy["url"].url.replace("http://web.archive.org/", "https://web.archive.org/", 1)
        return Snapshot(secure, _taken(copy["timestamp"].text))


def _taken(timestamp: str) -> datetime | None:
    try:
        return datetime.strptime(timestamp, "%Y%m%d%H%M%S").replace(tzinfo=UTC)
    except ValueError:
        return None
