"""Reads KB_EMAIL_URL."""

from contextlib import suppress
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from django.core.exceptions import ImproperlyConfigured

PORTS = {"smtp": 25, "smtp+tls": 587, "smtps": 465}


class MailServer(NamedTuple):
    host: str = ""
    port: int = 0
    user: str = ""
    password: str = ""
    starttls: bool = False
    tls: bool = False


def mail_server(url: str) -> MailServer:
    """A password is never sent in the clear: with one, smtp:// means smtp+tls://."""
    if not url:
        return MailServer()
    with suppress(ValueError):
        parts = urlsplit(url)
        if parts.scheme in PORTS and parts.hostname and not (parts.path.strip("/") or parts.query or parts.fragment):
            scheme = "smtp+tls" if parts.scheme == "smtp" and parts.password else parts.scheme
            user, password = unquote(parts.username or ""), unquote(parts.password or "")
            port = parts.port or PORTS[scheme]
            return MailServer(parts.hostname, port, user, password, scheme == "smtp+tls", scheme == "smtps")
    raise ImproperlyConfigured(
        "KB_EMAIL_URL must look like smtp://user:password@host:587, or begin with smtps://, "
        "with punctuation in the password percent-encoded."
    )
