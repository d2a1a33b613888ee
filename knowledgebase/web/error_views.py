"""Answers that need no database: to a request that is too large or misdirected, and during an outage."""

import logging
import sys

from django.conf import settings
from django.core.exceptions import DisallowedHost, RequestDataTooBig, TooManyFieldsSent, TooManyFilesSent
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.views import defaults

from catalog.db.errors import NewerDatabase, outage
from crawler.views.uploads import MAX_FILES, MEGABYTE

RETRY_SECONDS = 60

log = logging.getLogger(__name__)


def refuse(request: HttpRequest, status: int, problem: str, advice: str) -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": f"{problem}. {advice}"}, status=status)
    return HttpResponse(render_to_string("refusal.html", {"problem": problem, "advice": advice}), status=status)


def come_back(request: HttpRequest, problem: str, advice: str, seconds: int) -> HttpResponse:
    response = refuse(request, 503, problem, advice)
    response["Retry-After"] = seconds
    return response


def too_large(request: HttpRequest, limit: str) -> HttpResponse:
    return refuse(request, 413, "That is too much at once", f"The limit is {limit}. Nothing was changed.")


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    match exception:
        case DisallowedHost():
            name = request.META.get("HTTP_HOST", "")[:100]
            log.warning("Refused a request for the host %r, which KB_SITE_URL does not name.", name)
            advice = f"It was asked for as “{name}”. If it is yours, set KB_SITE_URL to its address, and restart it."
            return refuse(request, 400, "This site does not go by that name", advice)
        case RequestDataTooBig():
            return too_large(request, f"{settings.DATA_UPLOAD_MAX_MEMORY_SIZE // MEGABYTE} MB, files aside")
        case TooManyFieldsSent():
            return too_large(request, f"{settings.DATA_UPLOAD_MAX_NUMBER_FIELDS:,} fields")
        case TooManyFilesSent():
            return too_large(request, f"{MAX_FILES} files")
    return refuse(request, 400, "That request cannot be answered", "It is not well formed.")


def server_error(request: HttpRequest) -> HttpResponse:
    """Django calls this while it handles the exception, be it from a view or from middleware."""
    if not outage(sys.exception()):
        return defaults.server_error(request)
    advice = "It cannot reach its database, or has no room left. Try again in a few minutes."
    if isinstance(sys.exception(), NewerDatabase):
        advice = "Its database has been upgraded, so whoever runs it must now upgrade and restart the program."
    return come_back(
        request, "The site is unavailable for now", f"{advice} What was saved before is safe.", RETRY_SECONDS
    )


def locked_out(request: HttpRequest, *_: object) -> HttpResponse:
    minutes = settings.AXES_COOLOFF_TIME.seconds // 60
    advice = f"The password was wrong {settings.AXES_FAILURE_LIMIT} times. Wait {minutes} minutes, and try again."
    return refuse(request, 429, "Too many tries", f"{advice} Or ask an owner for a new password, which works at once.")
