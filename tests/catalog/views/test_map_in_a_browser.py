from playwright.sync_api import Expect

from knowledgebase.environment import tile_hosts
from tests.catalog.places import add_camera, jpeg, placed, webcams
from tests.web import Response, Site

expect = Expect()
expect.set_options(timeout=30_000)


def test_a_camera_is_found_on_the_map_by_keyboard_and_contacted_only_after_a_click(page, live_server):
    with Site("127.0.0.2") as camera:
        camera.handle("/now.jpg", lambda request: Response(jpeg(), content_type="image/jpeg"))
        camera.handle("/player", lambda request: "<p>Playing</p>")
        topic = webcams()
        bergen = placed(topic, "Harbour of Bergen", "Bergen")
        add_camera(bergen, camera.url("/now.jpg"), label="Quay")
        add_camera(bergen, camera.url("/player"), label="Roof", kind="player", state="unchecked", pictured_at=None)
        add_camera(placed(topic, "Harbour of Tromsø", "Tromsø"), state="offline")
        add_camera(placed(topic, "Harbour of Suva", "Suva"))
        asked = []
        page.on("request", lambda request: asked.append(request.url))

        page.goto("/topics/cams/")
        page.get_by_role("combobox").fill("harbour in Norway")
        page.keyboard.press("Enter")
        expect(page.locator(".pin")).to_have_count(2)
        expect(page.locator(".map .land")).to_be_visible()
        pin = page.get_by_role("button", name="One result, live, at 60.4° north, 5.3° east")
        pin.press("Enter")
        expect(page.locator(".leaflet-popup").get_by_role("link")).to_be_focused()
        page.keyboard.press("Escape")
        expect(pin).to_be_focused()
        page.keyboard.press("Enter")
        page.locator(".leaflet-popup").get_by_role("link", name="Harbour of Bergen").press("Enter")
        expect(page.locator(".cameras img")).to_have_js_property("naturalWidth", 48)
        expect(page.locator(".spot .land")).to_be_visible()
        assert camera.requests == []
        assert [url for url in asked if not url.startswith(live_server.url)] == []

        page.get_by_role("button", name="Watch live").first.click()
        expect(page.locator("img.playing")).to_have_js_property("naturalWidth", 48)
        assert [path.partition("?")[0] for path in camera.paths] == ["/now.jpg"]
        page.get_by_role("button", name="Watch live").click()
        expect(page.frame_locator("iframe").get_by_text("Playing")).to_be_visible()


def test_without_scripts_the_map_is_hidden_and_a_camera_is_a_link(page, live_server):
    camera = add_camera(placed(webcams(), "Harbour of Bergen", "Bergen"))
    plain = page.context.browser.new_page(java_script_enabled=False)
    plain.goto(f"{live_server.url}/topics/cams/search/?q=harbour+in+Norway")
    assert plain.locator(".atlas").count() == 1
    expect(plain.locator(".atlas")).to_be_hidden()
    plain.get_by_role("link", name="Harbour of Bergen").click()
    expect(plain.get_by_role("link", name="Watch live")).to_have_attribute("href", camera.url)


def test_pins_gather_on_a_tile_servers_map_and_an_area_can_be_searched(page, settings):
    topic = webcams()
    for number, town in enumerate(["Innsbruck", "Innsbruck", "Seefeld", "Tromsø"]):
        placed(topic, f"View {number}", town)
    with Site("127.0.0.2") as tiles:
        tiles.handle("/", lambda request: Response(jpeg(), content_type="image/jpeg"))
        settings.KB_TILE_URL, settings.KB_TILE_ATTRIBUTION = tiles.url("/") + "{z}/{x}/{y}.jpg", "© Our tiles"
        policy = settings.CONTENT_SECURITY_POLICY["DIRECTIVES"]
        images = [*policy["img-src"], *tile_hosts(settings.KB_TILE_URL)]
        settings.CONTENT_SECURITY_POLICY = {"DIRECTIVES": policy | {"img-src": images}}
        page.emulate_media(reduced_motion="reduce")
        page.goto("/topics/cams/search/")
        expect(page.locator(".leaflet-tile-loaded").first).to_have_js_property("naturalWidth", 48)
        expect(page.get_by_text("© Our tiles")).to_be_visible()
        page.get_by_role("button", name="3 results").click()
        page.get_by_role("button", name="2 results").click()
        expect(page.locator(".leaflet-popup li a")).to_have_count(2)
        page.keyboard.press("Escape")
        page.get_by_role("link", name="Search this area").click()
        expect(page.get_by_role("heading", level=1)).to_have_text("3 resources")
