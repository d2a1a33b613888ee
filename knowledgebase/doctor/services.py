"""Asks each outside service that is set one small question. One that is not set is never asked."""

from collections.abc import Callable, Iterator
from functools import partial

import requests
from django.conf import settings
from django.core import mail

from canon.proxy import service_proxies
from crawler.fetching.services.openalex import OpenAlex
from crawler.fetching.services.searxng import Searxng
from crawler.fetching.services.service import ServiceError
from crawler.fetching.services.wayback import Wayback
from knowledgebase.doctor.language_model import ask_for_a_draft
from knowledgebase.doctor.result import CheckResult, fault, ok

PATIENCE_SECONDS = 10


def examine_services() -> Iterator[CheckResult]:
    contact = settings.KB_CONTACT_URL
    questions: dict[str, Callable[[], object]] = {
        "KB_TIKA_URL": partial(_get, settings.KB_TIKA_URL, "/version"),
        "KB_GROBID_URL": partial(_get, settings.KB_GROBID_URL, "/api/isalive"),
        "KB_SEARXNG_URL": lambda: Searxng(settings.KB_SEARXNG_URL, contact).search("wood", 1),
        "KB_OPENALEX_KEY": lambda: OpenAlex(settings.KB_OPENALEX_KEY, settings.KB_OPENALEX_URL, contact).search(
            "wood", 1
        ),
        "KB_WAYBACK_URL": lambda: Wayback(settings.KB_WAYBACK_URL, contact).closest("https://example.org/"),
        "KB_LLM_URL": ask_for_a_draft,
        "KB_EMAIL_URL": _greet_mail_server,
    }
    for name, ask in questions.items():
        if getattr(settings, name):
            try:
                ask()
            except ServiceError as error:
                yield fault(f"{name}: {error}")
            else:
                yield ok(f"{name} works.")


def _get(url: str, path: str) -> None:
    try:
        with requests.Session() as session:
            session.trust_env, session.proxies = False, service_proxies(url)
            status = session.get(url.rstrip("/") + path, timeout=PATIENCE_SECONDS, allow_redirects=False).status_code
    except requests.RequestException:
        raise ServiceError("Nothing answers there. Check the address, and that the server is running.") from None
    if status != requests.codes.ok:
        raise ServiceError(f"{path} answered with status {status}. Give the server's address with no path.")


def _greet_mail_server() -> None:
    """It logs in, and sends nothing."""
    try:
        with mail.get_connection():
            pass
    except OSError as error:
        raise ServiceError(f"The mail server cannot be used: {error}. Check its address and password.") from None
