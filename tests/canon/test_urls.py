import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from canon.urls import (
    MAX_URL_CHARS,
    BadUrl,
    address,
    domain_of,
    host_of,
    origin_of,
    site_of,
    text_key,
    typed_address,
    url_key,
)

BASE = "https://example.org/a/b.html?x=1"
ASP_SESSION = "(S(abcdefghij0123456789klmn))"

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)
awkward = st.sampled_from(
    [*"/.?&=#;%@:\\ é[]'", "..", "//", "%2e", "%2F", "%41", "a", "B", "0", ";jsessionid=1", ASP_SESSION, "utm_x=1"]
)
tails = st.lists(awkward, max_size=10).map("".join)
hosts = st.sampled_from(["example.org", "EXAMPLE.org.", "bücher.example", "0x7f.1..", "[::1]", "u:p@a.test:8080", "."])
links = st.builds("{}://{}{}".format, st.sampled_from(["http", "HTTPS"]), hosts, tails) | tails | st.text(max_size=30)
words = st.text("abcxyz", min_size=1, max_size=4)


@pytest.mark.parametrize(
    ("link", "expected"),
    [
        ("HTTP://Example.ORG:80", "http://example.org/"),
        ("https://example.org:8443/A", "https://example.org:8443/A"),
        ("https://example.org./a", "https://example.org/a"),
        ("https://name:secret@example.org/", "https://example.org/"),
        ("https://bücher.example/é b", "https://xn--bcher-kva.example/%C3%A9%20b"),
        ("http://0x7f.1/", "http://127.0.0.1/"),
        ("../c#part", "https://example.org/c"),
        ("//other.example\\d", "https://other.example/d"),
        (" \n/c\t/d ", "https://example.org/c/d"),
        ("#top", BASE),
        ("?", "https://example.org/a/b.html"),
        ("/?utm_source=x&id=3&FBCLID=y&&replytocom=7", "https://example.org/?id=3"),
        ("/?PHPSESSID=abc&sid=0123456789abcdef0123456789abcdef", "https://example.org/"),
        ("/?session=2019&sid=12&s=oak", "https://example.org/?session=2019&sid=12&s=oak"),
        ("/p;jsessionid=A1.node2?id=3", "https://example.org/p?id=3"),
        ("/a/..;jsessionid=1/b", "https://example.org/b"),
        (f"/{ASP_SESSION}/p.aspx", "https://example.org/p.aspx"),
        (f"/{ASP_SESSION}", "https://example.org/"),
        (f"/{ASP_SESSION}.other.example/", f"https://example.org/{ASP_SESSION}.other.example/"),
        ("/?utm_source=" + "x" * MAX_URL_CHARS, "https://example.org/"),
    ],
)
def test_a_link_leads_where_a_browser_would_go_less_what_tracks_the_visitor(link, expected):
    assert address(link, BASE) == expected


@pytest.mark.parametrize(
    "link",
    [
        *("mailto:a@example.org", "javascript:go()", "ftp://example.org/", "file:///notes", "blob:https://a.example/1"),
        *("http://", "http://./", "http://[::1/", "http://a b/", "http://a:99999/", "/\ud800"),
        pytest.param("/" + "x" * MAX_URL_CHARS, id="long path"),
        pytest.param("http://" + "a." * 130 + "org/", id="long host"),
    ],
)
def test_a_link_to_no_web_page_has_no_address(link):
    assert address(link, BASE) is None


@pytest.mark.parametrize(
    "typed",
    [
        "example.org/a",
        " <https://example.org/a> ",
        "“https://example.org/a”",
        "\ufeffExample.org/a\u200b",
        "//example.org/a",
    ],
)
def test_an_address_is_understood_as_people_type_and_paste_it(typed):
    assert typed_address(typed) == "https://example.org/a"


@pytest.mark.parametrize("typed", ["example.org:8080/", "127.0.0.1:8000/", "birds.example/", "[::1]/", "a.co.uk/@b"])
def test_a_typed_address_may_have_a_port_or_an_ip_address(typed):
    assert typed_address(typed) == "https://" + typed


