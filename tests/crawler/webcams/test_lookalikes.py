"""Pages whose markup could be a camera's, and whose pictures say otherwise."""

import pytest

from catalog.models import Camera, Resource
from crawler.learning.rescoring import rescore
from crawler.models import Url
from crawler.pipeline.seeds import refetch
from tests.pictures import camera, still

MONTH = 30 * 86_400
PROSE = "<p>We walked down to the harbour on Sunday, where the boats were in and the view of the bay was clear.</p>" * 4
CAMERA_PAGE = "<title>Harbour webcam</title><h1>Harbour webcam</h1><img src='/webcam.jpg'>"
LOOKALIKES = {
    "a shop's list": "<title>Webcams</title><h1>Webcams</h1>"
    + "".join(f"<div><img src='/p/webcam-{n}.jpg' alt='Webcam {n}'><p>Sharp and small</p></div>" for n in range(2)),
    "a post on waving at a webcam": "<title>Waving at the harbour webcam</title><h1>Waving at the harbour webcam</h1>"
    "<img src='/p/webcam-wave.jpg' alt='Us on the webcam'><p>It updates every minute, so we waited.</p>",
    "club news": "<title>Club news</title><meta http-equiv='refresh' content='600'><h1>Club news</h1>"
    f"<h2>The webcam is back</h2><img src='/p/regatta.jpg'><img src='/p/latest.jpg'>{PROSE}",
    "a slide show": "<title>Our harbour</title><img id='s' src='/p/1.jpg?t=1'><script>let n = 0;"
    "setInterval(() => { n = n % 3 + 1; s.src = '/p/' + n + '.jpg?t=' + Date.now() }, 4000)</script>",
}


def shown(resource):
    return [camera.url.split("/", 3)[3] for camera in resource.cameras.all()]


@pytest.mark.parametrize("age_seconds", [60, None, MONTH], ids=["fresh", "undated", "old"])
@pytest.mark.parametrize("name", LOOKALIKES)
def test_a_lookalike_never_reaches_the_queue(site, crawl, name, age_seconds):
    site.handle("/p/", lambda _: still(age_seconds=age_seconds))
    crawl(site.serve("/", LOOKALIKES[name]))
    for _ in range(2):
        crawl()
    assert any(path.startswith("/p/") for path in site.paths)
    assert not Resource.objects.exists()


def test_an_old_picture_takes_a_camera_page_out_of_the_queue(site, crawl):
    site.handle("/webcam.jpg", lambda _: still(age_seconds=MONTH))
    crawl(site.serve("/", CAMERA_PAGE))
    assert not Resource.objects.queued().exists()
    [signal] = [each for each in Resource.objects.get().signals if each["points"] < 0]
    assert "30 days old" in signal["evidence"]


def test_a_picture_that_never_changes_is_never_live_and_leaves_the_queue_until_it_does(site, crawl, webcams):
    site.handle("/webcam.jpg", lambda _: still())
    crawl(site.serve("/", CAMERA_PAGE))
    crawl()
    assert Resource.objects.queued().get().cameras.get().state == "unchecked"
    crawl()
    assert Resource.objects.get().get_aside_display() == "Shows no live camera"
    webcams.revise()
    assert rescore(webcams) == 1
    assert Resource.objects.get().aside == Resource.Aside.NO_WEBCAM

    site.handle("/webcam.jpg", lambda _: still(shade=1))
    crawl()
    assert Resource.objects.queued().get().cameras.get().state == "live"


@pytest.mark.parametrize("age_seconds", [60, MONTH], ids=["fresh", "old"])
def test_still_photographs_on_a_camera_page_are_not_cameras(site, crawl, age_seconds):
    site.handle("/webcam.jpg", camera())
    site.handle("/p/", lambda _: still(age_seconds=age_seconds))
    photographs = "".join(f"<img src='/p/{n}.jpg' alt='Fitting the webcam'>" for n in range(5))
    crawl(site.serve("/", f"{CAMERA_PAGE}<p>It updates every minute.</p>{photographs}"))
    crawl()
    assert shown(Resource.objects.queued().get()) == ["webcam.jpg"]


@pytest.mark.parametrize("order", [("news", "webcam", "rooms"), ("webcam", "news", "rooms")], ids="-".join)
def test_a_camera_in_the_margin_belongs_to_its_own_page(site, crawl, order):
    site.handle("/webcam.jpg", camera())
    margin = "<aside><h3>Webcam</h3><img src='/webcam.jpg' alt='Live webcam'></aside>"
    for name in order:
        crawl(site.serve(f"/{name}", CAMERA_PAGE if name == "webcam" else f"<title>{name}</title>{PROSE}{margin}"))
        crawl()
    resource = Resource.objects.get()
    assert (resource.url, resource.title, resource.addresses.count()) == (site.url("/webcam"), "Harbour webcam", 3)
    assert "Sunday" not in resource.synopsis + resource.full_text.text


def test_a_camera_page_that_gains_the_margins_camera_takes_those_pages_over(site, crawl):
    site.handle("/webcam", camera())
    margin = f"<title>News</title>{PROSE}<aside><h3>Webcam</h3><img src='/webcam2.jpg'></aside>"
    crawl(page := site.serve("/cams", CAMERA_PAGE), site.serve("/news", margin))
    crawl()
    assert Resource.objects.count() == 2
    site.serve("/cams", CAMERA_PAGE + "<img src='/webcam2.jpg'>")
    refetch(Url.objects.filter(address=page))
    crawl(page)
    assert shown(Resource.objects.get()) == ["webcam.jpg", "webcam2.jpg"]


def test_a_small_copy_that_links_to_the_cameras_page_is_no_second_resource(site, crawl):
    site.handle("/webcam", camera())
    site.serve("/webcam.html", CAMERA_PAGE)
    crawl(site.serve("/", "<title>Club</title><h3>Webcam</h3><a href='/webcam.html'><img src='/webcam-small.jpg'></a>"))
    crawl()
    assert [each.url for each in Camera.objects.all()] == [site.url("/webcam.jpg")]
