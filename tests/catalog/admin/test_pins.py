from playwright.sync_api import Expect

from catalog.moderation.edits import PLACE_FIELDS
from crawler.upkeep.geocode import place_resources
from tests.catalog.places import add_camera, placed, webcams

PLACES = "/admin/catalog/resource/places/"
expect = Expect()
expect.set_options(timeout=30_000)


def sign_in(page, client):
    cookie = {"name": "sessionid", "value": client.session.session_key, "domain": "localhost", "path": "/"}
    page.context.add_cookies([cookie])


def test_a_name_gives_its_likeliest_place_and_then_its_namesakes(client, moderator):
    def labels(**question):
        return [place["label"] for place in client.get(PLACES, question).json()["places"]]

    assert labels(name="portland")[:2] == ["Portland, Oregon, United States", "Portland, Maine, United States"]
    assert labels(name="portland, maine") == ["Portland, Maine, United States"]
    assert labels(name="Whitby, North Yorkshire") == ["Whitby, England, United Kingdom"]
    assert labels(name="Denver Zoo") == ["Denver Zoo, Colorado, United States"]
    assert labels(name="zzyzzq") == labels(name="") == labels(name="?\0") == []
    assert labels(lat=0, lon=-30) == ["0.00, -30.00"]
    assert client.get(PLACES, {"lat": 100, "lon": 0}).status_code == 400


def test_a_moderator_places_drags_and_removes_a_pin_and_that_stands(page, client, moderator):
    resource = placed(webcams(), "Bergen harbour, Norway", "Bergen", status="pending", place_source="title")
    add_camera(resource)
    sign_in(page, client)
    page.goto("/admin/catalog/resource/review/cams/")
    expect(page.locator(".camera-rows img")).to_have_js_property("naturalWidth", 48)
    page.keyboard.press("p")
    page.keyboard.type("zermatt\n")
    expect(page.locator("#id_place_country")).to_have_value("CH")

    pin = page.locator(".pin")
    pin.hover()
    box = pin.bounding_box()
    page.mouse.down()
    page.mouse.move(box["x"] + 14, box["y"] + 14 + 30, steps=3)
    page.mouse.up()
    expect(page.locator("#id_place_region")).to_have_value("Piedmont")
    page.keyboard.press("a")
    expect(page.locator("#said")).to_contain_text("Approved")
    resource.refresh_from_db()
    assert (resource.place_country, resource.place_source, round(resource.place_lat)) == ("IT", "moderator", 45)
    assert resource.place_name not in ("", "Zermatt", "Bergen")
    assert set(PLACE_FIELDS) <= set(resource.edited_fields)

    page.goto(f"/admin/catalog/resource/{resource.pk}/change/")
    page.locator("#id_place_name").fill("Our roof")
    pin.press("ArrowUp")
    expect(page.locator(".placing [role=status]")).to_contain_text("The pin is at")
    expect(page.locator("#id_place_name")).to_have_value("Our roof")
    assert float(page.locator("#id_place_lat").input_value()) > resource.place_lat
    page.get_by_role("button", name="Remove the pin").click()
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.locator(".messagelist")).to_contain_text("changed")
    place_resources()
    resource.refresh_from_db()
    assert (resource.place_name, resource.point) == ("", None)


def test_a_typed_place_is_saved_with_its_pin_though_enter_was_never_pressed(page, client, moderator):
    resource = placed(webcams(), "Harbour", "Bergen", status="pending", place_source="title")
    sign_in(page, client)

    def saved():
        resource.refresh_from_db()
        return resource.place_name, resource.place_region, round(resource.place_lat)

    page.goto("/admin/catalog/resource/review/cams/")
    expect(page.locator(".review-place input:visible")).to_have_count(1)
    page.locator("#id_place_name").fill("denver")
    page.locator('.review-bar [data-verdict="approve"]').click()
    expect(page.locator("#said")).to_contain_text("Approved")
    assert saved() == ("Denver", "Colorado", 40)

    def save_as(name, offer=None):
        page.goto(f"/admin/catalog/resource/{resource.pk}/change/")
        page.locator("#id_place_name").fill(name)
        if offer:
            page.get_by_role("button", name=offer).click()
        page.get_by_role("button", name="Save", exact=True).click()
        expect(page.locator(".messagelist")).to_contain_text("changed")
        return saved()

    assert save_as("Whitby", "Whitby, England") == ("Whitby", "England", 54)
    assert save_as("Sandwich", "Only rename it") == ("Sandwich", "England", 54)
    assert save_as("Our roof") == ("Our roof", "England", 54)
    assert save_as("Perth, Scotland") == ("Perth", "Scotland", 56)
