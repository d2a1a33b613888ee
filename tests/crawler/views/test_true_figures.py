"""Every figure equals the list behind it."""

from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone
from resiliparse.parse.html import HTMLTree

from crawler import jobs
from crawler.frontier.chosen_sites import choose_sites
from crawler.models import Link, Site, Url
from crawler.services import exclusion_preview, exclusions, stats
from tests.factories import make_moderator, make_resource
from tests.watching import make_url


def dashboard():
    return reverse("curate:dashboard", args=["wood"])


def select(html, selector):
    """The text of each match, and where the first link in it leads."""
    tree = HTMLTree.parse(html)
    cells = tree.document.query_selector_all(selector).values()
    return [(cell.text.strip(), (link := cell.query_selector("a")) and link.getattr("href")) for cell in cells]


def count_listed(context):
    if "cl" in context:
        return context["cl"].result_count
    return context["page"].paginator.count if "resources" in context else context["topic"].resources.queued().count()


@pytest.fixture
def busy(topic):
    """Pages have been fetched more than once, so the counters of fetches differ from the lists."""
    now = timezone.now()
    for number, state in enumerate(Url.State.values):
        for copy in range(number % 3 + 1):
            at = now - timedelta(days=copy) if state in stats.FETCHED else None
            make_url(topic, f"https://good.org/{number}-{copy}", state, fetched_at=at)
        topic.tallies.create(day=timezone.localdate(), state=state, count=175)
    make_url(topic, "https://barren.org/")
    make_url(topic, "https://barren.org/old", "off topic", fetched_at=now - timedelta(days=40))
    Site.objects.filter(origin="https://good.org").update(fetched=90, finds=30)
    Site.objects.filter(origin="https://barren.org").update(fetched=70)
    choose_sites(topic, ["good.org", "barren.org"], False)
    for address in ("https://away.org/a", "https://www.away.org/b", "https://away.org/c"):
        target = make_url(topic, address, "outside")
        Link.objects.bulk_create(Link(source=page, target=target) for page in topic.urls.filter(state="hub"))
    for status in ("pending", "approved", "approved", "rejected"):
        make_resource(topic, status=status, flag="It has changed.", health="dead")
    make_resource(topic, aside="gate")
    make_resource(topic, status="approved")


def test_every_figure_on_the_dashboard_equals_its_list(admin_client, busy):
    html = admin_client.get(dashboard()).text
    figures = select(html, ".figures dd, td.number:not(:has(.button))")
    assert len(figures) == 5 + len(Url.State) - 3 + 2 * 3 + 2  # the top row, the states, two sites, one outside
    for text, address in figures:
        assert int(text.split()[0]) == count_listed(admin_client.get(address).context), address
    advice = [(text, address) for text, address in select(html, "#advice tr") if text[0].isdigit()]
    assert len(advice) == 3
    for text, address in advice:
        assert int(text.split()[0]) == count_listed(admin_client.get(address).context), address


def test_the_near_misses_are_as_many_on_every_page(curator, topic, busy):
    count = topic.urls.filter(state="near miss").count()
    assert f"Fetch {count} again" in curator.open("near-misses")
    assert f'<td>Near miss</td><td class="number">{count}</td>' in curator.open("trial")


def test_a_category_counts_what_visitors_find_in_it(admin_client, topic):
    first, second = topic.categories.all()[:2]
    make_resource(topic, status="approved", primary_category=first, secondary_category=second)
    make_resource(topic, status="approved", primary_category=second)
    make_resource(topic, primary_category=first)
    counts = dict(admin_client.get(reverse("curate:categories", args=["wood"])).context["categories"])
    assert (counts[first], counts[second]) == (1, 2)


def test_an_exclusion_sets_aside_all_that_its_preview_counted(topic, run_tasks):
    text = "Urban wood goes to the sawmill, and the lumber is dried in a kiln behind the pharmacy."
    make_resource(topic, text=text)
    make_resource(topic, text=text, claimed_by=make_moderator(), claimed_until=timezone.now() + timedelta(minutes=5))
    proposal = exclusion_preview.ProposedExclusion("keyword", "dried")
    (effect,) = exclusion_preview.effects(topic, [proposal])
    jobs.start(topic, exclusions.save, "Excluding", proposed=[proposal])
    run_tasks()
    assert (effect.queued.count, topic.resources.queued().count()) == (2, 0)


def test_the_dashboard_refreshes_itself_around_what_is_being_typed(page, admin_client, topic):
    session = admin_client.cookies["sessionid"].value
    page.goto(reverse("admin:login"))
    page.context.add_cookies([{"name": "sessionid", "value": session, "url": page.url.split("/admin")[0]}])
    page.clock.install()
    page.goto(dashboard())
    page.locator("[name=daily_pages]").press_sequentially("12")
    make_resource(topic)
    page.clock.fast_forward(5000)
    page.get_by_text("1 find awaits review").wait_for()
    page.keyboard.type("3")
    assert page.input_value("[name=daily_pages]") == "123"
    page.context.clear_cookies()
    page.clock.fast_forward(600_000)
    page.get_by_text("no longer being kept up to date").wait_for()
