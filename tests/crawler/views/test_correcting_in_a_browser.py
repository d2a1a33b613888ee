import pytest
from django.test import Client
from playwright.sync_api import Expect

from catalog.models import Resource
from catalog.moderation import decisions
from tests.catalog.views.test_browser import VIOLATIONS, axe  # noqa: F401
from tests.factories import make_moderator, make_resource

LIST = "/admin/topics/wood/resources/"
expect = Expect()
expect.set_options(timeout=30_000)


@pytest.fixture
def log_in(page, live_server):
    def as_user(user):
        (client := Client()).force_login(user)
        page.context.add_cookies([{"name": "sessionid", "value": client.session.session_key, "url": live_server.url}])

    return as_user


def audit(page):
    page.wait_for_load_state()
    for scheme, width in (("dark", 360), ("light", 1280)):
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size({"width": width, "height": 800})
        page.evaluate("document.getAnimations().forEach((fading) => fading.finish())")  # links change colour slowly
        found = [(each["id"], [node["html"] for node in each["nodes"][:3]]) for each in page.evaluate(VIOLATIONS)]
        assert found == []
        assert page.evaluate("document.documentElement.scrollWidth") <= width


def press(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()


def test_the_publisher_of_200_resources_is_set_and_undone(page, topic, log_in):
    for number in range(200):
        details = {"authors": ["Ann Lee"], "categories": ["Milling"], "published": "2021", "status": "approved"}
        last = make_resource(topic, f"Drying urban lumber, part {number}", type="report", publisher="Home", **details)
    make_resource(topic, "A guide", type="guide", publisher="Home")
    log_in(make_moderator())
    page.goto("/admin/catalog/resource/review/wood/")
    page.get_by_role("link", name="As a list").click()
    page.get_by_role("link", name="Clear").click()
    page.get_by_label("Type", exact=True).select_option("report")
    press(page, "Filter")
    page.get_by_label("All 200 that match").check()
    page.get_by_label("What to do").select_option(label="Set publisher…")
    press(page, "Go")
    page.get_by_role("heading", name="Set publisher for 200 resources").wait_for()
    audit(page)
    page.get_by_label("Publisher").fill("Kew")
    press(page, "Apply")
    expect(page.locator(".outcome")).to_contain_text("Changed: 200 resources.")
    assert Resource.objects.filter(publisher="Kew").count() == 200
    audit(page)

    last.refresh_from_db()
    decisions.edit(last, make_moderator("bob"), {"publisher": "FAO"})
    press(page, "Undo")
    expect(page.locator(".outcome")).to_contain_text("Put back: 199 resources. Left alone: 1 resource.")
    expect(page.locator(".outcome")).to_contain_text("part 199”: Edited by bob since.")
    assert Resource.objects.filter(publisher="Home").count() == 200
    audit(page)


def test_three_spellings_of_an_author_are_merged(page, topic, log_in):
    for name in ("Steve Bratkovich", "S. Bratkovich", "S. Bratkovich", "Bratkovich, Steve", "Ann Bratkovich"):
        make_resource(topic, authors=[name], status="approved")
    log_in(make_moderator())
    page.goto(LIST)
    page.get_by_role("link", name="Names").click()
    page.get_by_label("Keep Bratkovich, Steve").check()
    audit(page)
    press(page, "Merge")
    expect(page.locator(".outcome")).to_contain_text("Changed: 3 resources.")
    authors = sorted(Resource.objects.values_list("authors", flat=True))
    assert authors == [["Ann Bratkovich"], *[["Bratkovich, Steve"]] * 4]


def test_a_corrected_sheet_is_previewed_and_applied(page, topic, log_in, admin_user, run_tasks, tmp_path):
    make_resource(topic, "Solar kilsn", publisher="Home")
    log_in(admin_user)
    page.goto(LIST)
    with page.expect_download() as download:
        page.get_by_role("link", name="Export as a sheet").click()
    sheet = download.value.path().read_text().replace("kilsn", "kilns").replace("Home", "Kew")
    (tmp_path / "sheet.csv").write_text(sheet + "https://example.org/new,,A new one\n")
    page.get_by_role("link", name="Import a corrected sheet").click()
    page.get_by_label("File").set_input_files(tmp_path / "sheet.csv")
    press(page, "Import")
    page.wait_for_url("**/jobs/**")
    run_tasks()
    expect(page.locator("ins")).to_have_text(["Solar kilns", "Kew"])
    audit(page)
    press(page, "Apply to 2 resources")
    expect(page.locator("table.resources")).to_contain_text("Solar kilns")
