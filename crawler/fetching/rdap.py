"""Reading RDAP replies (RFC 9083). Servers vary, so no part of a reply is trusted to have the right shape."""

from typing import Any

from crawler.fetching.owner import Owner

MEDIA_TYPE = "application/rdap+json"

_CITY, _REGION, _COUNTRY = 3, 4, 6  # positions in a vCard's address


def servers_in(bootstrap: Any) -> dict[str, str]:
    """The base address for each top-level domain, from IANA's file (RFC 9224). https is preferred."""
    servers = {}
    for service in _list(_get(bootstrap, "services")):
        endings, urls = [*map(_list, _list(service)), [], []][:2]
        if urls:
            url = max(map(str, urls), key=lambda url: url.startswith("https:"))
            servers.update(dict.fromkeys(map(str, endings), url.rstrip("/")))
    return servers


def owner_in(reply: Any) -> Owner | None:
    """The registrant, unless that is the registrar, whose full address is in every reply."""
    for entity in _list(_get(reply, "entities")):
        roles = _list(_get(entity, "roles"))
        if "registrant" in roles and "registrar" not in roles and "proxy" not in roles:
            return _owner(entity)
    return None


def related_url(reply: Any) -> str:
    """The registrar's own record, which holds the contacts where the registry keeps none, as for .com."""
    links = _list(_get(reply, "links"))
    related = (link for link in links if _get(link, "rel") == "related" and _get(link, "type") == MEDIA_TYPE)
    return next((_text(_get(link, "href")) for link in related), "")


def _owner(entity: Any) -> Owner:
    card = _list(_get(entity, "vcardArray"))
    properties = {str(item[0]): item for item in map(_list, _list(card[1] if len(card) > 1 else None)) if len(item) > 3}
    _, parameters, _, parts, *_ = properties.get("adr", [None] * 4)
    address = [*map(_text, _list(parts)), *[""] * (_COUNTRY + 1)]
    name = " ".join(_text(properties[key][3]) for key in ("fn", "org") if key in properties)
    return Owner(name, address[_CITY], address[_REGION], _text(_get(parameters, "cc")) or address[_COUNTRY])


def _get(value: Any, key: str) -> Any:
    return value.get(key) if isinstance(value, dict) else None


def _list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def _text(value: Any) -> str:
    return value if isinstance(value, str) else " ".join(part for part in _list(value) if isinstance(part, str))
