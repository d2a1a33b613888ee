"""Canonical URLs.

A URL has two forms. Its *address* is what we fetch and show: normalised as a browser would, less credentials, the
parameters that only track a visitor, any tracker's wrapper, and the fragment unless that is a route (#/ or #!). Its
*key* also folds spellings that servers treat alike, and is what makes it unique in a topic.
"""

import re
from functools import cache, lru_cache
from hashlib import blake2b
from pathlib import Path
from typing import TYPE_CHECKING

import ada_url

from canon.data_files import read_lines
from canon.wrappers import wrapped_in

if TYPE_CHECKING:
    from tldextract import TLDExtract

MAX_URL_CHARS = 2000
MAX_HOST_CHARS = 253
# A link may be longer than its address, by the parameters that are dropped.
MAX_LINK_CHARS = 8000
MAX_WRAPPERS = 5  # one inside another

_NOISE = read_lines(Path(__file__).parent / "data" / "noise_parameters.txt")
_NOISE_PARAMETER = re.compile("|".join(f"(?:{pattern})" for pattern in _NOISE), re.IGNORECASE)
_SESSION_IN_PATH = re.compile(
    r";(?:jsessionid|phpsessid|sessionid|sid)=[^/]*|/\((?:[SAF]\([\w-]{20,}\))+\)(?=/|$)", re.IGNORECASE
)
_PARTS = re.compile(r"(https?://)(?:[^/@]*@)?((\[[^\]]+\]|[^/:]+)(?::\d+)?)(/[^?#]*)(?:\?([^#]*))?(#[!/].*)?")
_COOKIE_ERROR = re.compile(r"(?i)(?<=[?&])error=cookies?_?(?:not_?supported|disabled|absent)(?:&code=[^&#]*)?")
_ESCAPE = re.compile(r"%([0-9A-Fa-f]{2})")
_MEANS_THE_SAME_ESCAPED = re.compile(r"[A-Za-z0-9\-._~!'()*,:@\[\]|^]")
_HAS_SCHEME = re.compile(r"[a-z][a-z0-9+.-]*:(?!\d+(?:[/?#]|$))", re.IGNORECASE)
_SECOND_ADDRESS = re.compile(r"\shttps?://|^https?://https?:?//", re.IGNORECASE)
# Brackets, quotation marks and the invisible characters that come along with a pasted address.
_WRAPPING = '<>"“”‘’«» \u00a0\u200b\u200e\u200f\u2060\ufeff'
_RESERVED_ENDINGS = (".example", ".internal", ".invalid", ".local", ".localhost", ".test")


class BadUrl(ValueError):
    """The text is not a web address. The message says why, to a curator."""


def address(link: str, base: str | None = None) -> str | None:
    """The address that a link leads to, or None if it is not an http or https address of a sane length."""
    if len(link) > MAX_LINK_CHARS:
        return None
    try:
        href = ada_url.join_url(base, link) if base else ada_url.normalize_url(link)
        for _ in range(MAX_WRAPPERS):
            if not (inner := wrapped_in(href)):
                break
            href = ada_url.normalize_url(inner)
    except ValueError:
        return None
    parts = _PARTS.match(href)
    if not parts or len(parts[3]) > MAX_HOST_CHARS:
        return None
    scheme, authority, host, path, query, route = parts.groups("")
    if host.endswith(".") or ((";" in path or "(" in path) and _SESSION_IN_PATH.search(path)):
        return _without_dot_or_session(scheme, authority, host, path, query + route)
    result = scheme + authority + path + _without_noise(query)
    if route:
        route, _, route_query = route.partition("?")
        result += _route(route + _without_noise(route_query))
    return result if len(result) <= MAX_URL_CHARS else None


def typed_address(text: str) -> str:
    """The address that a person meant, who may have left out "https://". Raises BadUrl."""
    text = text.strip().strip(_WRAPPING)
    shown = text if len(text) <= 80 else text[:80] + "…"
    if len(text) > MAX_URL_CHARS:
        raise BadUrl(f"“{shown}” is longer than {MAX_URL_CHARS} characters.")
    if _SECOND_ADDRESS.search(text):
        raise BadUrl(f"“{shown}” holds more than one address. Give each on a line of its own.")
    has_scheme = bool(_HAS_SCHEME.match(text))
    found = address(text if has_scheme else "https://" + text)
    if not found or not (has_scheme or _is_surely_a_host(host_of(found), text)):
        raise BadUrl(f"“{shown}” is not a web address such as https://example.org/page.")
    return without_error_code(found)


