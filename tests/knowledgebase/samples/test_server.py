import errno
import io
import socket
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address, ip_network
from urllib.parse import urljoin, urlsplit

import lxml.html
import pypdfium2
import pytest
import requests
import time_machine
from PIL import Image, ImageChops
from protego import Protego

from knowledgebase.samples.server import SampleWeb, SiteServer


def walk(http, seeds, origins):
    """The status of everything that the seeds lead to."""
    statuses, waiting = {}, list(seeds)
    while waiting:
        url = waiting.pop().partition("?")[0]
        if url in statuses:
            continue
        assert url.startswith(tuple(f"{origin}/" for origin in origins)), f"{url} is outside the sample web"
        with http.get(url, stream=True) as reply:
            statuses[url] = reply.status_code
            if "html" in reply.headers["Content-Type"]:
                waiting += [urljoin(url, link) for link in lxml.html.fromstring(reply.content).xpath("//@href|//@src")]
    return statuses


@pytest.mark.parametrize(("slug", "broken"), [("urban-wood", ["/guides/log-yards"]), ("webcams", [])])
def test_the_seeds_lead_to_every_page_of_their_topic_and_nowhere_else(web, http, slug, broken):
    sites = [site for site in web.sites.values() if site.topic == slug]
    statuses = walk(http, web.seeds(slug), [web.origins[site.key] for site in sites])
    assert {web.origins[site.key] + path for site in sites for path in site.pages} <= set(statuses)
    assert [urlsplit(url).path for url, status in statuses.items() if status != 200] == broken


def test_every_site_is_on_loopback_and_says_that_it_is_a_sample(web, http):
    assert len(set(web.origins.values())) == 8
    for origin in web.origins.values():
        assert ip_address(urlsplit(origin).hostname) in ip_network(web.network)
        assert "This is a sample site" in http.get(origin).text


def test_robots_txt_hides_the_members_area(web, http):
    origin = web.origins["network"]
    rules = Protego.parse(http.get(f"{origin}/robots.txt").text)
    assert not rules.can_fetch(f"{origin}/members/log-prices", "KnowledgebaseBot")
    assert rules.can_fetch(f"{origin}/about", "KnowledgebaseBot")


def test_a_report_has_a_cover_page(web, http):
    with pypdfium2.PdfDocument(http.get(web.origins["network"] + "/reports/jobs-2023.pdf").content) as report:
        cover, body = (sheet.get_textpage().get_text_bounded() for sheet in report)
    assert "Sample Urban Wood Network" in cover
    assert body.startswith("Executive summary")


@pytest.mark.parametrize("camera", ["waterfronts/bergen", "waterfronts/cape-town", "lookouts/banff"])
def test_a_cameras_scene_moves_and_is_dated(web, http, camera):
    site, name = camera.split("/")
    noon, dates, scenes = datetime(2025, 6, 1, 12, tzinfo=UTC), [], []
    for moment in (noon, noon + timedelta(seconds=4)):
        with time_machine.travel(moment, tick=False):
            reply = http.get(f"{web.origins[site]}/cameras/{name}.jpg?t=1")
        picture = Image.open(io.BytesIO(reply.content))
        assert (picture.format, picture.size) == ("JPEG", (640, 480))
        dates.append(reply.headers["Last-Modified"])
        scenes.append(picture.crop((0, 0, 640, 440)))  # without the clock
    assert dates == ["Sun, 01 Jun 2025 12:00:00 GMT", "Sun, 01 Jun 2025 12:00:04 GMT"]
    assert ImageChops.difference(*scenes).getbbox()


def test_closing_ends_a_stream_that_is_being_watched(http):
    with SampleWeb() as web:
        stream = http.get(web.origins["lookouts"] + "/cameras/seattle.mjpg", stream=True, timeout=10)
        assert stream.raw.read(33) == b"--frame\r\nContent-Type: image/jpeg"
    assert stream.content.endswith(b"\xff\xd9\r\n")
    with pytest.raises(requests.ConnectionError):
        http.get(stream.url)


def test_the_same_port_gives_the_same_addresses_on_the_next_run(http):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    runs = []
    for _ in range(2):
        with SampleWeb(port) as web:
            runs.append(web.seeds("urban-wood"))
            assert http.get(runs[-1][0]).ok
    assert runs[0] == runs[1]


def test_an_address_in_use_is_an_error_and_not_a_silent_move(web):
    taken = urlsplit(next(iter(web.origins.values()))).port
    with pytest.raises(OSError, match="in use"), SampleWeb(taken):
        pass


def test_sites_share_one_host_where_loopback_has_no_other(monkeypatch, http):
    bind = SiteServer.server_bind

    def bind_like_macos(server):
        if server.server_address[0] != "127.0.0.1":
            raise OSError(errno.EADDRNOTAVAIL, "Can't assign requested address")
        bind(server)

    monkeypatch.setattr(SiteServer, "server_bind", bind_like_macos)
    with SampleWeb() as web:
        assert {urlsplit(origin).hostname for origin in web.origins.values()} == {"127.0.0.1"}
        assert web.origins["sawmill"] in http.get(web.origins["network"] + "/library/").text
