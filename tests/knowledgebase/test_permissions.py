"""Walks every address that Django knows of, so that a page or an action that is added without a check fails here."""

import re
from contextlib import contextmanager

import pytest
from django.contrib import admin
from django.contrib.auth.models import Permission, User
from django.db import connection
from django.urls import get_resolver, reverse
from django.views.generic import RedirectView
from django_q.models import Schedule
from rest_framework.authtoken.models import Token

from catalog.moderation import decisions
from crawler.models import Job
from crawler.pipeline.seeds import add_seeds
from tests.factories import make_moderator, make_resource

# What each may reach, by the names of the addresses. All else must refuse them.
ANYONE = r"admin:login|admin:logout|first-account"
STAFF = rf"{ANYONE}|curate:glossary|admin:(index|jsi18n|password_change|password_change_done)"
MODERATOR = (
    rf"{STAFF}|admin:(review.*|merge|separate|undo|catalog_resource_(add|change|changelist|history)"
    r"|catalog_decision_(change|changelist|history))|api:(resource|decisions|queue)|curate:(resources|sheet|names|batch)"
)
MAY_REACH = {"visitor": ANYONE, "staff": STAFF, "moderator": MODERATOR}
PUBLIC_READS = r"api:(docs|schema|topics?|completions|resources?|decisions|related|map.*|places?.*)"
# Django's own, which show nothing without a permission, but say so with a 404 or a redirect.
STOCK = r"admin:(app_list|view_on_site)"

each_person = pytest.mark.parametrize("who", MAY_REACH)


def routes(patterns=None, prefix="/", namespace=""):
    """The pattern, name and view of every address."""
    for each in get_resolver().url_patterns if patterns is None else patterns:
        if hasattr(each, "url_patterns"):
            inner = f"{namespace}{each.namespace}:" if each.namespace else namespace
            yield from routes(each.url_patterns, f"{prefix}{each.pattern}", inner)
        else:
            yield f"{prefix}{each.pattern}", f"{namespace}{each.name or ''}", each.callback


def only_redirects(view):
    return getattr(view, "view_class", None) is RedirectView or view.__name__ == "catch_all_view"


@pytest.fixture
def address(topic):
    """Fills in a pattern, with the id of a real row wherever there is one."""
    resource = make_resource(topic)
    decisions.approve(resource, make_moderator("other"))
    add_seeds(topic, ["https://example.org/"])
    job = Job.objects.create(topic=topic, title="Importing")

    def fill(pattern, name, view):
        model = getattr(view, "model_admin", None) and view.model_admin.model
        row = model._default_manager.first() if model else job if name == "curate:job" else resource
        return re.sub(r"<[^>]+>", lambda part: topic.slug if "slug" in part[0] else str(row.pk if row else 1), pattern)

    return fill


@pytest.fixture
def person(client, who, db):
    if who != "visitor":
        user = make_moderator() if who == "moderator" else User.objects.create(username="new", is_staff=True)
        client.force_login(user)
        client.defaults["HTTP_AUTHORIZATION"] = f"Token {Token.objects.create(user=user).key}"
    return client


@contextmanager
def writes():
    made = []

    def note(execute, sql, *rest):
        if re.match(r"\s*(INSERT|UPDATE|DELETE|REPLACE)", sql) and "django_session" not in sql:
            made.append(sql)
        return execute(sql, *rest)

    with connection.execute_wrapper(note):
        yield made


def is_refusal(reply, name):
    if reply.status_code != 302:
        return reply.status_code in (401, 403, 405)
    if reply.url.startswith(reverse("admin:login")):
        return True
    if name.endswith("_history"):  # Django looks for the row before it looks at permissions
        return reply.url == reverse("admin:index")
    leads_to_workspace = name.endswith(("_add", "_change", "_delete"))
    return leads_to_workspace and reply.client.get(reply.url).status_code == 403


@each_person
def test_every_admin_and_workspace_page_refuses_those_who_may_not_use_it(person, who, address):
    asked, let_in = 0, []
    for pattern, name, view in routes():
        if (
            pattern.startswith("/admin/")
            and not only_redirects(view)
            and not re.fullmatch(f"{MAY_REACH[who]}|{STOCK}", name)
        ):
            url = address(pattern, name, view)
            with writes() as made:
                replies = [person.get(url), person.post(url)]
            asked += 1
            if (
                made
                or not all(is_refusal(reply, name) for reply in replies)
                or {r.status_code for r in replies} == {405}
            ):
                let_in.append((name, url, [reply.status_code for reply in replies]))
    assert let_in == []
    assert asked > 100


@each_person
def test_every_api_write_and_private_read_refuses_those_who_may_not_make_it(person, who, address):
    refused, let_in = 0, []
    for pattern, name, view in routes():
        if pattern.startswith("/api/") and not only_redirects(view) and not re.fullmatch(MAY_REACH[who], name):
            reads = [] if re.fullmatch(PUBLIC_READS, name) else ["GET"]
            for method in [*reads, "POST", "PUT", "PATCH", "DELETE"]:
                reply = person.generic(method, address(pattern, name, view), "{}", "application/json")
                refused += reply.status_code in (401, 403)
                if not is_refusal(reply, name):
                    let_in.append((name, method, reply.status_code))
    assert let_in == []
    assert refused >= 4


def test_nothing_public_writes_to_the_database_when_it_is_posted_to(client, address):
    for pattern, name, view in routes():
        if not pattern.startswith(("/admin/", "/api/")):
            with writes() as made:
                client.post(address(pattern, name, view))
            assert made == [], name


def test_whoever_may_only_look_at_a_list_is_offered_none_of_its_actions(rf, db):
    request = rf.get("/")
    request.user = User.objects.create(username="onlooker", is_staff=True)
    request.user.user_permissions.set(Permission.objects.filter(codename__startswith="view_"))
    offered = {model.__name__: list(page.get_actions(request)) for model, page in admin.site._registry.items()}
    assert {name: actions for name, actions in offered.items() if actions} == {}


@each_person
def test_no_action_can_be_posted_by_those_who_may_not_use_it(person, who, address, admin_user, rf):
    request = rf.get("/")
    request.user, posted = admin_user, 0
    for model, page in admin.site._registry.items():
        name = f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist"
        ids = list(model._default_manager.values_list("pk", flat=True)) or [1]
        for action in page.get_actions(request):
            if who != "moderator" or not re.fullmatch(MODERATOR, name) or action == "delete_selected":
                with writes() as made:
                    reply = person.post(reverse(name), {"action": action, "_selected_action": ids, "post": "yes"})
                assert made == [], (name, action)
                assert is_refusal(reply, name) or re.fullmatch(MAY_REACH[who], name), (name, action)
                posted += 1
    assert posted > 10


def test_only_an_owner_sees_the_schedules_and_nobody_can_make_one_run_another_function(client, admin_client):
    schedule = Schedule.objects.create(func="crawler.tasks.keep_up")
    page = reverse("admin:django_q_schedule_change", args=[schedule.pk])
    manager = User.objects.create(username="manager", is_staff=True)
    manager.user_permissions.set(Permission.objects.filter(content_type__app_label="django_q"))
    client.force_login(manager)
    assert (client.get(page).status_code, admin_client.get(page).status_code) == (403, 200)
    for url in (page, reverse("admin:django_q_schedule_add")):
        assert admin_client.post(url, {"func": "math.floor", "schedule_type": "O", "repeats": 1}).status_code == 403
