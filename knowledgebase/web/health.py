"""Tells a load balancer or a monitor that all is well, or that it is not, and nothing more."""

from collections.abc import Callable

from django.db import Error
from django.http import HttpRequest, HttpResponse

from catalog.models import Topic
from knowledgebase import heartbeats
from knowledgebase.web.limits import Handler


def _database_answers() -> bool:
    Topic.objects.exists()
    return True


def _workers_run() -> bool:
    return all(heartbeats.machines(cluster) for cluster in heartbeats.CLUSTERS)


PROBES: dict[str, Callable[[], bool]] = {"/health": _database_answers, "/health/workers": _workers_run}


def answer_probes(answer: Handler) -> Handler:
    """Middleware, and the first, since a load balancer asks in plain HTTP and by an address, not the site's name."""

    def probed(request: HttpRequest) -> HttpResponse:
        if not (probe := PROBES.get(request.path.removesuffix("/"))):
            return answer(request)
        try:
            text, status = ("ok\n", 200) if probe() else ("unavailable\n", 503)
        except Error:
            text, status = "unavailable\n", 503
        return HttpResponse(text, "text/plain", status, headers={"Cache-Control": "no-store"})

    return probed
