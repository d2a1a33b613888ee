import re

import pytest

from catalog.editorial.origins import allow_origin, typed_origin
from tests.catalog.collecting import collect
from tests.catalog.publishing import described, public_paths
from tests.factories import make_topic

REFUSED = ("'none'", "DENY")


def framing(client, path):
    reply = client.get(path)
    return re.search("frame-ancestors ([^;]+)", reply["Content-Security-Policy"])[1], reply.get("X-Frame-Options")


@pytest.mark.parametrize(
    ("typed", "origin"),
    [
        ("Library.Example.edu", "https://library.example.edu"),
        (" https://library.example.edu:443/guides?a=1 ", "https://library.example.edu"),
        ("http://localhost:8080", "http://localhost:8080"),
        ("https://bücher.example/", "https://xn--bcher-kva.example"),
    ],
)
def test_any_address_on_a_site_names_its_origin(typed, origin):
    assert typed_origin(typed) == origin


@pytest.mark.parametrize(
    "typed",
    [
        *("", "*", "https:", "https://*.example.org", "'self'", "javascript:alert(1)", "ftp://example.org"),
        *("https://a.example;script-src", "https://a.example/ b.example", "https://a.example\r\nX: 1", "https://[::1]"),
    ],
)
def test_what_is_not_one_site_is_refused(typed):
    with pytest.raises(ValueError, match=r"such as|more than one"):
        typed_origin(typed)


def test_only_embeds_may_be_framed_and_only_by_their_own_topics_origins(client, topic):
    collect(topic, resource := described(topic))
    embeds = [f"/topics/wood/embed/{path}/" for path in ("search", "collections/start-here", "collections/gone")]
    allow_origin(make_topic("other"), "https://other.example")
    assert {framing(client, path) for path in embeds} == {REFUSED}
    for typed in ("https://a.example", "https://b.example:8443", "https://a.example/again"):
        allow_origin(topic, typed)
    for ancestors, options in (framing(client, path) for path in embeds):
        assert (sorted(ancestors.split()), options) == (["https://a.example", "https://b.example:8443"], None)
    others = [*public_paths(topic, resource), "/topics/wood/collections/start-here/", "/admin/login/"]
    assert {framing(client, path) for path in others} == {REFUSED}


def test_an_embed_shows_a_curator_what_it_shows_a_visitor(admin_client, topic):
    collect(topic, described(topic), is_published=False)
    assert "This is a draft" in admin_client.get("/topics/wood/collections/start-here/").text
    assert admin_client.get("/topics/wood/embed/collections/start-here/").status_code == 404
    assert "/admin/" not in admin_client.get("/topics/wood/embed/search/").text
