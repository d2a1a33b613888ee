"""Settings that can be read, but are unsafe or cannot be what was meant. `start`, `migrate` and `doctor` run these."""

import os
import stat
from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.core import checks
from django.core.checks import CheckMessage

from canon.proxy import parse_proxy
from crawler.fetching.browser.chromium import what_is_missing
from knowledgebase import environment

MIN_KEY_CHARS = 32
LOOPBACK_NAMES = ("localhost", "127.0.0.1", "::1")


def check_settings(**_: Any) -> list[CheckMessage]:
    return [*_exposure(), *_privacy(), *_sense(), *_proxy(), *_language_model(), *_misspellings()]


def _exposure() -> Iterator[CheckMessage]:
    site = urlsplit(settings.KB_SITE_URL)
    is_public = site.hostname not in (None, *LOOPBACK_NAMES)
    if is_public and settings.DEBUG:
        yield _error(1, "KB_DEBUG would show the site's code and data to its visitors.", "Unset it, or KB_SITE_URL.")
    if is_public and site.scheme == "http":
        hint = "Put a TLS proxy in front, and begin KB_SITE_URL with https://."
        yield _warning(1, "Passwords and tokens would cross the network in the clear.", hint)
    if len(settings.SECRET_KEY) < MIN_KEY_CHARS:
        hint = "Take one from `openssl rand -hex 32`, or unset KB_SECRET_KEY to have one made."
        yield _error(2, f"The secret key has fewer than {MIN_KEY_CHARS} characters, so it could be guessed.", hint)
    if any(network.endswith("/0") for network in settings.KB_TRUSTED_PROXIES):
        hint = "List only your own proxies."
        yield _warning(2, "KB_TRUSTED_PROXIES lets any visitor pass for another, and so escape every limit.", hint)


def _privacy() -> Iterator[CheckMessage]:
    folder = settings.KB_DATA_DIR
    secrets = [folder / environment.SQLITE_FILE, folder / environment.KEY_FILE]
    if folder.stat().st_mode & stat.S_IXOTH and any(p.exists() and p.stat().st_mode & stat.S_IROTH for p in secrets):
        yield _warning(3, "Every user of this machine can read the data folder.", f"Run `chmod 700 {folder}`.")


def _sense() -> Iterator[CheckMessage]:
    for name in ("KB_IP_DATABASE", "KB_IP_NETWORKS"):
        if (path := getattr(settings, name)) and not Path(path).is_file():
            yield _warning(4, f"{name} names {path}, and there is no such file.", "Give its full path, or unset it.")
    if settings.KB_BROWSER and (missing := what_is_missing(settings.KB_BROWSER)):
        yield _warning(8, "KB_BROWSER has no effect.", missing)
    if settings.KB_CRAWL_WORKERS > settings.KB_CRAWL_SLOTS:
        hint = "Raise KB_CRAWL_SLOTS, on every machine, to the number of workers on all of them."
        yield _warning(6, f"Only {settings.KB_CRAWL_SLOTS} of {settings.KB_CRAWL_WORKERS} workers can crawl.", hint)


def _proxy() -> Iterator[CheckMessage]:
    try:
        if settings.KB_PROXY_URL:
            parse_proxy(settings.KB_PROXY_URL)
    except ValueError:
        hint = "Write it as http://host:3128 or http://user:password@host:3128, with punctuation percent-encoded."
        yield _error(3, "KB_PROXY_URL is not the address of an HTTP proxy.", hint)


def _language_model() -> Iterator[CheckMessage]:
    server, key = urlsplit(settings.KB_LLM_URL), settings.KB_LLM_KEY
    if not settings.KB_LLM_URL and (settings.KB_LLM_MODEL or key):
        yield _warning(20, "KB_LLM_MODEL and KB_LLM_KEY have no effect.", "Set KB_LLM_URL too.")
    if settings.KB_LLM_URL and not settings.KB_LLM_MODEL:
        yield _warning(21, "Most servers refuse a request that names no model.", "Set KB_LLM_MODEL.")
    if key and server.scheme == "http" and server.hostname not in LOOPBACK_NAMES:
        yield _warning(22, "KB_LLM_KEY would cross the network in the clear.", "Begin KB_LLM_URL with https://.")
    if not all("!" <= character <= "~" for character in key):
        yield _warning(23, "KB_LLM_KEY holds a space or an unusual character.", "Copy the key again, by itself.")


def _misspellings() -> Iterator[CheckMessage]:
    for name in sorted(os.environ.keys() - environment.consulted):
        if name.startswith("KB_") and not name.startswith("KB_TEST_"):
            like = get_close_matches(name, environment.consulted, n=1)
            yield _warning(7, f"There is no setting {name}.", f"Did you mean {like[0]}?" if like else "Unset it.")


def _error(number: int, message: str, hint: str) -> CheckMessage:
    return checks.Error(message, hint, id=f"knowledgebase.E{number:03}")


def _warning(number: int, message: str, hint: str) -> CheckMessage:
    return checks.Warning(message, hint, id=f"knowledgebase.W{number:03}")
