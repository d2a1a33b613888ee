"""A camera's address stays true."""

from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from catalog.models import Camera, Resource
from catalog.moderation import decisions
from crawler.models import Url
from crawler.pipeline.seeds import refetch
from crawler.webcams.checks import check_cameras
from tests.pictures import camera, still

PAGE = "<title>Harbour webcam</title><h1>Harbour webcam</h1><p>It updates every minute.</p>"


def publish(site, *pictures):
    return site.serve("/", PAGE + "".join(f"<img src='{path}' alt='Webcam'>" for path in pictures))


def cameras():
    return [(url.split("/", 3)[3], state) for url, state in Camera.objects.values_list("url", "state")]


def check_after(hours):
    with time_machine.travel(timezone.now() + timedelta(hours=hours)):
        check_cameras()


def test_a_small_number_in_the_query_chooses_a_camera(site, crawl):
    site.handle("/webcam.php?", camera())
    crawl(publish(site, "webcam.php?1", "webcam.php?2&t=1735689600000"))
    crawl()
    assert cameras() == [("webcam.php?1", "live"), ("webcam.php?2", "live")]


@pytest.mark.parametrize("old_files", ["kept", "deleted"])
def test_a_camera_with_dated_file_names_is_followed_and_stays_live(site, crawl, old_files):
    def take(hour):
        for path in site.paths if old_files == "deleted" else ():
            if path.endswith(".jpg"):
                site.serve(path, status=404)
        site.handle(path := f"/2026/12/26/{hour:02}00.jpg", lambda _: still(hour))
        return publish(site, path)

    crawl(take(1))
    take(2)
    crawl()
    assert cameras() == [("2026/12/26/0200.jpg", "live")]

    decisions.approve(Resource.objects.queued().get(), None)
    pk = Camera.objects.get().pk
    for day in (1, 2):
        take(2 + day)
        check_after(25 * day)
        assert cameras() == [(f"2026/12/26/0{2 + day}00.jpg", "live")]
    assert Camera.objects.get().pk == pk


def test_a_camera_that_stops_gives_way_to_the_one_that_its_page_now_shows(site, crawl):
    site.handle("/old.jpg", camera())
    site.handle("/new.jpg", camera())
    crawl(publish(site, "old.jpg"))
    crawl()
    decisions.approve(Resource.objects.get(), None)
    site.serve("/old.jpg", status=404)
    check_after(7)
    assert cameras() == [("old.jpg", "offline")]

    publish(site, "new.jpg")
    check_after(14)
    assert cameras() == [("new.jpg", "unchecked")]
    check_after(15)
    assert cameras() == [("new.jpg", "live")]


def test_no_crawl_or_check_undoes_a_persons_changes(site, crawl):
    site.handle("/cam/", camera())
    page = publish(site, "cam/a.jpg", "cam/b.jpg", "cam/c.jpg")
    crawl(page)
    crawl()
    a, b, c, d, e = ({"url": site.url(f"/cam/{name}.jpg"), "kind": "image", "label": "Webcam"} for name in "abcde")
    changes = [(a, None), (b, b | {"label": "Slipway"}), (c, d), (None, e)]
    decisions.edit(Resource.objects.get(), None, {"camera_edits": [{"was": was, "now": now} for was, now in changes]})
    check_cameras()
    assert not Camera.objects.filter(pictured_at=None).exists()

    refetch(Url.objects.filter(address=page))
    crawl(page)
    decisions.approve(Resource.objects.get(), None)
    site.serve("/cam/d.jpg", status=404)
    check_after(7)
    assert cameras() == [("cam/b.jpg", "live"), ("cam/d.jpg", "offline"), ("cam/e.jpg", "live")]
    assert Camera.objects.first().label == "Slipway"
