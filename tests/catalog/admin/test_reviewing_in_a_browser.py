from playwright.sync_api import expect

from catalog.models import Resource
from tests.factories import make_part, make_resource


def test_ten_items_are_reviewed_by_keyboard_alone_and_one_is_undone(browser_of, topic, moderator):
    for number in range(10):
        make_resource(topic, f"Item {number}", url=f"https://site{number}.invalid/", text="A kiln.")
    page = browser_of(moderator)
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


def test_a_book_is_approved_in_one_step_with_a_runner_up_and_the_correction_is_spread(browser_of, topic, moderator):
    guess = {"publisher": "Home", "doubtful": ["publisher"], "runners_up": {"publisher": ["Kew", "FAO"]}}
    book = make_resource(topic, "Soils", authors=["Soil Survey", "Ann Lee"], score=0.9, **guess)
    for title in ("Sand", "Clay"):
        make_part(book, title)
    for number in range(5):
        make_resource(topic, f"Leaflet {number}", **guess)
    page = browser_of(moderator)
    expect(page.locator(".field-publisher .mark-guess")).to_be_visible(timeout=30_000)
    page.get_by_role("button", name="Soil Survey").click()
    for key in ("g", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".field-publisher .mark-guess")).to_be_hidden()
    page.keyboard.press("a")
    expect(page.locator("#offers")).to_contain_text("5 other finds", timeout=30_000)
    assert [(each.publisher, each.corporate_authors) for each in Resource.objects.public()] == [
        ("Kew", ["Soil Survey"])
    ] * 3

    page.keyboard.press("y")
    expect(page.locator("#said")).to_contain_text("Corrected 5 finds", timeout=30_000)
    expect(page.locator("#id_publisher")).to_have_value("Kew")
    page.keyboard.press("u")
    expect(page.locator("#id_publisher")).to_have_value("Home", timeout=30_000)
    page.keyboard.press("u")
    expect(page.locator("#progress")).to_have_text("8 in the queue", timeout=30_000)
    assert [(each.publisher, each.doubtful) for each in Resource.objects.filter(title="Soils")] == [
        ("Home", ["publisher"])
    ]


def test_on_a_phone_a_card_has_no_key_hints_and_its_text_is_on_the_first_screen(page, browser_of, topic, moderator):
    make_resource(topic, text="A kiln. " * 500, synopsis="Long. " * 100)
    page.set_viewport_size({"width": 375, "height": 667})
    text = browser_of(moderator).locator(".review-text").bounding_box()
    assert text["y"] + 100 < page.locator(".review-bar").bounding_box()["y"]
    assert page.locator("kbd:visible").count() == 0
