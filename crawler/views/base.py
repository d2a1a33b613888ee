"""What every page of the workspace shares: the check of its permission, its topic and the tabs."""

from collections.abc import Callable
from functools import wraps
from typing import Any, NamedTuple

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, render
from django.urls import reverse

from catalog.models import Topic
from crawler import jobs
from crawler.control import state
from crawler.models import Job

CURATE = "catalog.change_topic"
LOOK = "catalog.view_topic"

View = Callable[..., HttpResponse]


class Tab(NamedTuple):
    name: str  # of a URL that takes the topic's slug. Pages below its address belong to the tab.
    label: str
    permission: str = CURATE


TABS: list[Tab] = [
    Tab("curate:dashboard", "Dashboard", LOOK),
    Tab("admin:review", "Review", "catalog.change_resource"),
    Tab("curate:resources", "Resources", "catalog.view_resource"),
    Tab("curate:keywords", "Keywords"),
    Tab("curate:categories", "Categories"),
    Tab("curate:fields", "Fields"),
    Tab("curate:editorial", "Collections"),
    Tab("curate:seeds", "Seeds"),
    Tab("curate:rules", "Rules"),
    Tab("curate:try", "Try this URL"),
    Tab("curate:learning", "Learning", LOOK),
    Tab("curate:links", "Links"),
    Tab("curate:reports", "Reports", LOOK),
    Tab("curate:jobs", "Jobs"),
    Tab("curate:settings", "Settings"),
]


def admin_page(permission: str) -> Callable[[View], View]:
    """For a view that only staff with the permission may use."""

    def decorate(view: View) -> View:
        @wraps(view)
        def checked(request: HttpRequest, **kwargs: Any) -> HttpResponse:
            if not may(request, permission):
                raise PermissionDenied
            return view(request, **kwargs)

        return admin.site.admin_view(checked)

    return decorate


def topic_page(permission: str = CURATE) -> Callable[[View], View]:
    """The same for `view(request, topic, ...)`, which is handed the topic that the address names."""

    def decorate(view: View) -> View:
        @wraps(view)
        def with_topic(request: HttpRequest, slug: str, **kwargs: Any) -> HttpResponse:
            return view(request, get_object_or_404(Topic, slug=slug), **kwargs)

        return admin_page(permission)(with_topic)

    return decorate


def may(request: HttpRequest, permission: str) -> bool:
    """As in the rest of the admin, whoever may change a topic may look at it."""
    return request.user.has_perm(permission) or (permission == LOOK and request.user.has_perm(CURATE))


def show(request: HttpRequest, topic: Topic | None, template: str, title: str, **context: Any) -> HttpResponse:
    """Render a template that extends curate/base.html."""
    shared: dict[str, Any] = {
        "topic": topic,
        "title": title,
        "may_curate": may(request, CURATE),
        "is_nav_sidebar_enabled": False,
    }
    if topic:
        shared["tabs"] = tabs = [(address(tab.name, topic), tab.label) for tab in tabs_for(request)]
        shared["is_running"] = state.is_active(topic)
        here = context.pop("under", None) or request.path
        shared["current_tab"] = max((url for url, _ in tabs if here.startswith(url)), key=len, default="")
    return render(request, template, admin.site.each_context(request) | shared | context)


def tabs_for(request: HttpRequest) -> list[Tab]:
    return [tab for tab in TABS if may(request, tab.permission)]


def address(name: str, topic: Topic, *more: object) -> str:
    return reverse(name, args=[topic.slug, *more])


def finished_job(request: HttpRequest, topic: Topic, function: Callable[..., jobs.Result]) -> Job | None:
    """The job whose result a page was sent to show: see `shown_at` in crawler.jobs.start."""
    number = request.GET.get("job", "")
    done = jobs.jobs_of(topic, function).filter(state=Job.State.DONE)
    return done.filter(pk=number).first() if _is_id(number) else None


def ticked(request: HttpRequest, name: str = "ticked") -> list[int]:
    """The numbers of the boxes of this name that were sent."""
    return ids_in(request.POST, name)


def ids_in(parameters: QueryDict, name: str) -> list[int]:
    return [int(number) for number in parameters.getlist(name) if _is_id(number)]


def _is_id(text: str) -> bool:
    return text.isdecimal() and len(text) < 19
