import io
import shutil
import subprocess
import threading
import time

import pytest
from PIL import Image
from playwright.sync_api import Expect

from tests.catalog.places import add_camera, placed, webcams, world
from tests.conftest import OUTSIDE, unavailable
from tests.web import Response, Site

expect = Expect()
expect.set_options(timeout=30_000)


@pytest.fixture
def camera(page):
    page.context.route(OUTSIDE, lambda route: route.fulfill(body="<p>Playing</p>", content_type="text/html"))
    with Site("127.0.0.2") as site:
        yield site


def picture(width):
    """Its width tells it from the others."""
    Image.new("RGB", (width, 36), "teal").save(file := io.BytesIO(), "JPEG")
    return file.getvalue()


def cached(width):
    return Response(picture(width), headers={"Cache-Control": "max-age=86400"}, content_type="image/jpeg")


def watch(page, url, **fields):
    resource = placed(webcams(), "Harbour", "Bergen")
    add_camera(resource, url, **fields)
    page.clock.install(time=0)
    page.goto(f"/topics/cams/resources/{resource.pk}/")
    page.clock.pause_at(3600)
    page.get_by_role("button", name="Watch live").click()


def shows(page, width):
    expect(page.locator("img.playing")).to_have_js_property("naturalWidth", width)


def status(page):
    return page.locator(".cameras [role=status]")


def run_until(page, locator):
    """Let the page's seconds pass, with real time between them for the network."""
    deadline = time.monotonic() + 30
    while not locator.count():
        assert time.monotonic() < deadline
        page.clock.run_for(1000)
        page.wait_for_timeout(30)


def test_live_cameras_are_chosen_by_legend_facet_or_words(page):
    world().resources.get(place_name="Tromsø").cameras.update(state="offline")
    page.goto("/topics/cams/")
    page.locator(".legend").get_by_role("link", name="Filter by Live (6)").click()
    expect(page.locator(".gallery .state")).to_have_text(["Live"] * 6)
    page.locator(".facets").get_by_role("link", name="Offline").click()
    page.locator(".legend").get_by_role("link", name="Remove the filter Live").click()
    expect(page.locator(".gallery .state")).to_have_text(["Offline"])
    expect(page.locator(".pin.offline")).to_have_count(1)

    page.goto("/topics/cams/search/?q=live+cams+in+Norway")
    expect(page.locator(".understood")).to_contain_text("Live cameras in Norway.")
    expect(page.locator(".gallery h3 a")).to_have_text(["Harbour of Bergen"])
    page.get_by_role("link", name="Show those in any state").click()
    expect(page.locator(".understood")).to_contain_text("All cameras in Norway.")
    expect(page.locator(".pin")).to_have_count(2)


def test_search_this_area_finds_what_is_outside_the_querys_place(page):
    world()
    page.emulate_media(reduced_motion="reduce")
    page.goto("/topics/cams/search/?q=live+ski+near+Innsbruck")
    expect(page.locator(".gallery > li")).to_have_count(2)
    page.locator(".pin, .gathering").first.wait_for()
    for _ in range(3):
        page.get_by_role("button", name="Zoom out").click()
    page.get_by_role("link", name="Search this area").click()
    expect(page.get_by_role("link", name="Ski slope of Zermatt")).to_be_visible()
    expect(page.get_by_role("combobox")).to_have_value("live ski")


@pytest.mark.parametrize(("stated", "seconds"), [(60, 60), (None, 30)])
def test_a_picture_is_reloaded_at_its_pages_pace_and_through_a_failure(page, camera, stated, seconds):
    url = camera.handle("/now.jpg", lambda request: cached(50))
    watch(page, url, refresh_seconds=stated, interval_seconds=1200)
    shows(page, 50)
    assert list(camera.requests[0].query) == ["_"]
    camera.handle("/now.jpg", lambda request: cached(51))
    page.clock.run_for((seconds - 1) * 1000)
    page.wait_for_timeout(200)
    assert len(camera.requests) == 1
    page.clock.run_for(1000)
    shows(page, 51)

    camera.handle("/now.jpg", lambda request: Response(status=503))
    page.clock.run_for(seconds * 1000)
    expect(status(page)).to_contain_text("The camera has stopped. Trying again")
    shows(page, 51)
    camera.handle("/now.jpg", lambda request: cached(52))
    page.clock.run_for(2000)
    shows(page, 52)
    expect(status(page)).to_be_empty()

    page.get_by_role("button", name="Stop watching").click()
    asked = len(camera.requests)
    page.clock.run_for(600_000)
    page.wait_for_timeout(200)
    assert (len(camera.requests), page.locator(".playing").count()) == (asked, 0)


