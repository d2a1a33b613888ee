import json

import pytest
from django.core.exceptions import ValidationError
from playwright.sync_api import expect

from canon.urls import text_key
from catalog.admin.camera_field import CameraEditsField
from catalog.models import Camera, Decision
from catalog.moderation import decisions
from tests.factories import make_resource

FOUND = [("Pier", "https://club.invalid/a.jpg", "image"), ("Mast", "https://club.invalid/b.jpg", "image")]


@pytest.fixture
def resource(topic):
    topic.kind = "webcams"
    topic.save()
    resource = make_resource(topic, "Harbour webcam", url="https://club.invalid/", text="The harbour.")
    for label, url, kind in FOUND:
        Camera.objects.create(resource=resource, url=url, key=text_key(url), kind=kind, label=label, state="live")
    return resource


def cameras():
    return list(Camera.objects.values_list("label", "url", "kind"))


def added(url):
    return json.dumps([{"was": None, "now": {"url": url, "kind": "", "label": ""}}])


@pytest.mark.parametrize(
    ("typed", "url", "kind"),
    [
        ("example.org/cam.php?2", "https://example.org/cam.php?2", "image"),
        ("https://example.org/live.m3u8", "https://example.org/live.m3u8", "hls"),
        ("rtsp://example.org/1", "rtsp://example.org/1", "stream"),
        ("https://www.youtube.com/watch?v=abcdefghijk", "https://www.youtube.com/embed/abcdefghijk", "player"),
    ],
)
def test_an_added_cameras_kind_is_told_from_its_address(typed, url, kind):
    assert CameraEditsField().clean(added(typed))[0]["now"] == {"url": url, "kind": kind, "label": ""}


@pytest.mark.parametrize(
    "sent",
    [added("javascript:alert(1)"), added("http://admin:pw@example.org/a.jpg"), added(""), "[1]", "{", "[" * 9999],
    ids=range(6),
)
def test_bad_cameras_are_refused(sent):
    with pytest.raises(ValidationError):
        CameraEditsField().clean(sent)


def test_cameras_are_changed_on_the_review_screen_and_the_change_is_undone(browser_of, resource, moderator):
    page = browser_of(moderator)
    rows = page.locator(".camera-editor figure")
    rows.nth(0).get_by_role("button", name="Rename or correct").click()
    rows.nth(0).get_by_label("Name").fill("Slipway")
    rows.nth(1).get_by_role("button", name="Remove").click()
    page.get_by_role("button", name="Add a camera").click()
    rows.nth(2).get_by_label("Address").fill("not an address")
    page.keyboard.press("Control+Enter")
    expect(page.locator(".camera-editor")).to_contain_text("is not a web address", timeout=30_000)
    assert cameras() == FOUND

    rows.nth(2).get_by_label("Address").fill("https://club.invalid/c.mjpg")
    page.keyboard.press("Control+Enter")
    expect(page.locator("#said")).to_contain_text("Approved", timeout=30_000)
    assert cameras() == [("Slipway", FOUND[0][1], "image"), ("", "https://club.invalid/c.mjpg", "mjpeg")]
    assert Camera.objects.first().state == "live"

    page.keyboard.press("u")
    expect(rows.nth(1).get_by_role("button", name="Put it back")).to_be_visible(timeout=30_000)
    assert cameras() == FOUND


def test_an_address_is_corrected_on_the_resources_page_and_recorded(browser_of, resource, moderator):
    page = browser_of(moderator)
    page.goto(address := page.url.partition("/admin/")[0] + f"/admin/catalog/resource/{resource.pk}/change/")
    page.get_by_role("button", name="Rename or correct").first.click()
    page.locator(".camera-editor").get_by_label("Address").first.fill("https://club.invalid/a.php?1")
    page.get_by_role("button", name="Save and continue editing").click()
    expect(page.locator(".changes")).to_contain_text(f"Changed Pier ({FOUND[0][1]}) to Pier (", timeout=30_000)
    assert page.url == address
    assert cameras() == [FOUND[1], ("Pier", "https://club.invalid/a.php?1", "image")]

    decisions.undo(Decision.objects.get(), moderator)
    assert sorted(cameras()) == sorted(FOUND)


def test_on_a_phone_the_camera_is_on_the_first_screen(page, browser_of, resource, moderator):
    page.set_viewport_size({"width": 375, "height": 667})
    camera = browser_of(moderator).locator(".camera-editor figure").first.bounding_box()
    assert camera["y"] + 100 < page.locator(".review-bar").bounding_box()["y"]
