"""The address at which libraries harvest a topic."""

from email.utils import parseaddr
from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods

from catalog.exchange.oai.replies import OaiRepository
from catalog.models import Topic


@csrf_exempt  # a POST only asks, as a GET does
@require_http_methods(["GET", "HEAD", "POST"])
def repository(request: HttpRequest, slug: str) -> HttpResponse:
    topic = get_object_or_404(Topic.objects.defer("logo"), slug=slug)
    host = urlsplit(settings.KB_SITE_URL).hostname or "localhost"  # not the request's, since identifiers must not vary
    served = OaiRepository(topic, request.build_absolute_uri(request.path), host, _admin_email())
    given = request.POST if request.method == "POST" else request.GET
    return HttpResponse(served.answer(given.lists()), content_type="text/xml; charset=utf-8")


def _admin_email() -> str:
    """The protocol demands one, with a dot in its domain."""
    contact = urlsplit(settings.KB_CONTACT_URL)
    address = contact.path if contact.scheme == "mailto" else parseaddr(settings.DEFAULT_FROM_EMAIL)[1]
    return address if "." in address.partition("@")[2] else f"{address}.invalid"
