"""Cameras that only a page's scripts show."""

import gc
import json
import shutil
from itertools import pairwise

import pytest

from catalog.models import Resource
from crawler.pipeline.webcams import page_loads
from crawler.reading.html.page import HtmlPage
from crawler.services.inspection import Inspector
from tests.conftest import unavailable
from tests.pictures import camera
from tests.web import Site

PAGE = (
    "<title>Webcams | Skerry Sailing Club</title><h1>Webcams</h1><p>See the slipway before you set out.</p><div></div>"
)
LIST = json.dumps([{"name": "Bryggja", "image": "/shots/a.jpg"}, {"name": "Sørvest", "image": "/shots/b.jpg"}])


def cameras():
    return sorted(Resource.objects.queued().get().cameras.values_list("label", "url", "state"))


def script(site, path, code):
    return f"<script src='{site.serve(path, code, content_type='text/javascript')}'></script>"


def test_a_list_in_json_that_a_script_names_is_read_politely(site, crawl, settings):
    settings.KB_CRAWL_DELAY = 0.05
    site.handle("/shots/", camera())
    site.serve("/list.json", LIST, content_type="application/json")
    crawl(
        site.serve("/", PAGE + script(site, "/js/main.js", "fetch('list.json').then(r => r.json()).then(draw)")),
        patience_seconds=1,
    )
    crawl(patience_seconds=1)
    assert cameras() == [("Bryggja", site.url("/shots/a.jpg"), "live"), ("Sørvest", site.url("/shots/b.jpg"), "live")]
    assert min(later.start - earlier.end for earlier, later in pairwise(site.requests)) >= 0.05
    assert Resource.objects.values_list("title", "type").get() == ("Webcams – Skerry Sailing Club", "webcam")


def test_a_providers_widget_that_a_script_writes_is_a_camera(site, webcams):
    with Site("127.0.0.2") as provider, Inspector(webcams) as inspector:
        code = f"""box.innerHTML = '<iframe src="{provider.url("/live/77")}"></iframe>'"""
        inspection = inspector.address(site.serve("/", PAGE + script(site, "/widget.js", code)))
    assert inspection.relevant
    assert [(each.url, each.kind) for each in inspection.find.assessment.cameras] == [
        (provider.url("/live/77"), "player")
    ]


def test_scripts_are_left_alone_where_only_the_menu_speaks_of_cameras(site, crawl):
    menu = "<title>Club</title><nav><a href='#cam'>Webcam</a></nav><p>Racing starts at ten on Sunday.</p>"
    crawl(site.serve("/", menu + script(site, "/main.js", "")))
    assert site.paths == ["/robots.txt", "/"]


def test_only_a_few_of_a_pages_own_scripts_are_fetched_and_none_that_is_forbidden(site, crawl, settings):
    settings.KB_ALLOWED_NETWORKS = ["127.0.0.1/32", "127.0.0.2/32"]
    site.serve("/robots.txt", "User-agent: *\nDisallow: /private", content_type="text/plain")
    with Site("127.0.0.2") as stranger, Site("127.0.0.3") as guarded:
        others = script(stranger, "/ads.js", "") + script(guarded, "/webcams.js", "") + script(site, "/jquery.js", "")
        own = "".join(script(site, path, "") for path in ["/private.js", *(f"/{n}.js" for n in range(20))])
        crawl(site.serve("/", PAGE + others + own))
    assert not stranger.requests + guarded.requests
    assert site.paths[2:] == [f"/{n}.js" for n in range(page_loads.MAX_FILES - 2)]


def test_a_script_that_fails_leaves_no_parsed_page_for_another_thread_to_free(site, webcams):
    url = site.serve("/", f"{PAGE}<script src='{site.handle('/main.js', lambda _: iter([b'?']))}'></script>")
    gc.collect()
    gc.disable()
    try:
        with Inspector(webcams) as inspector:
            inspector.address(url)
        assert "/main.js" in site.paths
        assert not [each for each in gc.get_objects() if type(each) is HtmlPage and each.url == url]
    finally:
        gc.enable()


@pytest.mark.slow
def test_a_browser_shows_what_a_page_reloads_once_a_minute(site, crawl, settings):
    settings.KB_BROWSER = shutil.which("chromium") or unavailable("Chromium on the PATH")
    site.handle("/shots/", camera())
    code = """const view = new Image();
        const load = () => view.setAttribute("src", ["", "shots", 6 * 7].join("/") + `?_=${+new Date}`);
        view.onload = () => setTimeout(load, 60000);
        load();"""
    crawl(site.serve("/", PAGE + script(site, "/main.js", code)))
    crawl()
    assert [each[1:] for each in cameras()] == [(site.url("/shots/42"), "live")]
    assert "In a browser, the page reloaded" in str(Resource.objects.get().signals)
    assert site.paths.count("/shots/42") == 2


def test_a_camera_keeps_the_interval_at_which_its_page_reloads_it(site, crawl):
    site.handle("/webcam.jpg", camera())
    reload = "setInterval(() => { cam.src = '/webcam.jpg?t=' + Date.now() }, 60 * 1000)"
    crawl(site.serve("/", f"{PAGE}<img id=cam src=/webcam.jpg><script>{reload}</script>"), patience_seconds=1)
    crawl(patience_seconds=1)
    assert Resource.objects.queued().get().cameras.get().refresh_seconds == 60
