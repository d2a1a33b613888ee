import re

import pytest

from crawler.frontier.fence import Fence
from tests.crawling import article, pages
from tests.web import Site


def test_a_pasted_list_is_saved_whole_or_not_at_all(topic, curator):
    pasted = "\ufeff• WWW.example.org/\r\n2. example.edu/a,b/, example.com;<https://example.net>\t\r\n\r\n"
    curator.send("chosen-sites", reach="documents", sites=pasted)
    wanted = ("example.org", "example.edu/a,b/", "example.com", "example.net")
    assert (Fence.of(topic).patterns, Fence.of(topic).takes_documents) == (wanted, True)
    assert "“Forestry” is not a web address" in curator.send("chosen-sites", reach="only", sites="a.org\nForestry")
    assert Fence.of(topic).patterns == wanted
    assert "may go to any site" in curator.send("chosen-sites", reach="anywhere", sites=pasted)


def test_sites_that_are_typed_and_not_chosen_are_not_silently_dropped(curator):
    assert "choose that above" in curator.send("chosen-sites", reach="anywhere", sites="example.org")


def test_allow_does_not_fence_a_topic_that_has_no_fence(topic, curator):
    curator.send("allow-site", site="example.org")
    assert not topic.chosen_sites.exists()


@pytest.mark.django_db(transaction=True)
def test_a_new_topic_with_a_fence_asks_nothing_of_another_site_until_it_is_allowed(page, run_tasks, admin_user, site):
    def press(name):
        page.get_by_role("button", name=name, exact=True).or_(page.get_by_role("link", name=name, exact=True)).click()

    def work(name):
        press(name)
        page.get_by_text("Waiting to start").wait_for()
        run_tasks()
        page.wait_for_url(re.compile(r"\?job="))

    page.goto("/admin/")
    page.get_by_label("Username").fill(admin_user.username)
    page.get_by_label("Password").fill("password")
    press("Log in")
    press("Start a topic")
    page.get_by_label("Name your topic").fill("Town timber")
    press("Next: keywords")
    page.get_by_label("Paste keywords").fill("urban wood")
    page.get_by_label("Add them as").select_option("core")
    work("Add keywords")
    press("Next: categories")
    press("Next: seeds")
    with Site("127.0.0.2") as other:
        site.serve("/away", status=302, headers={"Location": other.url("/moved")})
        home = site.serve("/", article("Home", "/away", other.serve("/report", article("Report"))))
        page.get_by_label("Paste addresses").fill(home)
        work("Add seeds")
        page.get_by_label("Only to the sites below").check()
        work("Save this choice")
        press("Next: trial crawl")
        work("Crawl 200 pages")
        assert (pages(site), other.paths) == (["/", "/away"], [])

        press("Dashboard")
        work(f"Allow 127.0.0.2:{other.port}")
        page.get_by_text("Links released: 2.").wait_for()
        page.goto("/admin/topics/town-timber/seeds/trial/")
        work("Crawl 200 more pages")
        assert sorted(pages(other)) == ["/moved", "/report"]
