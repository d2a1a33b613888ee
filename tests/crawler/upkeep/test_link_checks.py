import errno
import json
import socket
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from catalog.models import Decision, Resource, ResourceText
from catalog.moderation import decisions
from crawler.fetching import sockets
from crawler.frontier.leased_queue import take_due
from crawler.frontier.url_rules import Exclusions
from crawler.models import LinkCheck
from crawler.tasks import find_fresh, tidy
from crawler.upkeep import link_checks
from crawler.upkeep.health import settle
from crawler.upkeep.link_probe import LinkCheckResult, LinkWarning, Sign
from tests.crawling import article, elsewhere, pages, prose
from tests.factories import make_resource, make_topic
from tests.web import Response, Site

CHALLENGE = "<title>Just a moment...</title><p>Checking your browser.</p>"


@pytest.fixture
def approve(topic, site, names):
    """An approved find that a site of this name serves."""

    def approve(path="/work", name="wood.org", **fields):
        names[name] = [site.host]
        site.serve(path, article(path))
        url = f"http://{name}:{site.port}{path}"
        return make_resource(topic, url=url, text=prose(path), status="approved", **fields)

    return approve


@pytest.fixture
def check(days_pass):
    """Runs a round after each stretch of days, and gives the resource's health after each."""

    def check(resource, *stretches):
        healths = []
        for days in stretches or [15]:
            days_pass(days)
            link_checks.check_links()
            resource.refresh_from_db()
            healths.append(resource.health)
        return healths

    return check


@pytest.fixture
def work(approve, check):
    """One that has been seen alive, as has a page of another site."""
    resource, _ = approve(), approve("/other", "witness.org")
    assert check(resource) == ["alive"]
    return resource


def test_a_check_is_conditional_and_waits_until_it_is_due(approve, site, check):
    resource = approve()
    tagged = Response(article("/work"), headers={"ETag": '"one"'})
    site.handle("/work", lambda request: Response(status=304) if request.headers["If-None-Match"] else tagged)
    assert check(resource, 1, 14, 1, 14, 15) == ["alive"] * 5
    assert [r.headers["If-None-Match"] for r in site.requests if r.path == "/work"] == [None, '"one"', '"one"']


def test_dead_takes_three_failures_over_a_week_and_is_not_for_ever(work, site, check):
    site.serve("/work", status=404)
    stamp = work.stamp
    assert check(work, 15, 4.1, 4.1) == ["unverifiable", "unverifiable", "dead"]
    assert (work.status, work.archived_url, work.stamp > stamp) == ("approved", "", True)
    site.serve("/work", status=403)
    assert check(work) == ["dead"]
    site.serve("/work", article("/work"))
    assert check(work) == ["alive"]
    site.serve("/work", status=410)
    assert check(work, 15, 30) == ["unverifiable"] * 2


def test_many_failures_within_a_week_are_not_enough(work, site, check, settings):
    settings.KB_LINK_CHECK_DAYS = 1
    site.serve("/work", status=404)
    assert check(work, 15, 2, 2, 2, 2) == ["unverifiable"] * 4 + ["dead"]


@pytest.mark.parametrize(
    ("path", "status", "body"),
    [
        *(("/work", status, "") for status in (401, 403, 429, 503)),
        *(("/work", status, CHALLENGE) for status in (200, 404)),
        ("/robots.txt", 429, ""),
        ("/robots.txt", 200, "User-agent: *\nDisallow: /work"),
    ],
)
def test_being_turned_away_never_counts(work, site, check, path, status, body):
    site.serve(path, body, status)
    assert "dead" not in check(work, 15, 15, 15)
    assert (work.link_check.failures, work.flag) == (0, "")


@pytest.mark.parametrize("fault", ["no such name", "no server", "broken server"])
def test_a_site_that_is_gone_dies_while_others_answer(work, site, names, check, fault):
    if fault == "broken server":
        site.serve("/work", status=500)
    else:
        names["wood.org"] = [] if fault == "no such name" else ["127.0.0.9"]
    assert check(work, 15, 5, 5) == ["unverifiable", "unverifiable", "dead"]


