import pytest
from django.contrib.auth.models import Permission, User
from django.db import connection
from django.test.utils import CaptureQueriesContext

from crawler.admin import large_lists
from crawler.frontier.url_rules import add_rule
from crawler.models import Host, Link, Robots, Site, Slot, Url, UrlRule
from tests.factories import make_topic
from tests.watching import fresh, make_url, submit

URLS = "/admin/crawler/url/"


def listed(client, page=URLS, **query):
    return sorted(map(str, client.get(page, query).context["cl"].result_list))


def add_rows(topic, number):
    source, target = (make_url(topic, f"https://{name}{number}.org/") for name in "ab")
    Link.objects.create(source=source, target=target, anchor="More")
    Robots.objects.create(key=number, origin=source.site.origin)
    Slot.objects.create(number=number)
    add_rule(topic, "part", f"cart{number}")


@pytest.mark.parametrize("model", [Url, Site, Host, Link, Robots, UrlRule, Slot])
def test_each_list_has_a_flat_query_count_and_rows_that_open_but_cannot_be_deleted(admin_client, topic, model):
    page, counts = f"/admin/crawler/{model._meta.model_name}/", []
    for number in (1, 2):
        add_rows(topic, number)
        with CaptureQueriesContext(connection) as queries:
            assert listed(admin_client, page)
        counts.append(len(queries))
    assert counts[0] == counts[1]
    assert listed(admin_client, page, q="nowhere") == []
    row = f"{page}{model.objects.first().pk}/"
    assert admin_client.get(row + "change/").status_code == 200
    assert admin_client.post(row + "delete/", {"post": "yes"}).status_code == 403


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ({"q": "https://a.org/kiln?utm_source=x"}, ["https://a.org/kiln"]),
        ({"q": "www.a.org"}, ["https://a.org/kiln", "https://a.org/saw"]),
        ({"q": "a.org/sa"}, ["https://a.org/saw"]),
        ({"q": "a.org", "state": "failed"}, ["https://a.org/saw"]),
        ({"q": "KILN"}, ["https://a.org/kiln", "https://b.org/kiln.pdf"]),
        ({"q": "kiln.pdf"}, ["https://b.org/kiln.pdf"]),
        ({"q": "404 saw"}, ["https://a.org/saw"]),
        ({"seed": "yes"}, ["https://b.org/kiln.pdf"]),
        ({"topic": "zoo", "q": "a.org"}, ["https://a.org/zebra"]),
    ],
)
def test_urls_are_found_by_address_site_words_and_filters(admin_client, topic, query, found):
    make_url(topic, "https://a.org/kiln")
    make_url(topic, "https://a.org/saw", "failed", "The server answered 404.")
    make_url(topic, "https://b.org/kiln.pdf", is_seed=True)
    make_url(make_topic("zoo"), "https://a.org/zebra")
    assert listed(admin_client, **query) == found


def test_a_search_of_only_part_of_a_list_says_so_and_offers_the_rest(admin_client, topic, monkeypatch):
    monkeypatch.setattr(large_lists, "MAX_SEARCHED", 1)
    make_url(topic, "https://a.org/kiln")
    make_url(topic, "https://a.org/saw")
    assert "q=kiln&amp;reach=all" in admin_client.get(URLS, {"q": "kiln"}).text
    assert listed(admin_client, q="kiln", reach="all") == ["https://a.org/kiln"]


def test_a_list_that_is_cut_short_says_so_and_refuses_an_action_on_all(admin_client, topic, monkeypatch):
    monkeypatch.setattr(large_lists, "MAX_LISTED", 1)
    urls = [make_url(topic, f"https://a.org/{number}", "failed") for number in range(2)]
    reply = submit(admin_client, URLS, {"action": "fetch_again", "select_across": 1, "_selected_action": urls[0].pk})
    assert "more than are listed" in reply.text
    assert "Narrow the list first" in reply.text
    assert [fresh(url).state for url in urls] == ["failed", "failed"]


def test_the_actions_fetch_again_exclude_and_remove(admin_client, topic):
    url = make_url(topic, "https://www.a.org/1", "failed")
    submit(admin_client, URLS, {"action": "fetch_again", "_selected_action": url.pk})
    assert fresh(url).state == "waiting"
    preview = submit(admin_client, URLS + "?q=www", {"action": "exclude_sites", "_selected_action": url.pk})
    assert [(each["pattern"], each["urls"]["count"]) for each in preview.context["effects"]] == [("a.org", 1)]
    rule = add_rule(topic, "site", "a.org")
    assert listed(admin_client, rule=rule.pk) == listed(admin_client, site=url.site_id) == [url.address]
    submit(admin_client, "/admin/crawler/urlrule/", {"action": "remove", "_selected_action": rule.pk})
    assert fresh(url).state == "waiting"


def test_a_site_is_tried_again_and_its_robots_txt_read_again(admin_client, topic):
    site, robots = make_url(topic, "https://a.org/").site, Robots.objects.create(key=1, expires_at=9e9)
    Site.objects.update(failures=3, due_at=9e9)
    submit(admin_client, "/admin/crawler/site/", {"action": "try_now", "_selected_action": site.pk})
    submit(admin_client, "/admin/crawler/robots/", {"action": "forget", "_selected_action": robots.pk})
    assert (fresh(site).due_at, fresh(robots).expires_at) == (0, 0)


def test_one_who_may_only_view_urls_has_no_action(client, topic):
    user = User.objects.create(username="looker", is_staff=True)
    user.user_permissions.add(Permission.objects.get(codename="view_url"))
    client.force_login(user)
    url = make_url(topic, "https://a.org/", "failed")
    submit(client, URLS, {"action": "fetch_again", "_selected_action": url.pk})
    assert (listed(client), fresh(url).state) == ([url.address], "failed")
    assert client.get("/admin/crawler/site/").status_code == 403
