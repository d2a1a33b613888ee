import time
from datetime import timedelta
from io import BytesIO
from itertools import pairwise

import pytest
from PIL import Image

from catalog.models import Camera, Resource
from crawler.frontier import hosts, leased_queue
from crawler.frontier.claims import has_work
from crawler.judging.webcams import changes
from crawler.models import HeldPage, Tally, Url, Watch
from crawler.pipeline.seeds import add_seeds
from crawler.pipeline.webcams import probe_schedule
from crawler.services.inspection import Inspector
from tests.pictures import camera, jpeg, still

REFRESHING = '<title>{}</title><meta http-equiv="refresh" content="60"><img src="{}">'
SURE = '<title>Pier webcam</title><img src="{}">'


def signals(resource):
    return {signal["name"] for signal in resource.signals}


def test_a_page_below_the_threshold_is_queued_once_its_image_changes(site, crawl):
    site.handle("/a.jpg", camera())
    page = site.serve("/", REFRESHING.format("Pier", "a.jpg"))
    crawl(page)
    assert not Resource.objects.exists()
    assert "recent image +10" in Url.objects.get(address=page).reason

    crawl()

    resource = Resource.objects.queued().get()
    assert signals(resource) >= {"page refresh", "image shape", "recent image", "changed image"}
    shown = resource.cameras.get()
    assert (shown.url, shown.kind, shown.state) == (site.url("/a.jpg"), "image", "live")
    assert shown.interval_seconds
    assert Image.open(BytesIO(shown.thumbnail)).size == (320, 240)
    assert site.paths == ["/robots.txt", "/", "/a.jpg", "/a.jpg"]
    assert site.requests[-1].headers["Referer"] == page
    assert Url.objects.get(address=page).resource == resource
    assert dict(Tally.objects.filter(count__gt=0).values_list("state", "count")) == {"kept": 1}
    assert not HeldPage.objects.exists()


def test_a_crawl_waits_for_a_second_look_that_is_due_soon_and_takes_turns(site, crawl, monkeypatch, settings):
    monkeypatch.setattr(changes, "SHORTEST_WAIT", timedelta(seconds=0.3))
    settings.KB_CRAWL_DELAY = 0.1
    site.handle("/a.jpg", camera(age_seconds=None))
    crawl(site.serve("/", REFRESHING.format("Pier", "a.jpg")), patience_seconds=5)
    assert "changed image" in signals(Resource.objects.get())
    assert min(later.start - earlier.end for earlier, later in pairwise(site.requests)) >= 0.1


@pytest.mark.parametrize(
    ("handler", "looks"),
    [
        pytest.param(camera(size=(728, 90)), 1, id="a rotating banner"),
        pytest.param(lambda _: still(age_seconds=200_000), 1, id="an old photograph"),
        pytest.param(lambda _: still(), 5, id="a new photograph"),
    ],
)
def test_other_images_do_not_make_a_camera_and_are_soon_left_alone(site, crawl, handler, looks):
    site.handle("/a.jpg", handler)
    crawl(site.serve("/", REFRESHING.format("Pier", "a.jpg")))
    for _ in range(5):
        crawl()
    assert not Resource.objects.exists()
    assert site.paths.count("/a.jpg") == looks
    assert not HeldPage.objects.exists()


def test_images_are_not_fetched_until_another_signal_fires(site, crawl):
    site.handle("/a.jpg", camera())
    crawl(site.serve("/", "<title>Pier</title><img src='a.jpg'>"))
    assert site.paths == ["/robots.txt", "/"]


def test_a_header_is_a_signal_too(site, crawl):
    site.handle("/a.jpg", camera())
    crawl(site.serve("/", "<title>Pier</title><img src='a.jpg'>", headers={"Cache-Control": "no-cache"}))
    crawl()
    assert "no cache" in signals(Resource.objects.get())


def test_a_camera_on_every_page_is_fetched_once_and_queued_once(site, crawl):
    site.handle("/a.jpg", camera())
    crawl(*(site.serve(f"/{name}", REFRESHING.format(name, "/a.jpg")) for name in ("pier", "menu", "rooms")))
    crawl()
    assert site.paths.count("/a.jpg") == 2
    assert Resource.objects.get().addresses.count() == 3