def test_six_months_offline_remove_nothing_and_mark_nothing(topic, work, site, names, check):
    # A server on our own network, reached with no look-up, still answers. That proves nothing about the others.
    make_resource(topic, url=site.serve("/near", article("Near")), status="approved")
    make_resource(topic, text=prose("undecided"))
    before = [list(model.objects.order_by("pk").values()) for model in (Resource, ResourceText, Decision)]
    names.clear()
    for _ in range(12):
        check(work, 15.5)
        find_fresh()
        tidy()
    assert [list(model.objects.order_by("pk").values()) for model in (Resource, ResourceText, Decision)] == before
    assert "does not count" in work.link_check.reason
    assert not LinkCheck.objects.filter(failures__gt=0)


def test_a_resolver_that_cannot_say_or_a_missing_route_is_not_the_sites_fault(work, names, check, monkeypatch):
    resolve, dial = socket.getaddrinfo, sockets._dial

    def from_cache(host, *args, **options):
        if host == "wood.org":
            raise socket.gaierror(socket.EAI_AGAIN, "Temporary failure in name resolution")
        return resolve(host, *args, **options)

    def routed(family, target, allowance):
        if target[0] == "127.0.0.9":
            raise OSError(errno.ENETUNREACH, "Network is unreachable")
        return dial(family, target, allowance)

    monkeypatch.setattr(socket, "getaddrinfo", from_cache)
    check(work)
    monkeypatch.setattr(socket, "getaddrinfo", resolve)
    monkeypatch.setattr(sockets, "_dial", routed)
    names["wood.org"] = ["127.0.0.9"]
    check(work)
    assert (work.link_check.reason, work.link_check.failures) == ("wood.org did not answer.", 0)


def test_an_outage_that_ends_just_before_the_witnesses_are_asked_does_not_count(work, site, names, check):
    def reconnect(request):
        asked_again = site.paths.count("/robots.txt") > 3
        names["wood.org"] = [site.host] if asked_again else []
        return Response(status=404)

    names["wood.org"] = []
    site.handle("/robots.txt", reconnect)
    assert check(work) == ["alive"]


def test_a_dead_resource_gets_the_copy_from_when_it_was_alive(work, site, check, settings):
    copy, seen = "https://web.archive.org/web/2020/x", work.link_check.alive_at
    with Site() as archive:
        settings.KB_WAYBACK_URL = archive.url()
        archive.serve("/wayback/available", status=503)
        site.serve("/work", status=404)
        assert (check(work, 15, 5, 5)[-1], work.archived_url) == ("dead", "")
        closest = {"available": True, "url": copy, "status": "200"}
        archive.serve("/wayback/available", json.dumps({"archived_snapshots": {"closest": closest}}))
        check(work, 15, 15)
    assert work.archived_url == copy
    assert [request.query["timestamp"] for request in archive.requests] == [f"{seen:%Y%m%d}"] * 2


def test_a_permanent_redirect_within_the_site_updates_the_address(work, site, check):
    old = work.url
    site.serve("/work", status=301, headers={"Location": "/new"})
    site.serve("/new", status=302, headers={"Location": "/today"})
    site.serve("/today", article("/work"))
    assert check(work, 15, 15) == ["moved", "alive"]
    assert [work.url, old] == [old.replace("/work", "/new"), *work.addresses.values_list("url", flat=True)[:1]]
    assert work.addresses.count() == 2


@pytest.mark.parametrize("why", ["edited", "another site", "taken"])
def test_some_moves_leave_the_address_alone(work, site, check, why):
    old = work.url
    new = old.replace("/work", "/new").replace("wood.org", "witness.org" if why == "another site" else "wood.org")
    if why == "edited":
        Resource.objects.filter(pk=work.pk).update(edited_fields=["url"])
    if why == "taken":
        make_resource(work.topic, url=new)
    site.serve("/work", status=308, headers={"Location": new})
    site.serve("/new", article("/work"))
    assert (check(work), work.url, work.flag) == (["moved"], old, LinkWarning.SAME_AS_OTHER if why == "taken" else "")


def test_a_rewritten_page_has_changed(work, site, check):
    site.serve("/work", article("Something new"))
    assert (check(work, 15, 15), work.flag) == (["changed", "alive"], "")


