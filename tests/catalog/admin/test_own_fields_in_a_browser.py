from django.urls import reverse
from playwright.sync_api import expect

from catalog.moderation.categories import set_parent
from tests.catalog.publishing import described
from tests.catalog.views.test_browser import VIOLATIONS, axe  # noqa: F401
from tests.factories import make_resource


def test_a_curator_adds_a_field_and_sets_it_and_a_visitor_filters_by_it(topic, admin_user, browser_of):
    def audit():
        for scheme, width in (("dark", 360), ("light", 1280)):
            page.emulate_media(color_scheme=scheme)
            page.set_viewport_size({"width": width, "height": 800})
            page.evaluate("document.getAnimations().forEach((fade) => fade.finish())")
            faults.extend((page.url, each["id"], each["nodes"][0]["html"]) for each in page.evaluate(VIOLATIONS))
            if page.evaluate("document.documentElement.scrollWidth") > width:
                faults.append((page.url, "scrolls sideways"))

    faults = []
    set_parent(topic.categories.get(name="Pests"), topic.categories.get(name="Milling"))
    newer = described(topic, "Solar kilns, second edition")
    find = make_resource(topic, "Solar kilns", superseded_by=newer.url, reader_note="Its prices are out of date.")

    page = browser_of(admin_user, reverse("curate:fields", args=["wood"]))
    page.get_by_label("Name").fill("Audience")
    page.get_by_label("Kind").select_option("Several choices")
    page.get_by_label("Choices", exact=True).fill("Students\nSawyers\nCity foresters")
    page.get_by_label("Show it to visitors").check()
    page.get_by_label("Offer it as a facet").check()
    page.get_by_role("button", name="Add the field").click()
    expect(page.get_by_role("link", name="Audience")).to_be_visible()
    audit()

    page.goto("/admin/catalog/resource/review/wood/")
    page.get_by_label("Students").check()
    page.get_by_label("Sawyers").check()
    page.get_by_label("Tags").fill("drying; solar")
    audit()
    with page.expect_response(f"**/{find.pk}/"):
        page.get_by_role("button", name="Approve").click()

    page.goto(reverse("curate:fields", args=["wood"]))
    page.get_by_role("link", name="Audience").click()
    page.get_by_label("Remove Sawyers").check()
    page.get_by_label("Name of Students").press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("“Sawyers” would be taken off 1 resource")
    audit()
    page.goto(reverse("curate:categories", args=["wood"]))
    audit()

    page.context.clear_cookies()
    page.goto("/topics/wood/")
    audit()
    page.get_by_role("link", name="Pests").first.click()
    expect(page.get_by_role("heading", level=1)).to_have_text("1 resource")
    page.get_by_role("link", name="Clear all").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("2 resources")
    audit()
    page.get_by_role("link", name="Students").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("1 resource")
    page.get_by_role("link", name="Solar kilns", exact=True).click()
    expect(page.locator(".details")).to_contain_text("Sawyers")
    audit()
    assert faults == []
