from catalog.models import Camera
from crawler.pipeline import context
from tests.crawler.webcams.conftest import state_after
from tests.pictures import camera, still
from tests.web import Site, closed_port_url


def test_a_camera_goes_stale_when_its_picture_freezes_whatever_its_date(site, add):
    shown = add(site.handle("/a.jpg", lambda _: still()))
    assert state_after(shown, 0) == "unchecked"
    assert state_after(shown, 25) == "stale"
    site.handle("/a.jpg", lambda _: still(shade=1))
    assert state_after(shown, 32) == "live"


def test_a_missing_picture_is_offline_and_keeps_its_thumbnail(site, add):
    shown = add(site.handle("/a.jpg", camera()))
    state_after(shown, 0)
    stamp = Camera.objects.get().resource.stamp
    site.serve("/a.jpg", status=404)
    assert state_after(shown, 7) == "offline"
    assert Camera.objects.get().thumbnail
    assert Camera.objects.get().resource.stamp > stamp


def test_only_approved_cameras_are_checked_and_not_too_often(site, add):
    shown = add(site.handle("/old.jpg", camera(age_seconds=200_000)))
    add(site.handle("/pending.jpg", camera()), status="pending")
    assert [state_after(shown, hours) for hours in (0, 1)] == ["stale", "stale"]
    assert site.paths == ["/robots.txt", "/old.jpg"]


def test_a_silent_camera_is_offline_only_when_other_sites_answer(crawl, add):
    with Site("127.0.0.3") as other:
        crawl(other.serve("/", "<title>Elsewhere</title>"))
        shown = add(closed_port_url("127.0.0.2"), state="live")
        other.handle("/robots.txt", lambda _: [b""])
        assert [state_after(shown, hours) for hours in (0, 7, 14)] == ["live"] * 3
        assert "may be ours" in Camera.objects.get().reason

        other.serve("/robots.txt")
        assert [state_after(shown, hours) for hours in (21, 22)] == ["live", "offline"]


def test_a_camera_that_accepts_connections_and_says_nothing_is_offline(crawl, add, monkeypatch):
    monkeypatch.setattr(context, "MAX_LOOK_SECONDS", 0.2)
    with Site("127.0.0.2") as silent, Site("127.0.0.3") as other:
        crawl(other.serve("/", "<title>Elsewhere</title>"))
        shown = add(silent.handle("/a.jpg", lambda _: silent.pause(30) or ""), state="live")
        assert [state_after(shown, hours) for hours in (0, 1)] == ["live", "offline"]


def test_a_server_that_refuses_crawlers_is_not_called_offline(site, add):
    assert state_after(add(site.serve("/a.jpg", status=403)), 0) == "unchecked"


def test_an_hls_stream_is_live_until_its_playlist_ends(site, add):
    shown = add(site.serve("/all.m3u8", "#EXTM3U\n#EXT-X-STREAM-INF:BANDWIDTH=1\nlow.m3u8\n"), kind="hls")
    site.serve("/low.m3u8", "#EXTM3U\n#EXTINF:4,\n1.ts\n")
    assert state_after(shown, 0) == "unchecked"
    site.serve("/low.m3u8", "#EXTM3U\n#EXTINF:4,\n2.ts\n")
    assert state_after(shown, 0.01) == "live"
    site.serve("/low.m3u8", "#EXTM3U\n#EXTINF:4,\n2.ts\n#EXT-X-ENDLIST\n")
    assert [state_after(shown, hours) for hours in (7, 8)] == ["live", "offline"]


def test_a_player_is_offline_once_it_is_gone(site, add):
    shown = add(site.serve("/player", "<video></video>"), kind="player")
    assert state_after(shown, 0) == "unchecked"
    site.serve("/player", status=410)
    assert state_after(shown, 7) == "offline"