@pytest.mark.parametrize(
    ("reply", "doubt"),
    [
        (Response("<title>Page not found</title><p>Sorry.</p>"), LinkWarning.NOT_FOUND),
        (Response("<title>wood.org</title><p>This domain is for sale.</p>"), LinkWarning.PARKED),
        (Response(status=301, headers={"Location": "/"}), LinkWarning.SENT_AWAY),
        (Response(elsewhere("Ferries")), LinkWarning.LOST_TOPIC),
    ],
)
def test_a_doubt_goes_to_a_moderator_once(work, site, check, reply, doubt):
    old = work.url
    site.serve("/", article("Home"))
    site.handle("/work", lambda request: reply)
    check(work)
    assert (work.flag, work.url, work.status) == (doubt, old, "approved")
    decisions.approve(work, None)
    assert ("dead" in check(work, 15, 15), work.flag) == (False, "")


def test_a_doubt_is_withdrawn_if_the_page_recovers_first(work, site, check):
    site.serve("/work", elsewhere("Ferries"))
    check(work)
    site.serve("/work", article("/work"))
    assert (check(work), work.flag) == (["alive"], "")


def test_an_import_that_never_had_the_keywords_has_not_lost_them(topic, site, check):
    url = site.serve("/", elsewhere("Ferries"))
    resource = make_resource(topic, "Ferries", url=url, status="approved", origin="imported")
    assert (check(resource), resource.flag, pages(site)) == (["alive"], "", ["/"])


def test_an_address_that_a_person_mends_starts_afresh(work, site, check):
    site.serve("/work", status=404)
    assert check(work, 15, 5, 5)[-1] == "dead"
    decisions.edit(work, None, {"url": site.serve("/mended", article("/work"))})
    assert (check(work, 0), work.link_check.failures, pages(site)[-1]) == (["alive"], 0, "/mended")


def test_a_text_that_was_pruned_before_its_approval_is_read_again(work, check):
    ResourceText.objects.all().delete()
    check(work)
    assert prose("/work") in ResourceText.objects.get(resource=work).text


@pytest.mark.django_db(transaction=True)
def test_rounds_at_once_are_bounded_polite_and_check_nothing_twice(approve, site, settings, monkeypatch):
    settings.KB_CRAWL_DELAY, settings.KB_LINK_CHECK_DAYS = 0.03, 1e-9
    monkeypatch.setattr(link_checks, "MAX_CHECKS", 0)
    for number in range(9):
        approve(f"/{number}")
    link_checks.check_links()
    settings.KB_LINK_CHECK_DAYS = 14
    monkeypatch.setattr(link_checks, "MAX_CHECKS", 4)
    with ThreadPoolExecutor() as machines:
        list(machines.map(lambda _: (link_checks.check_links(), connection.close()), range(2)))
    assert 4 <= len(pages(site)) == len(set(pages(site))) <= 8
    assert all(b.start - a.end >= 0.029 for a, b in zip(site.requests, site.requests[1:], strict=False))


def test_a_worker_that_comes_back_late_is_refused(work, days_pass):
    days_pass(15)
    [late] = take_due(LinkCheck.objects.filter(pk=work.pk), 1)
    assert not take_due(LinkCheck.objects.filter(pk=work.pk), 1)
    days_pass(1)
    [taken_over] = take_due(LinkCheck.objects.filter(pk=work.pk), 1)
    assert settle(late, LinkCheckResult(Sign.FAILURE, "Gone.")) is None
    assert settle(taken_over, LinkCheckResult(Sign.ALIVE, "It answers.")) == work
    assert LinkCheck.objects.get(pk=work.pk).due_at > time.time()


def test_a_link_never_moves_to_a_signed_address(site, approve, check):
    resource = approve()
    site.serve("/work", status=301, headers={"Location": "/new"})
    site.serve("/new", status=301, headers={"Location": "/file?Signature=x"})
    site.serve("/file", article("/work"))
    check(resource, 15, 15, 15)
    resource.refresh_from_db()
    assert resource.url.endswith("/new")


@pytest.mark.parametrize("is_enrolled", [False, True])
def test_a_fault_in_one_topic_leaves_the_others_checked(approve, site, check, monkeypatch, is_enrolled):
    faulty = make_topic("ash")
    site.serve("/ash", article("/ash"))
    make_resource(faulty, url=f"http://wood.org:{site.port}/ash", status="approved")
    resource = approve()
    if is_enrolled:
        link_checks.check_links()
        assert LinkCheck.objects.filter(checked_at=None).count() == 2
    real = Exclusions.of
    monkeypatch.setattr(Exclusions, "of", lambda topic: 1 / 0 if topic == faulty else real(topic))
    with pytest.raises(ZeroDivisionError):
        check(resource)
    assert LinkCheck.objects.exclude(checked_at=None).get().resource == resource
