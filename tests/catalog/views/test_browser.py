import pytest

from catalog.models import Thumbnail
from tests.catalog.places import add_camera, world
from tests.catalog.publishing import described, part_of, publish
from tests.conftest import unavailable
from tests.factories import make_topic

VIOLATIONS = """axe.run({runOnly: ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"], resultTypes: ["violations"]})
    .then((results) => results.violations)"""


@pytest.fixture(autouse=True)
def axe(page):
    try:
        from axe_playwright_python.sync_playwright import Axe
    except ImportError:
        unavailable("axe-playwright-python")
    page.add_init_script(Axe().axe_script)


def test_no_public_page_breaks_wcag_21_aa_or_overflows_a_phone(page, topic):
    def audit(state):
        for scheme, width in (("light", 1280), ("dark", 360)):
            page.emulate_media(color_scheme=scheme)
            page.set_viewport_size({"width": width, "height": 800})
            for violation in page.evaluate(VIOLATIONS):
                faults.append((state, scheme, violation["id"], [node["html"][:120] for node in violation["nodes"][:4]]))
        if page.evaluate("document.documentElement.scrollWidth") > 360:
            faults.append((state, "scrolls sideways"))

    faults = []
    make_topic("empty", colour="#ffee00")
    alive = described(topic, referrers=["https://hub.example/links"], other_urls=["https://mirror.example/1"])
    dead = described(topic, "Kiln" + "x" * 90, health="dead", archived_url="https://archive.example/1")
    publish(topic, "A kiln", categories=["Milling"])
    Thumbnail.objects.create(resource=alive, image=b"")
    for work in [alive.url, "https://press.example/"] * 4:
        chapter = publish(topic, "Solar kilns", categories=["Milling"], synopsis="A kiln.", **part_of(work))
    within = ["", "search/?q=solar+kiln+asj&category=milling&page_size=2#filters", "search/?q=nothing", "statistics/"]
    within += [
        "about/",
        f"resources/{alive.pk}/",
        f"resources/{dead.pk}/",
        f"resources/{chapter.pk}/",
        "missing/",
        "suggest/?thanks",
    ]
    for path in ["/", "/topics/empty/", *(f"/topics/wood/{path}" for path in within)]:
        page.goto(path)
        audit(path)
    page.get_by_label("Web address").fill("not an address")
    page.get_by_role("button", name="Send").click()
    page.get_by_text("is not a web address").wait_for()
    audit("a mistake in the form")
    harbour = world().resources.get(place_name="Bergen")
    add_camera(harbour, "rtsp://camera.invalid/1", kind="stream", state="offline", pictured_at=None)
    for path in (f"resources/{harbour.pk}/", "search/?q=harbour+in+Norway"):
        page.goto(f"/topics/cams/{path}")
        page.locator(".land").wait_for()
        if "search" in path:
            page.locator(".pin").first.click()
            page.locator(".leaflet-popup").wait_for()
        audit(path)
    page.goto("/api/v1/docs/")
    page.get_by_text("/api/v1/topics/", exact=True).click()
    page.locator("#list_topics").get_by_role("button", name="Send").click()
    page.get_by_text("/topics/wood/resources/").first.wait_for()
    audit("the API's documentation")
    assert faults == []


def test_a_completion_can_be_chosen_from_the_keyboard(page, topic):
    described(topic)
    page.goto("/topics/wood/")
    page.get_by_role("combobox").fill("whi")
    page.get_by_role("option", name="white ash").wait_for()
    page.keyboard.press("ArrowDown")
    assert page.evaluate(VIOLATIONS) == []
    page.keyboard.press("Enter")
    page.wait_for_url("**/search/?q=white+ash")
    assert page.locator("h3 mark").all_inner_texts() == ["white", "ash"]
