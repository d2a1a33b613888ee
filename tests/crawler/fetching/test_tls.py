"""Servers that Chromium opens although their TLS is old or incomplete, and those that it refuses."""

import pytest

from canon.url_causes import UrlCause
from crawler.fetching.client import Fetcher, FetchError
from crawler.fetching.intermediates import MAX_DOWNLOADS
from tests.certificates import issue, secure_site
from tests.web import Site


def leaf(by, issuer_url="", name="127.0.0.1"):
    return issue(name, by, issuer_url, is_authority=False)


def refusal(fetcher, server):
    with server, pytest.raises(FetchError) as caught:
        fetcher.get(server.url())
    assert (caught.value.cause, server.requests) == (UrlCause.TLS, [])
    return caught.value


@pytest.mark.parametrize("ciphers", ["AES128-GCM-SHA256", "ECDHE-RSA-AES128-SHA", "AES256-SHA"])
def test_old_ciphers_are_spoken_and_the_certificate_is_still_verified(tmp_path, root, fetcher, ciphers):
    with secure_site(tmp_path, leaf(root), ciphers) as server:
        assert fetcher.get(server.serve("/", "Oak")).body == b"Oak"
    assert "self-signed" in str(refusal(fetcher, secure_site(tmp_path, leaf(None), ciphers)))


def test_missing_intermediates_are_fetched_once(tmp_path, root, site, fetcher):
    upper = issue("Upper", root)
    lower = issue("Lower", upper, site.serve("/upper", upper.der))
    for _ in range(2):
        with secure_site(tmp_path, leaf(lower, site.serve("/lower", lower.der))) as server:
            url = server.serve("/", "Oak", headers={"Connection": "close"})
            assert [fetcher.get(url).body for _ in range(2)] == [b"Oak"] * 2
    assert site.paths == ["/lower", "/upper"]


@pytest.mark.parametrize(("name", "days", "why"), [("127.0.0.9", 1, "mismatch"), ("127.0.0.1", -1, "expired")])
def test_a_completed_chain_is_checked_like_any_other(tmp_path, root, site, fetcher, name, days, why):
    middle = issue("Middle", root, days=days)
    assert why in str(refusal(fetcher, secure_site(tmp_path, leaf(middle, site.serve("/ca", middle.der), name))))


@pytest.mark.parametrize("claimed_issuer", [None, "Root", "STRANGER"])
def test_a_fetched_certificate_is_never_trusted_for_itself(tmp_path, root, site, fetcher, claimed_issuer):
    stranger = issue("Stranger", claimed_issuer and issue(claimed_issuer))
    refusal(fetcher, secure_site(tmp_path, leaf(stranger, site.serve("/ca", stranger.der))))
    assert site.paths == ["/ca"]


def test_an_intermediate_is_not_fetched_from_an_address_that_the_guard_forbids(tmp_path, root):
    middle = issue("Middle", root)
    with Site("127.0.0.2") as inside, Fetcher(allowed_networks=["127.0.0.1"]) as fetcher:
        refusal(fetcher, secure_site(tmp_path, leaf(middle, inside.serve("/ca", middle.der))))
    assert inside.requests == []


def test_a_long_trail_of_intermediates_is_given_up(tmp_path, root, site, fetcher):
    issuer, url = root, ""
    for number in range(MAX_DOWNLOADS + 1):
        issuer = issue(f"Middle {number}", issuer, url)
        url = site.serve(f"/{number}", issuer.der)
    refusal(fetcher, secure_site(tmp_path, leaf(issuer, url)))
    assert len(site.requests) == MAX_DOWNLOADS


@pytest.mark.parametrize(("status", "is_transient"), [(200, False), (503, True)])
def test_only_an_authority_in_trouble_is_worth_asking_again(tmp_path, root, site, fetcher, status, is_transient):
    server = secure_site(tmp_path, leaf(issue("Middle", root), site.serve("/ca", "No certificate", status)))
    assert refusal(fetcher, server).transient is is_transient
