"""The guard as a pure function. No test here opens a socket."""

import pytest

from crawler.fetching.guard import AddressGuard

PRIVATE_IPV4 = [
    *("0.0.0.0", "10.1.2.3", "100.64.0.1", "127.0.0.1", "169.254.1.1", "172.16.0.1", "192.0.0.100", "192.0.2.1"),
    *("192.88.99.1", "192.168.1.1", "198.18.0.1", "224.0.0.1", "240.0.0.1", "255.255.255.255"),
]


@pytest.mark.parametrize("wrapping", ["", "::ffff:", "64:ff9b::", "::"])
def test_no_private_ipv4_address_is_permitted_however_it_is_wrapped(wrapping):
    assert [ip for ip in PRIVATE_IPV4 if AddressGuard().permits(wrapping + ip)] == []


@pytest.mark.parametrize(
    "ip",
    ["::1", "fe80::1%eth0", "fd00::1", "fec0::1", "ff0e::1", "2001:db8::1", "2002:7f00:1::", "2001::1", "64:ff9b:1::1"],
)
def test_private_and_tunnelled_ipv6_addresses_are_refused(ip):
    assert not AddressGuard().permits(ip)


@pytest.mark.parametrize("ip", ["93.184.215.14", "172.32.0.1", "100.128.0.1", "2600::1", "64:ff9b::93.184.215.14"])
def test_public_addresses_are_permitted(ip):
    assert AddressGuard().permits(ip)


def test_an_allowed_network_opens_only_itself():
    guard = AddressGuard(["10.1.0.7/16", " fd00::/8", "127.0.0.2"])
    assert all(map(guard.permits, ["10.1.2.3", "::ffff:10.1.2.3", "fd00::1", "127.0.0.2"]))
    assert not any(map(guard.permits, ["10.2.0.1", "127.0.0.1", "::1"]))


def test_a_mistyped_network_is_named():
    with pytest.raises(ValueError, match="intranet"):
        AddressGuard(["intranet"])
