"""Every address here is a server of the test's own, on loopback."""

import select
import socket
from contextlib import closing

import pytest

from crawler.fetching.browser import chromium as chromium_module
from crawler.fetching.browser.chromium import Chromium
from crawler.fetching.client import Response
from crawler.frontier.page_requests import RequestFate
from crawler.frontier.rendering import visit_page
from crawler.frontier.url_rules import Exclusions, add_rule
from crawler.models import UrlRule
from crawler.pipeline.context import new_fetcher
from tests.crawling import prose
from tests.web import Site

pytestmark = [pytest.mark.slow, pytest.mark.django_db(transaction=True)]

ATTEMPTS = """
const there = `http://${target}/`;
const run = (code) => URL.createObjectURL(new Blob([code], {type: "text/javascript"}));
const add = (tag, fields) => document.body.appendChild(Object.assign(document.createElement(tag), fields));
const call = (Peer) => {
  const peer = new Peer({iceServers: [{urls: `stun:${target}`},
    {urls: `turn:${target}?transport=tcp`, username: "a", credential: "b"}]});
  peer.createDataChannel("a");
  return peer.setLocalDescription();
};
for (const attempt of [
  () => fetch(there),
  () => fetch("/redirect"),
  () => new WebSocket(`ws://${target}/`),
  () => new EventSource(there),
  () => new WebTransport(`https://${target}/`),
  () => new Worker(run(`fetch("${there}"); new WebSocket("ws://${target}/"); new WebTransport("https://${target}/")`)),
  () => new SharedWorker(run(`fetch("${there}")`)),
  () => navigator.serviceWorker.register("/worker.js"),
  () => navigator.sendBeacon(there),
  () => call(RTCPeerConnection),
  () => call(add("iframe", {}).contentWindow.RTCPeerConnection),
  () => window.open(there),
  () => add("iframe", {src: there}),
  () => ["prefetch", "preconnect", "prerender"].map(rel => add("link", {rel, href: there})),
  () => add("script", {type: "speculationrules", text: JSON.stringify({prefetch: [{urls: [there]}]})}),
  () => add("a", {href: there, download: "file"}).click(),
]) (async () => attempt())().catch(() => {});
document.getElementById("root").append("All were tried. ".repeat(20));
"""


@pytest.fixture
def outside():
    """A host and port outside the allowed range, and the sockets on which anything sent to it would arrive."""
    with socket.create_server(("127.0.0.9", 0)) as tcp, socket.socket(type=socket.SOCK_DGRAM) as udp:
        udp.bind(tcp.getsockname())
        yield "{}:{}".format(*tcp.getsockname()), [tcp, udp]


def shell(script):
    return f'<div id="root"></div><script>{script}</script>'


def test_a_script_cannot_reach_an_address_outside_the_allowed_range(site, chromium, outside, settings):
    settings.KB_ALLOWED_NETWORKS = ["127.0.0.1/32"]
    target, listeners = outside
    site.serve("/redirect", status=302, headers={"Location": f"http://{target}/"})
    with new_fetcher() as fetcher:
        page = visit_page(site.serve("/", shell(f'const target = "{target}";{ATTEMPTS}')), fetcher).reply
    assert b"All were tried. All" in page.body
    assert [request.fate for request in page.requests if request.kind == "fetch"] == [RequestFate.REFUSED] * 2
    assert site.paths == ["/robots.txt", "/", "/redirect"]
    assert not select.select(listeners, [], [], 0)[0]


def test_chromium_has_no_network_even_without_the_content_policy(chromium, outside, monkeypatch):
    monkeypatch.setattr(chromium_module, "CONTENT_POLICY", "")
    target, listeners = outside
    page = Response(f"http://{target}/page", 200, {}, shell(f'const target = "{target}";{ATTEMPTS}').encode())
    with closing(Chromium(chromium)) as browser:
        assert "All were tried. All" in browser.render(page, lambda _: None)
    assert not select.select(listeners, [], [], 0)[0]


def test_a_script_gets_nothing_that_robots_txt_a_rule_or_another_site_forbids(topic, site, chromium):
    add_rule(topic, UrlRule.Kind.PART, "/shop/")
    site.serve("/robots.txt", "User-agent: *\nDisallow: /private", content_type="text/plain")
    site.serve("/hop", status=302, headers={"Location": "/private/2"})
    with Site("127.0.0.2") as other:
        other.serve("/robots.txt", "User-agent: *\nDisallow: /theirs", content_type="text/plain")
        shared = other.serve("/shared", prose(1), headers={"Access-Control-Allow-Origin": "*"})
        wanted = ["/private/1", "/hop", "/shop/1", other.url("/theirs"), other.serve("/unshared", "Secret"), shared]
        script = f"""for (const url of {wanted}) fetch(url).then(reply => reply.text()).then(text => root.append(text));
            fetch("/form", {{method: "POST"}})"""
        with new_fetcher() as fetcher:
            page = visit_page(site.serve("/", shell(script)), fetcher, exclusions=Exclusions.of(topic)).reply
    assert site.paths == ["/robots.txt", "/", "/hop"]
    assert sorted(other.paths) == ["/robots.txt", "/shared", "/unshared"]
    assert f'<div id="root">{prose(1)}</div>'.encode() in page.body
    assert " and 5 more. " in page.note
