"""Which pages speak of cameras, and which of their scripts and data are worth a request."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple
from urllib.parse import urlsplit

from canon.urls import address, domain_of, host_of
from crawler.judging.webcams.patterns import found
from crawler.judging.webcams.references import MARGINS, attribute, label_of
from crawler.judging.webcams.script_addresses import addresses_in
from crawler.reading.html.page import HtmlPage

MAX_ELEMENTS = 100
MAX_CODE_CHARS = 500_000

_SAYINGS = f"title,:is(h1,h2,h3,h4,figcaption,p):not(:is({MARGINS},header) p,:has(a))"
_BOXES = f":is([id*=cam i],[class*=cam i],[id*=kamer i],[class*=kamer i]):not(a,li,:is({MARGINS}) *)"
_DATA_ATTRIBUTES = ("data-src", "data-url", "data-json", "data-source", "data-feed", "data-config")
_CODE_OR_DATA = re.compile(r"\.(m?js|(geo)?json)$", re.IGNORECASE)
_REQUEST = re.compile(r"fetch|getjson|get|ajax|json|api\w*|endpoint", re.IGNORECASE)
_NOT_DATA = re.compile(r"\.(jpe?g|png|gif|webp|svg|css|html?|m3u8|mjpe?g|mp4|cgi)$", re.IGNORECASE)


class PageFiles(NamedTuple):
    url: str  # the page's
    base: str
    named: list[str]  # by its markup and inline scripts, the likeliest first


def speaks_of_cameras(page: HtmlPage) -> bool:
    """A link in the menu does not count, since every page of the site has it."""
    said = [label_of(element.text) for element in page.select(_SAYINGS)[:MAX_ELEMENTS]]
    names = [f"{attribute(box, 'id')} {attribute(box, 'class')}" for box in page.select(_BOXES)[:MAX_ELEMENTS]]
    everything = " ".join([urlsplit(page.url).path, page.meta("description"), *said, *names])
    return any(found(name, everything) for name in ("webcam", "camera", "live_view"))


def files_of(page: HtmlPage) -> PageFiles:
    scripts = page.select("script")[:MAX_ELEMENTS]
    boxes = page.select(",".join(f"[{name}*=json]" for name in _DATA_ATTRIBUTES))[:MAX_ELEMENTS]
    data = [value for box in boxes for name in _DATA_ATTRIBUTES if "json" in (value := attribute(box, name))]
    inline = "\n".join(script.text or "" for script in scripts if "ld+json" not in attribute(script, "type"))
    named = [*_named_in(inline), *data, *(attribute(script, "src") for script in scripts)]
    return PageFiles(page.url, page.base, _wanted(named, page.base, page.url))


def files_in_script(code: str, script_url: str, page: PageFiles) -> list[str]:
    """A module is relative to the script that imports it, and data to the page."""
    named = list(_named_in(code))
    modules = [written for written in named if written.endswith((".js", ".mjs"))]
    data = [written for written in named if written not in modules]
    return _wanted(data, page.base, page.url) + _wanted(filter(_is_relative, modules), script_url, page.url)


def _is_relative(written: str) -> bool:
    return written.startswith(("./", "../", "/"))


def _named_in(code: str) -> Iterator[str]:
    """An address without a telling ending is asked for only if it names cameras, since it may do more than list."""
    for reference in addresses_in(code[:MAX_CODE_CHARS]):
        path = reference.written.partition("?")[0]
        is_request = _REQUEST.fullmatch(reference.names) and _names_cameras(path) and not _NOT_DATA.search(path)
        if "{" not in reference.written and (_CODE_OR_DATA.search(path) or is_request):
            yield reference.written


def _wanted(named: Iterable[str], base: str, page_url: str) -> list[str]:
    urls = dict.fromkeys(url for written in named if written and (url := address(written, base)))
    own = domain_of(host_of(page_url))
    wanted = [
        url
        for url in urls
        if (domain_of(host_of(url)) == own or _names_cameras(url) or _is_a_widget(url))
        and not found("webcam_host", url.replace(own, ""))
        if _names_cameras(url) or not found("library", urlsplit(url).path)
    ]
    return sorted(wanted, key=lambda url: not _names_cameras(url))


def _is_a_widget(url: str) -> bool:
    return bool(found("embedding", urlsplit(url).path)) and not found("not_a_player", url)


def _names_cameras(url: str) -> bool:
    path = re.sub(r"^(https?:)?//[^/]*", "", url)
    return bool(found("webcam", path) or found("camera", path))
