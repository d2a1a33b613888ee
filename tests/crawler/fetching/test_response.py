import pytest
import time_machine
from urllib3 import HTTPHeaderDict

from crawler.fetching.response import MAX_RETRY_AFTER_SECONDS, Response

URL = "https://example.org/files/white%20ash.pdf?from=/a"


def reply(name, *values, status=200) -> Response:
    return Response(URL, status, HTTPHeaderDict([(name, value) for value in values]))


def test_headers_given_as_a_dictionary_ignore_case():
    assert Response(URL, 200, {"content-TYPE": "text/html; charset=utf-8"}).content_type == "text/html; charset=utf-8"


def test_missing_headers_read_as_empty():
    bare = Response(URL, 302, {})
    assert (bare.content_type, bare.location, bare.retry_after, bare.noindex) == ("", None, None, False)


@pytest.mark.parametrize(
    ("disposition", "name"),
    [
        ("", "white ash.pdf"),
        ('attachment; filename="a; b.docx"', "a; b.docx"),
        ("attachment; filename*=UTF-8''ch%C3%AAne.pdf", "chêne.pdf"),
        ("inline; filename=chÃªne.pdf", "chêne.pdf"),
        ('attachment; filename="../../up.pdf"', "up.pdf"),
        ("attachment; filename*=no-such-charset''a.pdf", "a.pdf"),
    ],
)
def test_the_filename_is_the_servers_or_else_the_addresss(disposition, name):
    assert reply("Content-Disposition", disposition).filename == name


def test_a_filename_that_contradicts_itself_is_no_error():
    """Python's parser gives up on it in some versions, and takes the second in others."""
    assert reply("Content-Disposition", "attachment; filename*=a; filename*0=b").filename in ("white ash.pdf", "b")


@pytest.mark.parametrize(
    ("status", "target", "location"),
    [
        (302, "next#top", "https://example.org/files/next"),
        (308, "//other.example", "https://other.example/"),
        (301, "/caf\xe9", "https://example.org/caf%E9"),
        (301, "file:///notes", None),
        (301, "http://[", None),
        (200, "/next", None),
        (304, "/next", None),
    ],
)
def test_only_a_redirect_to_a_web_address_has_a_location(status, target, location):
    assert reply("Location", target, status=status).location == location


@time_machine.travel(1_893_456_000, tick=False)  # the start of 2030
@pytest.mark.parametrize(
    ("value", "seconds"),
    [
        (" 30 ", 30),
        ("1.5", 1.5),
        ("9" * 400, MAX_RETRY_AFTER_SECONDS),
        ("Tue, 01 Jan 2030 00:02:00 GMT", 120),
        ("Tue Jan  1 00:02:00 2030", 120),
        ("Mon, 01 Jan 2001 00:00:00 GMT", 0),
        *((nonsense, None) for nonsense in ("soon", "-5", "nan", "²", "1 Jan 99999999999 00:00:00 GMT")),
    ],
)
def test_retry_after_is_read_in_both_forms(value, seconds):
    assert reply("Retry-After", value).retry_after == seconds


def test_a_date_to_retry_is_counted_by_the_servers_clock():
    headers = {"Date": "Mon, 01 Jan 2001 00:00:00 GMT", "Retry-After": "Mon, 01 Jan 2001 00:01:00 GMT"}
    assert Response(URL, 503, headers).retry_after == 60


@pytest.mark.parametrize(
    ("lines", "noindex", "nofollow"),
    [
        (["NoIndex"], True, False),
        (["none"], True, True),
        (["noarchive,nofollow"], False, True),
        (["otherbot: noindex, nofollow"], False, False),
        (["otherbot: noindex", "nofollow"], False, True),
        (["otherbot: nofollow, KnowledgebaseBot: noindex"], True, False),
        (["max-image-preview: none, nofollow"], False, True),
        (["knowledgebasebot: max-image-preview: none"], False, False),
        (["unavailable_after: Fri, 25 Jun 2100 15:00:00 GMT, noindex"], True, False),
    ],
)
def test_robots_directives_count_when_they_are_for_all_or_for_us(lines, noindex, nofollow):
    tagged = reply("X-Robots-Tag", *lines)
    assert (tagged.noindex, tagged.nofollow) == (noindex, nofollow)