def without_error_code(url: str) -> str:
    """Less what a publisher adds to an address for a visitor who has no cookies."""
    return (address(_COOKIE_ERROR.sub("", url)) or url) if "error=" in url else url


def without_route(url: str) -> str:
    """The part of an address that a server is asked for. Scripts in the page read the rest."""
    return url.partition("#")[0]


def url_key(url: str) -> int:
    """A hash of an address's canonical form. It fits a signed 64-bit column, which no collation can fold."""
    if "%" in url:
        url = _ESCAPE.sub(_plainest_spelling, url)
    url, route_mark, route = url.partition("#")
    page, mark, query = url.partition("?")
    query = query.replace("%20", "+")
    if "&" in query:
        # Sorted by name only, since the order of a repeated parameter can matter.
        query = "&".join(sorted(query.split("&"), key=lambda pair: pair.partition("=")[0]))
    return text_key(page + mark + query + route_mark + route)


def text_key(text: str) -> int:
    """A hash of any text, for a unique column that must tell apart what MySQL's collations fold together."""
    return int.from_bytes(blake2b(text.encode(errors="replace"), digest_size=8).digest(), signed=True)


def origin_of(url: str) -> str:
    """The scheme, host and port of an address: what one robots.txt governs."""
    return url[: url.index("/", len("https://"))]


def host_of(url: str) -> str:
    """The host name of an address, without its port."""
    authority = url.split("/", 3)[2]
    return authority if authority.endswith("]") else authority.rsplit(":", 1)[0]


def site_of(url: str) -> str:
    """The host name as people say it, without "www."."""
    return host_of(url).removeprefix("www.")


@lru_cache(maxsize=10_000)
def domain_of(host: str) -> str:
    """The name that was registered: "example.co.uk" for "news.example.co.uk". An IP address is its own domain."""
    return _suffixes()(host).top_domain_under_public_suffix or host


def is_public_suffix(name: str) -> bool:
    """Whether anyone can register a name under it, as with "co.uk"."""
    return _suffixes()(name).suffix == name


@cache
def _suffixes() -> "TLDExtract":
    from tldextract import TLDExtract

    return TLDExtract(suffix_list_urls=(), cache_dir=None, include_psl_private_domains=True)


def _without_dot_or_session(scheme: str, authority: str, host: str, path: str, query: str) -> str | None:
    """What is left is normalised again, since "/a/..;jsessionid=1/" leaves a step upward."""
    if not host.strip("."):
        return None
    while _SESSION_IN_PATH.search(path):
        path = _SESSION_IN_PATH.sub("", path)
    return address(f"{scheme}{authority.replace(host, host.rstrip('.'), 1)}{path}?{query}")


def _is_surely_a_host(host: str, typed: str) -> bool:
    """Without "https://", only its ending tells a site from "report.pdf", "3.14" or an e-mail address."""
    if "@" in typed.removeprefix("//").partition("/")[0] or (typed.startswith(("/", ".")) and typed[:2] != "//"):
        return False
    if host.startswith("[") or host.replace(".", "").isdigit():
        return host in typed.lower()
    return host.endswith(_RESERVED_ENDINGS) or ("." in host and bool(_suffixes()(host).suffix))


def _without_noise(query: str) -> str:
    kept = [pair for pair in query.split("&") if pair and not _NOISE_PARAMETER.fullmatch(_named(pair))] if query else ()
    return "?" + "&".join(kept) if kept else ""


def _route(fragment: str) -> str:
    """An empty route is the page itself."""
    return "" if fragment in ("#/", "#!", "#!/") else fragment


def _named(pair: str) -> str:
    return pair if "=" in pair else pair + "="


def _plainest_spelling(escape: re.Match[str]) -> str:
    character = chr(int(escape[1], 16))
    return character if _MEANS_THE_SAME_ESCAPED.fullmatch(character) else escape[0].upper()
