from playwright.sync_api import expect

from catalog.models import Resource
from tests.factories import make_resource


def test_ten_items_are_reviewed_by_keyboard_alone_and_one_is_undone(page, topic, client, moderator):
    for number in range(10):
        make_resource(topic, f"Item {number}", url=f"https://site{number}.invalid/", text="A kiln.")
    page.context.add_cookies(
        [{"name": "sessionid", "value": client.session.session_key, "domain": "localhost", "path": "/"}]
    )
    page.goto("/admin/catalog/resource/review/wood/")
    buttons = page.locator(".review-bar [role=group]")
    place = buttons.bounding_box()

    def on(number, *keys):
        expect(page.locator(".review-card:not([inert])")).to_have_attribute(
            "data-title", f"Item {number}", timeout=30_000
        )
        assert buttons.bounding_box() == place
        for key in keys:
            page.keyboard.press(key)

    on(0, "a")
    on(1, "2", "Shift+Digit1", "a")
    on(2, "e", "a", "Escape", "r")
    on(3, "u")
    on(2, "a")
    on(3, "d")
    on(4, "q")
    on(5, "s")
    on(6, "e", "Tab", "Tab", "M", "Control+Enter")
    expect(page.locator("#id_published[aria-invalid]")).to_be_focused(timeout=30_000)
    on(6, "Control+a", "1", "9", "9", "9", "Control+Enter")
    on(7, "x")
    on(8, "r")
    expect(page.locator("#said")).to_contain_text("Item 8", timeout=30_000)
    page.context.set_offline(True)
    on(9, "a")
    expect(page.locator("#trouble")).to_contain_text("did not answer")
    page.context.set_offline(False)
    on(9, "a")
    page.get_by_role("button", name="Look again at what you skipped").press("Enter")
    on(5, "a")
    expect(page.locator("#said")).to_contain_text("Approved: Item 5", timeout=30_000)

    resources = list(Resource.objects.order_by("pk"))
    assert [resource.rejection or resource.status for resource in resources] == [
        *("approved", "approved", "approved", "duplicate", "poor quality"),
        *("approved", "approved", "off topic", "off topic", "approved"),
    ]
    assert [category.name for category in resources[1].categories] == ["Pests", "Milling"]
    assert (resources[2].title, resources[6].published) == ("Item 2a", "1999")
    assert list(resources[2].decisions.order_by("pk").values_list("action", flat=True)) == ["reject", "undo", "approve"]
    assert topic.rules.filter(pattern="site7.invalid").exists()
