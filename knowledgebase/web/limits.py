"""Refuses a large request by its stated length, before any of it is parsed."""

from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from crawler.views.uploads import MAX_TOTAL_MEGABYTES, MEGABYTE
from knowledgebase.web.error_views import too_large

Handler = Callable[[HttpRequest], HttpResponse]


def max_upload_bytes() -> int:
    """The files, and the form around them."""
    return MAX_TOTAL_MEGABYTES * MEGABYTE + int(settings.DATA_UPLOAD_MAX_MEMORY_SIZE)


def limit_size(answer: Handler) -> Handler:
    """Middleware. Only staff send files, and each form has its own limit for them."""

    def limited(request: HttpRequest) -> HttpResponse:
        stated = request.META.get("CONTENT_LENGTH", "")
        size = int(stated) if stated.isdecimal() else 0
        if size > settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
            megabytes = settings.DATA_UPLOAD_MAX_MEMORY_SIZE // MEGABYTE
            if request.content_type != "multipart/form-data":
                return too_large(request, f"{megabytes} MB")
            if not request.user.is_staff:
                return too_large(request, f"{megabytes} MB, unless you are logged in")
            if size > max_upload_bytes():
                return too_large(request, f"{MAX_TOTAL_MEGABYTES} MB")
        return answer(request)

    return limited
