"""Reads settings from the environment, and names the variable when one is wrong."""

import ipaddress
import math
import os
import secrets
import tempfile
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

import ada_url
import dj_database_url
from django.core.exceptions import ImproperlyConfigured

SQLITE_FILE = "knowledgebase.sqlite3"
KEY_FILE = "secret-key"
SQLITE_BUSY_SECONDS = 30
MYSQL_CONNECT_SECONDS = 10
MYSQL_OPTIONS = {"connect_timeout", "read_default_file", "ssl", "ssl_mode", "unix_socket"}  # ssl-ca becomes ssl
SSL_MODES = ("DISABLED", "PREFERRED", "REQUIRED", "VERIFY_CA", "VERIFY_IDENTITY")

consulted: set[str] = set()  # so that a check can tell a misspelt name


def text(name: str, default: str = "") -> str:
    consulted.add(name)
    return os.environ.get(name, "").strip() or default


def items(name: str, default: str = "") -> list[str]:
    return [item.strip() for item in text(name, default).split(",") if item.strip()]


def number(name: str, default: float, least: float = 0) -> float:
    try:
        value = float(text(name, str(default)))
    except ValueError:
        value = math.nan
    if not least <= value < math.inf:
        raise ImproperlyConfigured(f"{name} must be a number, {least:g} or more, not “{text(name)}”.")
    return value


def flag(name: str) -> bool:
    value = text(name, "0").lower()
    if value not in {"1", "true", "yes", "on", "0", "false", "no", "off"}:
        raise ImproperlyConfigured(f"{name} must be 1 or 0, not “{text(name)}”.")
    return value in {"1", "true", "yes", "on"}


def choice(name: str, default: str, *others: str) -> str:
    if (value := text(name, default).upper()) not in (default, *others):
        raise ImproperlyConfigured(f"{name} must be {', '.join(others)} or {default}, not “{text(name)}”.")
    return value


def time_zone(name: str) -> str:
    try:
        return ZoneInfo(text(name, "UTC")).key
    except (KeyError, ValueError, OSError):
        raise ImproperlyConfigured(f"{name} must name a zone such as Europe/London, not “{text(name)}”.") from None


def origin(name: str) -> str:
    """As a browser would send it: in lower-case ASCII, and without the usual port."""
    if not (value := web_address(name)):
        return ""
    with suppress(ValueError):
        if (url := ada_url.URL(value)).href == f"{url.origin}/":
            return url.origin
    raise ImproperlyConfigured(f"{name} must be a whole site with no path, such as https://wood.example.org.")


def web_address(name: str) -> str:
    value = text(name)
    with suppress(ValueError):
        if not value or (urlsplit(value).scheme in {"http", "https"} and urlsplit(value).hostname):
            return value
    raise ImproperlyConfigured(f"{name} must be an address that begins with http:// or https://, not “{value}”.")


def tile_address(name: str) -> str:
    if (value := web_address(name)) and not all(part in value for part in ("{z}", "{x}", "y}")):
        raise ImproperlyConfigured(f"{name} must look like https://tiles.example.org/{{z}}/{{x}}/{{y}}.png.")
    return value


def tile_hosts(address: str) -> list[str]:
    """The origins that a map asks for these tiles. Leaflet writes a, b or c for {s}."""
    parts = urlsplit(address)
    return sorted({f"{parts.scheme}://{parts.netloc}".replace("{s}", letter) for letter in "abc" if address})


def redis_address(name: str) -> str:
    if (value := text(name)) and not value.startswith(("redis://", "rediss://", "unix://")):
        raise ImproperlyConfigured(f"{name} must look like redis://host:6379/0.")
    if value and not find_spec("redis"):
        raise ImproperlyConfigured(f"{name} is set, so install knowledgebase with the extra `redis`.")
    return value


def networks(name: str, default: str = "") -> list[str]:
    try:
        return [str(ipaddress.ip_network(item, strict=False)) for item in items(name, default)]
    except ValueError as error:
        raise ImproperlyConfigured(f"{name} must list ranges such as 10.0.0.0/8, with commas: {error}.") from None