@pytest.mark.parametrize(
    "typed",
    ["", "url", "urban wood", "2021", "3.14", "report.pdf", "/notes.md", "a@example.org", "htp://a.org", "http//a.org"],
)
def test_other_typed_text_is_refused(typed):
    with pytest.raises(BadUrl, match="is not a web address"):
        typed_address(typed)


@pytest.mark.parametrize("typed", ["https://a.example/, https://b.example/", "https://https://a.example/"])
def test_two_addresses_run_together_are_refused(typed):
    with pytest.raises(BadUrl, match="more than one address"):
        typed_address(typed)


def test_an_overlong_address_is_refused_in_a_short_message():
    with pytest.raises(BadUrl, match=r"^.{,90} is longer than 2000 characters"):
        typed_address("example.org/" + "x" * MAX_URL_CHARS)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("/%7Eoak", "/~oak"),
        ("/%c3%a9", "/é"),
        ("/A_%28b%29", "/A_(b)"),
        ("/?b=2&a=1", "/?a=1&b=2"),
        ("?q=a+b", "?q=a b"),
    ],
)
def test_spellings_that_servers_treat_alike_share_a_key(one, other):
    assert url_key(address(one, BASE)) == url_key(address(other, BASE))


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("/Oak", "/oak"),
        ("/a%2Fb", "/a/b"),
        ("/a+b", "/a b"),
        ("?a=1&a=2", "?a=2&a=1"),
        ("?a=1%26b", "?a=1&b"),
        ("/a", "/a/"),
    ],
)
def test_addresses_that_may_be_different_pages_have_different_keys(one, other):
    assert url_key(address(one, BASE)) != url_key(address(other, BASE))


def test_keys_tell_apart_what_a_collation_would_fold():
    assert len({text_key(text) for text in ("resume", "Resume", "résumé", "resume ")}) == 4


@pytest.mark.parametrize(
    ("url", "origin", "host", "site"),
    [
        ("https://www.example.org:8443/a?b=/c", "https://www.example.org:8443", "www.example.org", "example.org"),
        ("http://a/", "http://a", "a", "a"),
        ("http://[::1]/", "http://[::1]", "[::1]", "[::1]"),
        ("http://[::1]:81/", "http://[::1]:81", "[::1]", "[::1]"),
    ],
)
def test_an_address_has_an_origin_a_host_and_a_site(url, origin, host, site):
    assert (origin_of(url), host_of(url), site_of(url)) == (origin, host, site)


@pytest.mark.parametrize(
    ("host", "domain"),
    [("news.example.co.uk", "example.co.uk"), ("a.b.github.io", "b.github.io"), ("127.0.1.2",) * 2, ("[::1]",) * 2],
)
def test_a_domain_is_the_name_that_someone_registered(host, domain):
    assert domain_of(host) == domain


@seeded
@given(links)
def test_an_address_is_its_own_address_and_fits_the_database(link):
    if url := address(link, BASE):
        assert address(url) == url
        assert url.isascii()
        assert not set(url) & set(" \n")
        assert url.partition("#")[2][:1] in ("", "/", "!")
        assert url.startswith(origin_of(url) + "/")
        assert -(2**63) <= url_key(url) < 2**63


@seeded
@given(tails)
def test_nothing_in_a_path_or_query_changes_the_host(tail):
    assert origin_of(address("https://example.org/" + tail)) == "https://example.org"


@seeded
@given(links)
def test_typed_text_gives_a_canonical_address_or_a_message(text):
    try:
        url = typed_address(text)
    except BadUrl:
        return
    assert address(url) == url


@seeded
@given(st.dictionaries(words, words, max_size=5), st.data())
def test_tracking_fragments_and_the_order_of_parameters_leave_the_key_alone(parameters, data):
    pairs = [f"{name}={value}" for name, value in parameters.items()]
    shuffled = data.draw(st.permutations([*pairs, "utm_medium=mail"]))
    assert url_key(address(f"?{'&'.join(shuffled)}#part", BASE)) == url_key(address(f"?{'&'.join(pairs)}", BASE))
