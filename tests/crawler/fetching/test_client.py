import gzip
import itertools
import tracemalloc
import zlib
from concurrent.futures import ThreadPoolExecutor

import pytest

from crawler.fetching.client import Fetcher, FetchError
from tests.web import LOOPBACK

OK = b"HTTP/1.1 200 OK\r\n"
CHUNKED = OK + b"Transfer-Encoding: chunked\r\n\r\n"


def failure(fetcher, url, **options) -> FetchError:
    with pytest.raises(FetchError) as caught:
        fetcher.get(url, **options)
    return caught.value


def endless(start, piece):
    return lambda request: itertools.chain([start], itertools.repeat(piece))


def dripping(site, start, piece):
    def drip(request):
        yield start
        while True:
            site.pause(0.02)
            yield piece

    return drip


def test_a_page_comes_with_its_status_and_headers(site, fetcher):
    url = site.serve("/a?b=%2F|", "Oak", headers={"ETag": '"1"'})
    reply = fetcher.get(url)
    assert (reply.url, reply.status, reply.body, reply.headers["etag"]) == (url, 200, b"Oak", '"1"')
    assert not reply.skipped
    assert not reply.truncated
    assert site.requests[0].headers["Host"] == f"127.0.0.1:{site.port}"


def test_the_crawler_says_who_it_is_and_whom_to_contact(site):
    with Fetcher("https://example.org/über", LOOPBACK) as fetcher:
        fetcher.get(site.url())
    assert site.requests[0].headers["User-Agent"] == "KnowledgebaseBot/1.0 (+https://example.org/%C3%BCber)"


def test_a_conditional_request_gets_304(site, fetcher):
    reply = fetcher.get(site.serve("/", status=304), headers={"If-None-Match": '"1"', "accept": "image/*"})
    assert (reply.status, reply.body, reply.truncated) == (304, b"", False)
    assert site.requests[0].headers["If-None-Match"] == '"1"'
    assert site.requests[0].headers.get_all("Accept") == ["image/*"]


def test_a_stored_header_value_cannot_add_a_header(site, fetcher):
    fetcher.get(site.url(), headers={"If-None-Match": "a\r\nCookie: b", "Referer": "https://example.org/木"})
    assert "Cookie" not in site.requests[0].headers


def test_a_redirect_is_reported_and_not_followed(site, fetcher):
    reply = fetcher.get(site.serve("/old", status=301, headers={"Location": "/né?utm_source=x"}))
    assert reply.location == site.url("/n%C3%A9")
    assert site.paths == ["/old"]


@pytest.mark.parametrize("status", [429, 503])
def test_a_busy_server_is_asked_once_and_its_wait_is_reported(site, fetcher, status):
    assert fetcher.get(site.serve("/", status=status, headers={"Retry-After": "120"})).retry_after == 120
    assert len(site.requests) == 1


def test_cookies_proxies_and_credentials_are_never_used(site, fetcher, monkeypatch):
    monkeypatch.setenv("http_proxy", site.url())
    fetcher.get(site.serve("/", headers={"Set-Cookie": "visitor=1"}))
    fetcher.get(site.url().replace("//", "//name:secret@"))
    assert site.paths == ["/", "/"]
    assert not {"Cookie", "Authorization"} & set(site.requests[1].headers)


@pytest.mark.parametrize("url", ["file:///notes.txt", "ftp://127.0.0.1/", "no address", ""])
def test_only_http_and_https_are_fetched(fetcher, url):
    assert "http:// or https://" in str(failure(fetcher, url))


@pytest.mark.parametrize(("encoding", "pack"), [("gzip", gzip.compress), ("deflate", zlib.compress)])
def test_a_compressed_body_is_unpacked(site, fetcher, encoding, pack):
    url = site.serve("/", pack(b"oak " * 25_000), headers={"Content-Encoding": encoding})
    assert fetcher.get(url).body == b"oak " * 25_000


@pytest.mark.parametrize(
    "wire",
    [
        CHUNKED + b"1\r\nO\r\n2\r\nak\r\n0\r\n\r\n",
        b"HTTP/1.0 200 OK\r\n\r\nOak",
        b"HTTP/1.1 103 Early Hints\r\nLink: </a.css>\r\n\r\n" + OK + b"Content-Length: 3\r\n\r\nOak",
        OK + b"Content-Length: 3\r\n\r\nOak and more",
        OK + b"Content-Length: three\r\n\r\nOak",
        b"HTTP/1.1 200\nContent-Length: 3\n\nOak",
    ],
    ids=["chunks", "no length", "early hints", "more than promised", "unreadable length", "bare line ends"],
)
def test_unusual_replies_are_read(site, fetcher, wire):
    reply = fetcher.get(site.handle("/", lambda request: [wire]))
    assert (reply.status, reply.body) == (200, b"Oak")


def test_a_body_of_exactly_the_limit_is_whole_and_one_byte_more_is_refused(site, fetcher):
    url = site.serve("/", b"x" * 10)
    assert not fetcher.get(url, max_bytes=10, truncate=True).truncated
    error = failure(fetcher, url, max_bytes=9)
    assert (str(error), error.transient) == ("The file is larger than the limit of 9 bytes.", False)


