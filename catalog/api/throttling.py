"""The limit on requests from one client: an account, or else an address. Each web process keeps its own count."""

from django.conf import settings
from rest_framework.throttling import UserRateThrottle


class Throttle(UserRateThrottle):
    def get_rate(self) -> str | None:
        return f"{settings.KB_API_RATE}/minute" if settings.KB_API_RATE else None
