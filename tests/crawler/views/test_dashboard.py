from datetime import timedelta

import pytest
from django.contrib.auth.models import Permission, User
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from crawler.models import Site
from tests.factories import make_resource, make_topic
from tests.watching import fresh, make_url, submit


def page(name, *more):
    return reverse(f"curate:{name}", args=["wood", *more])


def make_site(topic, name, **fields):
    url = make_url(topic, f"https://{name}/")
    Site.objects.filter(pk=url.site_id).update(**fields)
    return url


def test_a_crawl_is_started_and_paused(admin_client, topic):
    make_url(topic, "https://a.invalid/")
    back = {"next": page("dashboard")}
    running = submit(admin_client, page("switch"), back | {"start": ""}).text
    assert "about to fetch its first page" in running
    assert "Pause the crawl" in running
    paused = submit(admin_client, page("switch"), back).text
    assert "It has been paused" in paused
    assert 'name="start"' in paused


def test_the_charts_count_the_last_thirty_days(admin_client, topic):
    for back, state, count in [(0, "kept", 2), (0, "off topic", 8), (29, "failed", 5), (30, "kept", 99)]:
        topic.tallies.create(day=timezone.localdate() - timedelta(days=back), state=state, count=count)
    make_url(topic, "https://a.invalid/", "forbidden")
    context = admin_client.get(page("dashboard")).context
    activity = context["overview"].activity
    assert [bar.count for bar in activity.pages.bars] == [5, *[0] * 28, 10]
    assert [bar.count for bar in activity.finds.bars] == [*[0] * 29, 2]
    dropped = [[(bar.value, bar.count) for bar in chart.bars] for chart in context["outcomes"]]
    assert dropped == [[], [("forbidden", 1)]]


def test_each_piece_of_advice_leads_to_a_page(admin_client, topic):
    make_resource(topic)
    make_resource(topic, status="approved", flag="It has changed.", health="dead")
    topic.tallies.create(day=timezone.localdate(), state="off topic", count=500)
    advice = admin_client.get(page("dashboard")).context["overview"].advice()
    assert [each.action for each in advice] == ["Add seeds", "Review", "See why", "See which", "See near misses"]
    assert [admin_client.get(each.address).status_code for each in advice] == [200] * 5


def test_a_keyword_found_only_in_another_topic_has_never_matched(admin_client, topic):
    make_resource(topic, keywords={"urban wood": 1, "kiln": 2, "lumber": 1})
    make_resource(make_topic("other"), keywords={"sawmill": 1})
    unmatched = admin_client.get(page("dashboard")).context["unmatched"]
    assert list(map(str, unmatched)) == ["urban forest", "sawmill", "white ash"]


def test_only_recent_trouble_with_a_service_is_shown(admin_client, topic):
    make_resource(topic, service_trouble="GROBID was busy.")
    make_resource(topic, service_trouble="GROBID was down.", found_at=timezone.now() - timedelta(days=8))
    make_resource(topic, visitor_notes=["Tika Rai made it."], origin="suggested")
    make_url(
        topic,
        "https://a.invalid/",
        "later",
        "The Tika server did not answer.",
        cause="tika unavailable",
        fetched_at=timezone.now(),
    )
    troubles = admin_client.get(page("dashboard")).context["troubles"]
    assert [trouble.sentence for trouble in troubles] == ["GROBID was busy.", "The Tika server did not answer."]


def test_a_barren_site_is_excluded_in_one_step_and_one_with_resources_is_previewed(admin_client, topic):
    barren, good = make_site(topic, "www.barren.org", fetched=40), make_site(topic, "good.org", fetched=9, finds=3)
    make_resource(topic, url="https://good.org/1", status="approved")
    context = admin_client.get(page("dashboard")).context
    assert [(row.site, row.waiting) for row in context["barren"] + context["best"]] == [
        (barren.site, 1),
        (good.site, 1),
    ]
    submit(admin_client, page("exclude_site", barren.site_id), {})
    assert "Nothing is saved yet" in submit(admin_client, page("exclude_site", good.site_id), {}).text
    assert (fresh(barren).state, fresh(good).state) == ("excluded", "waiting")


def test_limits_are_saved_and_a_bad_one_is_refused(admin_client, topic):
    submit(admin_client, page("dashboard"), {"daily_pages": 500, "max_queue": ""})
    assert submit(admin_client, page("dashboard"), {"daily_pages": -1}).context["form"].errors
    assert (fresh(topic).daily_pages, fresh(topic).max_queue) == (500, None)


def test_the_number_of_queries_does_not_grow(admin_client, topic):
    counts = []
    for number in range(3):
        make_site(topic, f"barren{number}.org", fetched=40)
        make_site(topic, f"good{number}.org", fetched=9, finds=3)
        make_resource(topic)
        with CaptureQueriesContext(connection) as queries:
            admin_client.get(page("dashboard"))
        counts.append(len(queries))
    assert counts[1] == counts[2]


@pytest.mark.parametrize("name", ["dashboard", "rules", "remove_rules", "try", "add_recipient"])
def test_one_who_may_only_look_can_change_nothing(client, topic, name):
    user = User.objects.create(username="looker", is_staff=True)
    user.user_permissions.add(Permission.objects.get(codename="view_topic"))
    client.force_login(user)
    assert "Save limits" not in client.get(page("dashboard")).text
    assert client.post(page(name), {"daily_pages": 1}).status_code == 403
    assert fresh(topic).daily_pages is None
