"""The limit on requests from one client: an account, or else an address. Each web process keeps its own count."""

import math

from django.conf import settings
from django.http import HttpRequest
from rest_framework.throttling import UserRateThrottle

REQUESTS_IN_A_DOWNLOAD = 10


class Throttle(UserRateThrottle):
    def get_rate(self) -> str | None:
        return f"{settings.KB_API_RATE}/minute" if settings.KB_API_RATE else None


class DownloadThrottle(UserRateThrottle):
    """A download may hold the whole catalogue, so it has a smaller allowance of its own."""

    scope = "downloads"

    def get_rate(self) -> str | None:
        return f"{math.ceil(settings.KB_API_RATE / REQUESTS_IN_A_DOWNLOAD)}/minute" if settings.KB_API_RATE else None

    def seconds_to_wait(self, request: HttpRequest) -> int:
        """0 if the download may start, which counts it."""
        return 0 if self.allow_request(request, None) else math.ceil(self.wait() or 1)  # type: ignore[arg-type]
