"""Which IP addresses may be crawled: public ones, and the private networks that the operator allows."""

from collections.abc import Sequence
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

_IPV6_UNICAST = ip_network("2000::/3")
_NAT64 = ip_network("64:ff9b::/96")
# Ranges that `is_global` admits in some versions of Python.
_NOT_PUBLIC = [
    ip_network(network)
    for network in (
        "168.63.129.16/32",  # Azure's service for its own machines
        "192.0.0.0/24",  # protocol assignments
        "192.88.99.0/24",  # 6to4 relays
        "2001::/23",  # protocol assignments, with Teredo tunnels
        "2002::/16",  # 6to4 tunnels
        "3fff::/20",  # documentation
    )
]


class AddressGuard:
    """Raises ValueError if an allowed network is not written as an address or a range such as 10.0.0.0/8."""

    def __init__(self, allowed_networks: Sequence[str] = ()) -> None:
        self._allowed = [ip_network(network.strip(), strict=False) for network in allowed_networks]

    def permits(self, address: str) -> bool:
        ip = _unwrapped(ip_address(address))
        return any(ip in network for network in self._allowed) or _is_public(ip)


def _unwrapped(ip: IPv4Address | IPv6Address) -> IPv4Address | IPv6Address:
    """An IPv6 address that stands for an IPv4 one is judged as the address that it reaches."""
    if isinstance(ip, IPv6Address) and (ip.ipv4_mapped is not None or ip in _NAT64):
        return IPv4Address(ip.packed[-4:])
    return ip


def _is_public(ip: IPv4Address | IPv6Address) -> bool:
    if ip.version == 6 and ip not in _IPV6_UNICAST:
        return False
    return ip.is_global and not ip.is_multicast and not any(ip in network for network in _NOT_PUBLIC)
