"""WHOIS, for the domains whose registries have no RDAP."""

import re
import time
from collections import defaultdict

from canon.proxy import parse_proxy, proxy_url
from crawler.fetching import proxying, sockets
from crawler.fetching.errors import FetchError
from crawler.fetching.guard import AddressGuard
from crawler.fetching.owner import Owner

MAX_REPLY_BYTES = 200_000
MAX_REPLY_SECONDS = 20.0

_THROTTLED = re.compile(r"limit exceeded|too many (queries|requests)|quota exceeded|try again later", re.IGNORECASE)
_OWNER = re.compile(r"(registrant|holder|owner)('s)?( contact)? ?")
_FIELDS = {
    **dict.fromkeys(("", "name", "org", "organization", "organisation"), "name"),
    **dict.fromkeys(("city", "town"), "city"),
    **dict.fromkeys(("state", "province", "state/province"), "region"),
    **dict.fromkeys(("country", "country code", "country/economy"), "country"),
    "address": "address",
}


def ask(host: str, port: int, query: str, guard: AddressGuard) -> str:
    allowance = sockets.ReadBudget(time.monotonic() + MAX_REPLY_SECONDS, MAX_REPLY_BYTES)
    proxy = parse_proxy(proxy_url()) if proxy_url() else None
    try:
        with proxying.open_stream(host, port, guard, allowance, proxy) as sock, sock.makefile("rb") as stream:
            sock.allowance = allowance
            sock.sendall(f"{query}\r\n".encode())
            reply: str = stream.read().decode(errors="replace")
    except (OSError, sockets.ResponseTooLarge) as error:
        raise FetchError(f"The WHOIS server {host} gave no whole answer.", transient=True) from error
    # A full record's small print may speak of limits too.
    if len(reply) < 500 and _THROTTLED.search(reply):
        raise FetchError(f"The WHOIS server {host} asks for fewer requests.", transient=True)
    return reply


def referral(reply: str) -> str:
    """The server that IANA names for a top-level domain."""
    match = re.search(r"^(?:whois|refer):[ \t]*([\w.-]+)", reply, re.MULTILINE)
    return match[1] if match else ""


def owner_in(reply: str) -> Owner:
    """Reads both "Registrant City: Bergen" and lines under a "Registrant" heading. No other contact counts."""
    fields: defaultdict[str, list[str]] = defaultdict(list)
    in_block, field = False, "name"
    for line in reply.splitlines():
        label, colon, value = (part.strip() for part in line.partition(":"))
        label = label.lower().strip("[]. ")
        if match := _OWNER.match(label):
            in_block, field = not value, _FIELDS.get(label[match.end() :], "")
        elif not in_block or not line.strip():
            in_block = False
            continue
        elif colon:
            in_block, field = bool(value) or label in _FIELDS, _FIELDS.get(label, "")
        else:
            value = line.strip()
        if value:
            fields[field].append(value)
    address = fields["address"]
    return Owner(
        name=" ".join(fields["name"]),
        city=", ".join(fields["city"][:1] or address[1:-1]),
        region="".join(fields["region"][:1]),
        country="".join(fields["country"][:1] or address[-1:]),
    )
