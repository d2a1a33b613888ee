"""Requests through a real proxy, which wants a password."""

import subprocess
import sys
import time

import pytest

from canon.url_causes import UrlCause
from crawler.fetching.client import Fetcher, FetchError
from crawler.fetching.services.service import Service
from crawler.pipeline.context import new_fetcher
from knowledgebase.checks import check_settings
from tests.certificates import issue, secure_site
from tests.web import LOOPBACK, Site, closed_port_url


@pytest.fixture(scope="module")
def proxy(tmp_path_factory):
    folder = tmp_path_factory.mktemp("proxy")
    port = folder / "port"
    options = "--hostname 127.0.0.1 --port 0 --num-workers 1 --num-acceptors 1 --basic-auth me:p@ss --log-level e"
    command = [sys.executable, "-m", "proxy", *options.split(), "--port-file", port, "--data-dir", folder]
    with subprocess.Popen(command) as process:
        while not (port.exists() and port.read_text()):
            assert process.poll() is None
            time.sleep(0.05)
        yield f"http://me:p%40ss@127.0.0.1:{port.read_text().strip()}"
        process.terminate()


@pytest.fixture(params=["http", "https"])
def server(request, tmp_path, root):
    leaf = issue("127.0.0.1", root, is_authority=False)
    with secure_site(tmp_path, leaf) if request.param == "https" else Site() as server:
        yield server


def test_a_page_comes_through_the_proxy_and_the_site_sees_no_password(proxy, server):
    with Fetcher(allowed_networks=LOOPBACK, proxy_url=proxy) as fetcher:
        assert fetcher.get(server.serve("/a?b=1", "Oak")).body == b"Oak"
    assert "Proxy-Authorization" not in server.requests[0].headers


def test_nothing_goes_round_a_proxy_that_refuses_or_is_down(proxy, server, monkeypatch):
    for url, why in {proxy.replace("me:", "you:"): "user name and password", closed_port_url(): "reached"}.items():
        monkeypatch.setenv("KB_PROXY_URL", url)
        with new_fetcher() as fetcher, pytest.raises(FetchError, match=why) as caught:
            fetcher.get(server.url())
        assert (caught.value.cause, caught.value.transient, server.requests) == (UrlCause.PROXY, True, [])


@pytest.mark.parametrize("host", ["127.0.0.1", "mixed.test", "any.localhost"])
def test_the_guard_checks_every_address_that_it_can_find(site, names, host):
    names["mixed.test"] = ["127.0.0.2", "127.0.0.1"]
    with pytest.raises(FetchError, match="not on the public internet"):
        Fetcher(allowed_networks=["127.0.0.2"], proxy_url=site.url()).get(f"http://{host}:{site.port}/")
    assert site.requests == []


def test_a_name_that_only_the_proxy_knows_is_left_to_it(site):
    with Fetcher(proxy_url=site.url()) as fetcher:
        fetcher.get("http://far.test/a")
    assert site.paths == ["http://far.test/a"]


@pytest.mark.parametrize(("host", "is_proxied"), [("127.0.0.2", True), ("127.0.0.1", False), ("127.0.0.3", False)])
def test_a_service_is_asked_through_the_proxy_unless_it_is_local_or_listed(proxy, monkeypatch, host, is_proxied):
    monkeypatch.setenv("KB_PROXY_URL", proxy)
    monkeypatch.setenv("no_proxy", "127.0.0.3")
    with Site(host) as service:
        service.serve("/find", '{"results": []}')
        Service("Search", service.url()).ask("/find", {}, expect="results")
    assert ("Via" in service.requests[0].headers) is is_proxied


@pytest.mark.parametrize("url", ["proxy:3128", "socks5://me:secret@proxy", "http://me:secret@proxy:port", "http://"])
def test_a_bad_proxy_address_is_an_error_that_shows_no_password(settings, url):
    settings.KB_PROXY_URL = url
    (error,) = (str(message) for message in check_settings() if message.id == "knowledgebase.E003")
    assert "secret" not in error
