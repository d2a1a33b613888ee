"""Chains of redirects in a crawl and in a visit: cookies, circles, and the address that is published."""

import pytest

from canon.url_causes import UrlCause
from crawler.fetching.cookies import MAX_JAR_CHARS, cookie_header, cookies_after
from crawler.fetching.redirects import RedirectChain
from crawler.fetching.response import Response as Reply
from crawler.frontier.polite_fetch import visit
from crawler.models import Url
from crawler.pipeline.context import new_fetcher
from tests.crawling import article, crawl, pages, prose, url_at
from tests.web import Response, Site

pytestmark = pytest.mark.django_db(transaction=True)


def go(to, cookie="", status=302):
    return Response(status=status, headers={"Location": to, "Set-Cookie": cookie})


def cookies(request):
    return dict(pair.split("=") for pair in request.headers.get("Cookie", "").split("; ") if pair)


def published(topic):
    return sorted(topic.resources.values_list("url", flat=True))


@pytest.mark.parametrize("status", [301, 302])
@pytest.mark.parametrize("gate_host", ["www.press.example", "id.press.example"])
def test_many_articles_bounce_through_one_address_that_sets_a_cookie(topic, site, names, gate_host, status):
    names.update({host: ["127.0.0.1"] for host in ("www.press.example", gate_host)})
    press, everywhere = f"http://www.press.example:{site.port}", "; Path=/; Domain=press.example"

    def work(request):
        if "ok" in cookies(request):
            return article(request.path)
        return go(f"http://{gate_host}:{site.port}/gate", f"back={request.path}{everywhere}", status)

    site.handle("/work", work)
    site.handle("/gate", lambda request: go(press + cookies(request)["back"], f"ok=1{everywhere}", status))
    works = [f"{press}/work-{letter}" for letter in "abcd"]

    crawl(topic, *works)

    assert published(topic) == works
    assert {(url.state, url.site.origin) for url in topic.urls.filter(is_seed=True)} == {("kept", press)}
    assert len(pages(site)) == 3 * len(works)
    assert not topic.urls.filter(chain__isnull=False).exists()


def test_a_signed_address_is_fetched_politely_and_gives_links_their_base_but_is_not_published(topic, site):
    with Site("127.0.0.2") as cdn:
        cdn.serve("/robots.txt", "User-agent: *\nDisallow: /private")
        cdn.serve("/files/a", article("Kilns", "next"))
        stable = site.handle("/get", lambda _: go(cdn.url("/files/a?Expires=5&Signature=x"), "own=1"))
        barred = site.handle("/barred", lambda _: go(cdn.url("/private?sig=x")))
        crawl(topic, stable, barred)

    assert [address.url for address in topic.resources.get().addresses.all()] == [stable]
    assert pages(cdn) == ["/files/a?Expires=5&Signature=x", "/files/next"]
    assert not any(cookies(request) for request in cdn.requests)
    assert url_at(topic, barred).cause == UrlCause.ROBOTS


def test_a_hop_that_fails_counts_as_an_attempt_and_the_chain_starts_again(topic, site):
    site.serve("/file", status=500)
    start = site.handle("/get", lambda _: go("/file?token=1"))
    crawl(topic, start)
    topic.urls.update(due_at=0)
    crawl(topic)
    assert (url_at(topic, start).attempts, pages(site)) == (2, ["/get", "/file?token=1"] * 2)


def test_a_page_that_many_addresses_lead_to_is_fetched_once(topic, site):
    site.serve("/new", article("Kilns"))
    site.handle("/old", lambda _: go("/new"))
    crawl(topic, *(site.url(f"/old-{letter}") for letter in "abc"))
    assert (published(topic), pages(site).count("/new")) == ([site.url("/new")], 1)


def test_a_circle_is_a_failure_of_each_address_that_leads_into_it(topic, site):
    for path, to in {"/a": "/ping", "/ping": "/pong", "/pong": "/ping", "/b": "/pong"}.items():
        site.serve(path, status=302, headers={"Location": to})
    crawl(topic, site.url("/a"))
    crawl(topic, site.url("/b"))
    assert set(topic.urls.values_list("state", "cause")) == {(Url.State.FAILED, UrlCause.REDIRECT_LOOP)}


def test_the_routes_of_a_page_cost_one_fetch(topic, site):
    site.serve("/app", "<div id=app></div>")
    crawl(topic, *(site.url(f"/app#/item/{number}") for number in range(5)))
    assert (pages(site), topic.urls.filter(cause=UrlCause.NEEDS_BROWSER).count()) == (["/app"], 5)


def test_a_visit_keeps_cookies_until_its_chain_ends(site):
    url = site.handle("/story", lambda request: "Oak" if cookies(request) else go("/story", "seen=1"))
    with new_fetcher() as fetcher:
        assert [visit(url, fetcher).reply.body for _ in range(2)] == [b"Oak"] * 2
    assert len(pages(site)) == 4


@pytest.mark.parametrize(
    ("hops", "stable"),
    [
        ([(301, "/new")], "/new"),
        ([(302, "https://press.example/article?id=7")], "https://press.example/article?id=7"),
        ([(301, "/new"), (307, "https://cdn.example/b?se=2030&sig=x")], "/new"),
        ([(302, "https://cdn.example/9f86d081884c7d659a2feaa0c55ad015/a.pdf")], "/work"),
        ([(303, "/check"), (302, "/work?error=cookies_not_supported&code=1")], "/work"),
        ([(302, "https://id.example/?back=%2Fwork"), (302, "https://a.example/work?visit=1")], "/work"),
    ],
)
def test_the_stable_address_of_a_chain(hops, stable):
    chain = RedirectChain.starting_at("https://a.example/work")
    for status, target in hops:
        chain = chain.follow(Reply(chain.url, status, {"Location": target}))
    assert chain.stable_url.removeprefix("https://a.example") == stable


@pytest.mark.parametrize(
    ("attributes", "url", "is_sent"),
    [
        ("", "https://a.press.co.uk/x", True),
        ("", "https://sub.a.press.co.uk/", False),
        ("Domain=press.co.uk", "https://b.press.co.uk/", True),
        ("Domain=co.uk", "https://other.co.uk/", False),
        ("Secure", "http://a.press.co.uk/", False),
        ("Path=/docs", "https://a.press.co.uk/", False),
        ("Max-Age=0", "https://a.press.co.uk/", False),
    ],
)
def test_a_cookie_goes_only_where_a_browser_would_send_it(attributes, url, is_sent):
    jar = cookies_after(Reply("https://a.press.co.uk/", 302, {"Set-Cookie": f"a=1; {attributes}"}), ())
    assert cookie_header(jar, url) == ("a=1" if is_sent else "")


def test_cookies_are_bounded():
    reply = Reply("https://a.example/", 302, [("Set-Cookie", f"c{n}={'x' * 4000}") for n in range(90)])
    assert 0 < len(cookie_header(cookies_after(reply, ()), reply.url)) <= MAX_JAR_CHARS


@pytest.mark.parametrize("content_type", ["text/html", "text/plain"])
def test_no_evidence_holds_a_signed_address(topic, site, content_type):
    with Site("127.0.0.2") as cdn:
        cdn.serve("/a", article("Kilns") if "html" in content_type else prose(1), content_type=content_type)
        crawl(topic, stable := site.handle("/get", lambda _: go(cdn.url("/a?Signature=x"))))
    evidence = topic.resources.get().evidence.evidence
    assert evidence["url"] == stable
    assert "html" in content_type or evidence["home"] == site.url("/")