def data_folder() -> Path:
    shared_data = Path(text("XDG_DATA_HOME", "~/.local/share"))
    folder = Path(text("KB_DATA_DIR", str(shared_data / "knowledgebase"))).expanduser().resolve()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise ImproperlyConfigured(f"KB_DATA_DIR: cannot use {folder} as a folder: {error.strerror}.") from None
    return folder


def secret_key(folder: Path) -> str:
    """KB_SECRET_KEY, or else a key that is made once and kept in the data folder."""
    if given := text("KB_SECRET_KEY"):
        return given
    path = folder / KEY_FILE
    try:
        if not path.exists():
            # Linked into place whole, so that processes that start together agree on one key.
            with tempfile.NamedTemporaryFile("w", dir=folder) as draft, suppress(FileExistsError):
                draft.write(secrets.token_urlsafe(50))
                draft.flush()
                os.link(draft.name, path)
        return path.read_text().strip()
    except OSError as error:
        raise ImproperlyConfigured(f"KB_DATA_DIR: cannot keep the secret key in {folder}: {error.strerror}.") from None


def database(url: str, folder: Path) -> dict[str, Any]:
    """Django's settings for the database at a URL, or for SQLite in the data folder if there is no URL."""
    config: dict[str, Any] = {"ENGINE": "django.db.backends.sqlite3", "NAME": str(folder / SQLITE_FILE)}
    if url:
        if url.partition(":")[0] not in {"mysql", "sqlite"}:
            raise ImproperlyConfigured("KB_DATABASE_URL must begin with mysql:// or sqlite://.")
        try:
            config = dict(dj_database_url.parse(url))
        except ValueError:
            raise ImproperlyConfigured(
                "KB_DATABASE_URL must look like mysql://user:password@host/name, with punctuation percent-encoded."
            ) from None
    if config["ENGINE"].endswith("sqlite3"):
        config["ENGINE"] = "knowledgebase.sqlite3"
        options = {
            # A deferred transaction that turns into a write fails at once, without waiting for the lock.
            "transaction_mode": "IMMEDIATE",
            "timeout": SQLITE_BUSY_SECONDS,
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL; PRAGMA cache_size=-20000;"
            " PRAGMA wal_autocheckpoint=4000;"  # pages: a crawl fills the usual 1,000 ten times a second
            " PRAGMA journal_size_limit=64000000",  # or the log would stay as large as a long backup let it grow
        }
    else:
        if not config["NAME"]:
            raise ImproperlyConfigured("KB_DATABASE_URL must end in the database's name, as in mysql://user@host/name.")
        config["ENGINE"], config["OPTIONS"] = "knowledgebase.mysql", _mysql_options(config.get("OPTIONS", {}))
        if not find_spec("MySQLdb"):
            raise ImproperlyConfigured("KB_DATABASE_URL names MySQL, so install knowledgebase with the extra `mysql`.")
        options = {
            "charset": "utf8mb4",
            "connect_timeout": MYSQL_CONNECT_SECONDS,
            "init_command": "SET sql_mode='STRICT_TRANS_TABLES'",
        }
        config["TEST"] = {"CHARSET": "utf8mb4"}
    return config | {"OPTIONS": options | config.get("OPTIONS", {}), "CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}


def _mysql_options(given: dict[str, Any]) -> dict[str, Any]:
    options = {name.replace("-", "_"): value for name, value in given.items()}
    if unknown := options.keys() - MYSQL_OPTIONS:
        raise ImproperlyConfigured(
            f"KB_DATABASE_URL has the unknown option {min(unknown)}. Use ssl-mode, ssl-ca or read-default-file."
        )
    if "ssl_mode" in options:
        options["ssl_mode"] = str(options["ssl_mode"]).upper()
        if options["ssl_mode"] not in SSL_MODES:
            raise ImproperlyConfigured(f"KB_DATABASE_URL: ssl-mode must be one of {', '.join(SSL_MODES)}.")
    return options
