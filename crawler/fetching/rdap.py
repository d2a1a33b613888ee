"""Reading RDAP replies (RFC 9083). Servers vary, so no part of a reply is trusted to have the right shape."""

from crawler.fetching.owner import Owner
from crawler.fetching.wary_json import Json

MEDIA_TYPE = "application/rdap+json"

_PARAMETERS, _VALUE = 1, 3  # positions in a vCard's property
_CITY, _REGION, _COUNTRY = 3, 4, 6  # positions in its address


def servers_in(bootstrap: Json) -> dict[str, str]:
    """The base address for each top-level domain, from IANA's file (RFC 9224). https is preferred."""
    servers: dict[str, str] = {}
    for service in bootstrap["services"].elements:
        if urls := [each.url for each in service[1].elements if each.url]:
            url = max(urls, key=lambda url: url.startswith("https:"))
            servers |= {ending.text: url.rstrip("/") for ending in service[0].elements}
    return servers


def owner_in(reply: Json) -> Owner | None:
    """The registrant, unless that is the registrar, whose full address is in every reply."""
    for entity in reply["entities"].elements:
        roles = [role.text for role in entity["roles"].elements]
        if "registrant" in roles and "registrar" not in roles and "proxy" not in roles:
            return _owner(entity)
    return None


def related_url(reply: Json) -> str:
    """The registrar's own record, which holds the contacts where the registry keeps none, as for .com."""
    related = (link for link in reply["links"].elements if link["rel"].text == "related")
    return next((link["href"].url for link in related if link["type"].text == MEDIA_TYPE), "")


def _owner(entity: Json) -> Owner:
    card = Json({item[0].text: item.value for item in entity["vcardArray"][1].elements})
    name = f"{_words(card['fn'][_VALUE])} {_words(card['org'][_VALUE])}".strip()
    city, region, country = (_words(card["adr"][_VALUE][part]) for part in (_CITY, _REGION, _COUNTRY))
    return Owner(name, city, region, card["adr"][_PARAMETERS]["cc"].text or country)


def _words(value: Json) -> str:
    """A vCard gives a text, or a list of them."""
    return value.text or " ".join(part.text for part in value.elements)
