"""Guessing where a site is from who registered its domain, or from where its server stands."""

import json
import re
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import maxminddb

from canon.places.countries import country_code, country_name
from canon.places.finder import find_place
from canon.places.mentions import Passage
from canon.places.place import Place
from canon.places.points import place_at
from canon.urls import domain_of
from crawler.fetching import rdap, whois
from crawler.fetching.client import FetchError
from crawler.fetching.guard import AddressGuard
from crawler.fetching.owner import Owner, is_listed
from crawler.fetching.transport import Transport
from crawler.fetching.wary_json import Json

REGISTRATION_SOURCE = "a guess from the domain's registration"
SERVER_SOURCE = "a guess from the server's address"
REGISTRATION_CONFIDENCE = 0.15
SERVER_CONFIDENCE = 0.1
PAUSE_SECONDS = 2.0
MAX_REPLY_BYTES = 1_000_000
MAX_REDIRECTS = 3
MAX_LOCALITY_CHARS = 200

_DOMAIN = re.compile(r"([a-z0-9-]{1,63}\.){1,4}[a-z][a-z0-9-]{1,62}")


@dataclass(frozen=True, slots=True)
class Directories:
    """Where to learn which server answers for a top-level domain."""

    rdap_bootstrap_url: str = "https://data.iana.org/rdap/dns.json"
    whois_host: str = "whois.iana.org"
    whois_port: int = 43


class Registries:
    """Asks one question at a time, with a pause between them. The caller keeps the answer for each host."""

    def __init__(
        self,
        fetcher: Transport,
        directories: Directories,
        allowed_networks: Sequence[str] = (),
        pause_seconds: float = PAUSE_SECONDS,
    ) -> None:
        self._fetcher = fetcher
        self._directories = directories
        self._guard = AddressGuard(allowed_networks)
        self._pause_seconds = pause_seconds
        self._lock = threading.Lock()
        self._asked_at = -pause_seconds
        self._rdap_servers: dict[str, str] = {}
        self._whois_servers: dict[str, str] = {}

    def guess(self, host: str) -> Place | None:
        """None means that there is nothing to learn. FetchError means that the question is still open."""
        domain = domain_of(host.lower().rstrip("."))
        if not _DOMAIN.fullmatch(domain):
            return None
        with self._lock:
            owner = self._owner(domain)
        return _place_of(owner) if owner and not owner.is_stand_in else None

    def _owner(self, domain: str) -> Owner | None:
        ending = domain.rpartition(".")[2]
        if not self._rdap_servers:
            self._rdap_servers = rdap.servers_in(self._json(self._directories.rdap_bootstrap_url))
        if server := self._rdap_servers.get(ending):
            reply = self._json(f"{server}/domain/{domain}")
            owner, related = rdap.owner_in(reply), rdap.related_url(reply)
            return rdap.owner_in(self._json(related)) if related and not (owner and owner.country) else owner
        if ending not in self._whois_servers:
            self._whois_servers[ending] = whois.referral(self._whois(self._directories.whois_host, ending))
        server = self._whois_servers[ending]
        return whois.owner_in(self._whois(server, domain)) if server else None

    def _json(self, url: str) -> Json:
        for _ in range(MAX_REDIRECTS + 1):
            self._wait()
            reply = self._fetcher.get(url, headers={"Accept": rdap.MEDIA_TYPE}, max_bytes=MAX_REPLY_BYTES)
            if not reply.location:
                break
            url = reply.location
        if reply.status == 404:
            return Json(None)
        if reply.status != 200:
            is_transient = reply.status == 429 or reply.status >= 500
            raise FetchError(f"The registry at {url} answered with status {reply.status}.", transient=is_transient)
        try:
            return Json(json.loads(reply.body))
        except (ValueError, RecursionError) as error:
            raise FetchError(f"The registry at {url} did not answer in JSON.") from error

    def _whois(self, host: str, query: str) -> str:
        self._wait()
        return whois.ask(host, self._directories.whois_port, query, self._guard)

    def _wait(self) -> None:
        time.sleep(max(0.0, self._asked_at + self._pause_seconds - time.monotonic()))
        self._asked_at = time.monotonic()


def guess_from_server(ip: str, database: Path, networks: Path | None = None) -> Place | None:
    """Look an address up in a MaxMind-format city or country file. It makes no request.

    A CDN is known by the traits in that file or by `networks`, an ASN file. A bad file raises ValueError or OSError.
    """
    record = _record(database, ip)
    traits = record.get("traits", {}) | (_record(networks, ip) if networks else {})
    operator = " ".join(str(traits.get(key, "")) for key in ("autonomous_system_organization", "isp", "organization"))
    # `registered_country` is left alone: it is all that such files give for an address that is served everywhere.
    country = record.get("country", {}).get("iso_code", "")
    if not country or traits.get("is_anycast") or is_listed("shared_networks.txt", operator):
        return None
    guess = Place(country_name(country), country, source=SERVER_SOURCE, confidence=SERVER_CONFIDENCE)
    city, location = record.get("city", {}).get("names", {}).get("en"), record.get("location", {})
    if not city:
        return guess  # its point would be the middle of the country
    point = replace(guess, name=city, lat=location.get("latitude"), lon=location.get("longitude"))
    return replace(place_at(point), country=country)


def _record(path: Path, ip: str) -> dict[str, Any]:
    try:
        with maxminddb.open_database(path) as reader:
            record = None if ":" in ip and reader.metadata().ip_version == 4 else reader.get(ip)
    except maxminddb.InvalidDatabaseError as error:
        raise ValueError(f"{path} is not a MaxMind-format database.") from error
    return record if isinstance(record, dict) else {}


def _place_of(owner: Owner) -> Place | None:
    country = country_code(owner.country)
    if not country:
        return None
    locality = owner.locality[:MAX_LOCALITY_CHARS]
    text = f"{locality.title() if locality.islower() else locality}, {country_name(country)}"
    place = find_place([Passage(text, REGISTRATION_SOURCE)], country)
    if not locality or place is None or place.country != country:
        place = Place(country_name(country), country)
    return replace(place, source=REGISTRATION_SOURCE, confidence=REGISTRATION_CONFIDENCE)
