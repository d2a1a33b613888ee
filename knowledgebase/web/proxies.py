"""Finds who really sent a request, so that limits on logins, suggestions and the API apply to each visitor."""

from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from knowledgebase.web.error_views import refuse
from knowledgebase.web.limits import Handler


def see_through_proxies(answer: Handler) -> Handler:
    """Middleware. Anyone can send these headers, so they count only from KB_TRUSTED_PROXIES."""
    networks = [ip_network(network) for network in settings.KB_TRUSTED_PROXIES]

    def is_trusted(text: str) -> bool:
        return bool(address := _address(text)) and any(address in network for network in networks)

    def seen_through(request: HttpRequest) -> HttpResponse:
        client = request.META.get("REMOTE_ADDR", "")
        hops = request.META.pop("HTTP_X_FORWARDED_FOR", "").split(",")
        claim = None if is_trusted(client) else request.META.pop("HTTP_X_FORWARDED_PROTO", None)
        if claim == "https" and settings.SECURE_SSL_REDIRECT and not request.is_secure():
            # Sent on to https, it would come back the same way for ever.
            advice = f"If the site is yours, add {client} to KB_TRUSTED_PROXIES, and restart it."
            return refuse(request, 400, "This site does not know its proxy", advice)
        # Each proxy adds whoever spoke to it, so all that lies before the last stranger may be made up.
        while hops and is_trusted(client) and (earlier := _address(hops.pop())):
            client = str(earlier)
        request.META["REMOTE_ADDR"] = client
        return answer(request)

    return seen_through


def _address(text: str) -> IPv4Address | IPv6Address | None:
    with suppress(ValueError):
        address = ip_address(text.strip().partition("%")[0])
        return getattr(address, "ipv4_mapped", None) or address
    return None