def test_an_image_is_not_fetched_against_robots_or_the_address_guard(site, crawl, settings):
    settings.KB_ALLOWED_NETWORKS = ["127.0.0.1/32"]
    site.serve("/robots.txt", "User-agent: *\nDisallow: /webcam", content_type="text/plain")
    with type(site)("127.0.0.2") as guarded:
        crawl(site.serve("/", SURE.format("/webcam.jpg") + f'<img src="{guarded.url("/webcam.jpg")}">'))
    assert "/webcam.jpg" not in site.paths
    assert not guarded.requests
    assert "robots.txt" in Camera.objects.get(url=site.url("/webcam.jpg")).reason


def test_one_frame_of_an_endless_stream_gives_its_thumbnail(site, crawl):
    def stream(request):
        yield b"HTTP/1.1 200 OK\r\nContent-Type: multipart/x-mixed-replace; boundary=f\r\n\r\n"
        yield b"--f\r\nContent-Type: image/jpeg\r\n\r\n" + jpeg(len(site.requests), size=(1280, 720)) + b"\r\n"
        site.pause(60)

    site.handle("/video.mjpg", stream)
    crawl(site.serve("/", "<img src='video.mjpg'>"))
    shown = Camera.objects.get()
    assert (shown.kind, shown.state) == ("mjpeg", "unchecked")
    assert Image.open(BytesIO(shown.thumbnail)).size == (480, 270)
    crawl()
    assert Camera.objects.get().state == "live"


def test_a_find_is_placed_when_the_topic_asks(site, crawl, webcams):
    webcams.find_places = True
    webcams.save()
    crawl(site.serve("/", '<title>Harbour webcam, Bergen</title><embed src="quay.asx">'))
    assert Resource.objects.values_list("place_name", "place_country").get() == ("Bergen", "NO")


def test_the_image_that_an_applet_names_is_looked_at(site, crawl):
    site.handle("/now.jpg", camera())
    applet = '<applet code="JavaCam.class"><param name="url" value="now.jpg"><param name="interval" value="9"></applet>'
    crawl(site.serve("/", applet))
    assert signals(Resource.objects.get()) >= {"applet", "recent image"}
    assert Camera.objects.get().pictured_at


def test_old_streams_are_cameras_that_the_crawl_does_not_open(site, crawl):
    crawl(site.serve("/", '<title>Campus webcam</title><embed src="quad.asx"><embed src="hall.ram">'))
    assert list(Camera.objects.values_list("kind", flat=True)) == ["stream", "stream"]
    assert site.paths == ["/robots.txt", "/"]


def test_a_dead_workers_look_is_taken_over_and_its_late_result_refused(site, crawl, webcams):
    site.handle("/a.jpg", camera())
    crawl(site.serve("/", REFRESHING.format("Pier", "a.jpg")))
    abandoned, rival = Watch.objects.get(), Watch.objects.get()
    assert leased_queue.claim(abandoned)
    assert not leased_queue.claim(rival)

    crawl()
    probe_schedule.record(webcams, abandoned, probe_schedule.ProbeResult(reason="Too late.", failed=True))

    assert Camera.objects.get().state == "live"


def test_pages_still_count_as_work_while_a_look_holds_their_host(site, webcams):
    add_seeds(webcams, [site.url()])
    host_id = hosts.host_ids([site.host])[site.host]
    hosts.take([host_id], hosts.new_lease(), time.time() + hosts.VISIT_LEASE_SECONDS)
    assert has_work(webcams, 5)


def test_inspect_looks_at_the_images_of_an_address_but_not_of_a_file(site, webcams, tmp_path):
    markup = SURE.format(site.handle("/webcam.jpg", camera()))
    (tmp_path / "page.html").write_text(markup)
    with Inspector(webcams) as inspector:
        assert inspector.file(tmp_path / "page.html").relevant
        assert not site.requests
        assert "recent image" in signals(inspector.address(site.serve("/", markup)).resource)
    assert not Watch.objects.exists()
