"""The site as a web server runs it."""

import sys

import django
from django.core.handlers.wsgi import WSGIHandler, WSGIRequest

# A thread gives up the interpreter for each row that it reads. Beside a download or a build of the index, it would wait
# Python's usual 5 ms to get it back each time.
SWITCH_SECONDS = 0.0005


class ServedRequest(WSGIRequest):
    """One that holds a server's thread, unlike those that a test or a program makes within its own process."""


class _SiteHandler(WSGIHandler):
    request_class = ServedRequest


def site_application() -> WSGIHandler:
    django.setup(set_prefix=False)
    sys.setswitchinterval(SWITCH_SECONDS)
    return _SiteHandler()
