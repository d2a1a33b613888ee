"""The picture of a PDF's first page."""

import hashlib

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.utils.cache import get_conditional_response
from django.views.decorators.http import require_safe

from catalog.models import Resource, Thumbnail


@require_safe
def first_page(request: HttpRequest, slug: str, pk: int) -> HttpResponseBase:
    """No shared cache may keep it, since its resource can be withdrawn."""
    shown = Resource.objects.public().filter(pk=pk, topic__slug=slug, topic__show_thumbnails=True)
    image = bytes(get_object_or_404(Thumbnail, resource__in=shown).image)
    etag = f'"{hashlib.sha256(image).hexdigest()[:32]}"'
    response = HttpResponse(image, "image/jpeg", headers={"Cache-Control": "private, max-age=3600", "ETag": etag})
    return get_conditional_response(request, etag=etag, response=response) or response