@pytest.mark.parametrize(
    ("path", "otherwise"),
    [("/cam.php?2", cached(9)), ("/cam?id=2&signature=f00", cached(9)), ("/cam?id=2", Response(status=400))],
    ids=["bare", "signed", "strict"],
)
def test_an_address_that_takes_no_more_parameters_still_gives_fresh_pictures(page, camera, path, otherwise):
    width = 50
    camera.handle("/cam", lambda request: cached(width) if request.path == path else otherwise)
    watch(page, camera.url(path))
    shows(page, width)
    width = 51
    page.clock.run_for(30_000)
    shows(page, width)


@pytest.mark.parametrize(
    "last_words", [b"--frame\r\nContent-Type: image/jpeg\r\n\r\n\xff\xd8\xff", b""], ids=["cut", "closed"]
)
def test_a_stream_that_ends_is_said_to_have_stopped_and_is_reconnected(page, camera, last_words):
    def stream(width, ending):
        yield b"HTTP/1.1 200 OK\r\nContent-Type: multipart/x-mixed-replace; boundary=frame\r\n\r\n"
        while not ending.wait(0.05):
            yield b"--frame\r\nContent-Type: image/jpeg\r\n\r\n" + picture(width) + b"\r\n"
        yield last_words

    cut = threading.Event()
    camera.handle("/video", lambda request: stream(50, cut))
    watch(page, camera.url("/video?1"), kind="mjpeg")
    shows(page, 50)
    camera.handle("/video", lambda request: Response(status=503))
    cut.set()
    run_until(page, page.get_by_text("The camera has stopped"))
    camera.handle("/video", lambda request: stream(51, threading.Event()))
    run_until(page, page.locator("img.playing"))
    shows(page, 51)
    expect(status(page)).to_be_empty()
    assert set(camera.paths) == {"/video?1"}


def test_an_hls_stream_that_stands_still_is_reconnected(page, camera, tmp_path):
    program = shutil.which("ffmpeg") or unavailable("ffmpeg on the PATH")
    encode = "-v quiet -f lavfi -i testsrc=size=160x120 -t 4 -pix_fmt yuv420p -g 25 -hls_time 1 -hls_flags omit_endlist"
    subprocess.run([program, *encode.split(), "live.m3u8"], cwd=tmp_path, check=True, stdin=subprocess.DEVNULL)
    if not page.evaluate("document.createElement('video').canPlayType('application/vnd.apple.mpegurl')"):
        pytest.skip("this Chromium does not play HLS")
    camera.handle("/", lambda request: Response((tmp_path / request.path[1:]).read_bytes(), content_type="video/mp2t"))
    watch(page, camera.url("/live.m3u8"), kind="hls")
    playing = page.locator("video:not(.waiting)")
    expect(playing).to_have_js_property("videoWidth", 160)
    run_until(page, page.get_by_text("The camera has stopped"))
    page.clock.run_for(2000)
    expect(playing).to_have_js_property("videoWidth", 160)


def test_twitch_is_told_who_embeds_it(page, camera):
    with page.expect_request(OUTSIDE) as asked:
        watch(page, "https://player.twitch.tv/?channel=pier&parent=club.example", kind="player")
    assert asked.value.url == "https://player.twitch.tv/?channel=pier&parent=localhost"
    expect(status(page).get_by_role("link")).to_have_attribute("href", "https://www.twitch.tv/pier")


def test_youtube_gets_a_referer_in_a_frame_and_its_watch_page_in_a_link(page, camera, live_server, admin_client):
    with page.expect_request(OUTSIDE) as asked:
        watch(page, "https://www.youtube.com/embed/abcdefghijk", kind="player")
    expect(page.frame_locator("iframe").get_by_text("Playing")).to_be_visible()
    assert asked.value.headers["referer"] == f"{live_server.url}/"
    form = admin_client.get(f"/admin/catalog/resource/{page.url.split('/')[-2]}/change/")
    assert 'href="https://www.youtube.com/watch?v=abcdefghijk"' in form.text