def test_a_declared_size_over_the_limit_is_refused_without_waiting_for_the_body(site, fetcher):
    url = site.handle("/", dripping(site, OK + b"Content-Length: 9000000\r\n\r\n", b"x"))
    assert "limit of 2 MB" in str(failure(fetcher, url, max_bytes=2_000_000))


def test_an_endless_body_is_refused_or_cut(site, fetcher):
    url = site.handle("/", endless(OK + b"\r\n", b"x" * 9999))
    assert "larger than the limit" in str(failure(fetcher, url))
    reply = fetcher.get(url, max_bytes=500, truncate=True)
    assert (reply.body, reply.truncated) == (b"x" * 500, True)


@pytest.mark.parametrize("layers", [1, 2])
def test_a_compression_bomb_is_refused_before_it_fills_memory(site, fetcher, layers):
    bomb = gzip.compress(bytes(1_000_000)) * 50
    url = site.serve(
        "/", bomb if layers == 1 else gzip.compress(bomb), headers={"Content-Encoding": ",".join(["gzip"] * layers)}
    )
    tracemalloc.start()
    try:
        assert "larger than the limit" in str(failure(fetcher, url))
        assert tracemalloc.get_traced_memory()[1] < 5_000_000
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("start", "piece"),
    [
        (OK, b"X: " + b"y" * 60_000 + b"\r\n"),
        (CHUNKED + b"0\r\n", b"X: y\r\n" * 999),
        (b"", b"HTTP/1.1 100 Go\r\n\r\n" * 999),
    ],
    ids=["headers", "trailers", "interim replies"],
)
def test_a_flood_outside_the_body_is_stopped(site, fetcher, start, piece):
    """Newer versions of Python stop trailers before we do, which reads as a reply that was cut short."""
    reason = str(failure(fetcher, site.handle("/", endless(start, piece))))
    assert reason.endswith(("as a web server should.", "before its reply was complete."))


@pytest.mark.parametrize(
    ("start", "piece"),
    [(b"", b""), (OK + b"X: ", b"y"), (OK + b"\r\n", b"x"), (CHUNKED, b"1\r\nx\r\n")],
    ids=["silence", "headers", "body", "chunks"],
)
def test_a_dripped_reply_runs_out_of_time(site, hasty, start, piece):
    error = failure(hasty, site.handle("/", dripping(site, start, piece)), truncate=True)
    assert (str(error), error.transient) == ("127.0.0.1 took more than 0.3 seconds to reply.", True)
    assert not error.unreachable


def test_a_slow_camera_stream_gives_what_came_in_the_time(site, hasty):
    head = OK + b"Content-Type: multipart/x-mixed-replace; boundary=b\r\n\r\n--b"
    reply = hasty.get(site.handle("/", dripping(site, head, b"frame")), truncate=True)
    assert reply.body.startswith(b"--b")
    assert reply.truncated


@pytest.mark.parametrize(
    "wire",
    [b"", OK + b"Content-Length: 9\r\n\r\nhalf", CHUNKED + b"4\r\nhalf\r\n", OK + b"Content-Type: text/ht", OK],
    ids=["nothing", "short of its length", "no last chunk", "within a header", "between headers"],
)
def test_a_reply_that_stops_short_is_worth_retrying(site, fetcher, wire):
    error = failure(fetcher, site.handle("/", lambda request: [wire]), truncate=True)
    assert "before its reply was complete" in str(error)
    assert (error.transient, error.unreachable, len(site.requests)) == (True, False, 1)


@pytest.mark.parametrize(
    ("wire", "cause"),
    [
        (b"220 mail ready\r\n", "as a web server should"),
        (OK + b"Content-Length: 1\r\nContent-Length: 2\r\n\r\nxy", "as a web server should"),
        (OK + b"Content-Encoding: gzip\r\n\r\nnot gzip", "compressed reply that is damaged"),
    ],
)
def test_nonsense_is_not_worth_retrying(site, fetcher, wire, cause):
    error = failure(fetcher, site.handle("/", lambda request: [wire]))
    assert cause in str(error)
    assert not error.transient


def test_an_unwanted_body_is_not_downloaded(site, fetcher):
    url = site.handle("/", dripping(site, OK + b"Content-Type: video/mp4\r\nContent-Length: 999999\r\n\r\n", b"x"))
    reply = fetcher.get(url, want=lambda content_type: content_type != "video/mp4")
    assert (reply.status, reply.body, reply.skipped) == (200, b"", True)


@pytest.mark.parametrize("rest", [b"\r\n" + b"x" * 200_000, b"Content-Length: 9\r\n\r\nx"], ids=["huge", "cut"])
def test_an_error_status_is_the_answer_whatever_its_body(site, fetcher, rest):
    reply = fetcher.get(site.handle("/", lambda request: [b"HTTP/1.1 404 No\r\n" + rest]), want=lambda _: False)
    assert (reply.status, reply.skipped, reply.body[:1]) == (404, False, b"x")


def test_threads_that_share_a_fetcher_each_get_their_own_reply(site, fetcher):
    site.handle("/", lambda request: request.path)
    paths = [f"/{number}" for number in range(100)]
    with ThreadPoolExecutor(8) as threads:
        assert list(threads.map(lambda path: fetcher.get(site.url(path)).body.decode(), paths)) == paths
