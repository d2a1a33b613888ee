"""A page taken apart once, for all the detectors."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Any
from urllib.parse import unquote

from resiliparse.parse.html import HTMLTree

from canon.urls import address
from crawler.judging.assessment import Camera, CameraKind
from crawler.reading.document import Document

MAX_MARKUP_CHARS = 1_000_000
MAX_SCRIPT_CHARS = 200_000
MAX_WORDING_CHARS = 20_000
MAX_LABEL_CHARS = 200
MAX_ADDRESS_CHARS = 2_000
MAX_REFERENCES = 1_500

_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_ELEMENTS = ",".join((*_HEADINGS, "a,img,iframe,frame,embed,object,param,video,source,[data-src],[data-url]"))
_ADDRESS_ATTRIBUTES = ("data-src", "data-lazy-src", "data-original", "data-url", "src", "href", "data", "value")
_QUOTED_ADDRESS = re.compile(r"""["'`]([^"'`\s<>]{0,300}(?:://|\.jpe?g|\.m3u8|\.mjpe?g|\.cgi)[^"'`\s<>]{0,300})""")
_STREAM_SCHEME = re.compile(r"(rtsps?|rtmps?|mms|pnm)://", re.IGNORECASE)
_NOT_A_WHOLE_ADDRESS = re.compile(r"^(\.\w|_)|([=/]|\.js|_api)$")
_LOGIN = re.compile(r"//[^/@]{1,200}@|[?&](pwd|pass|passwd|password|loginpas)=", re.IGNORECASE)
_CACHE_BUSTER = re.compile(r"\?(?:(?:_|t|ts|r|v|time|timestamp|rand|random|nocache|cb|dummy)=)?[\d.]*$")


@dataclass(frozen=True, slots=True)
class Reference:
    """An address in the markup, with what the page says about it."""

    tag: str  # "script" for one that is quoted in a script
    written: str
    label: str = ""  # alternative text, title or link text
    names: str = ""  # ids and classes, its own and its parent's
    heading: str = ""  # the last heading before it
    link: str = ""  # where a click on it leads
    width: int = 0
    height: int = 0

    @property
    def description(self) -> str:
        return f"{unquote(self.written)} {self.label} {self.names}"


@dataclass(frozen=True, slots=True)
class Page:
    url: str  # what its addresses are relative to; empty for a local file
    title: str
    headings: tuple[str, ...]
    wording: str  # all that a visitor reads, menus included
    scripts: str
    has_listing: bool  # it prints code for people to read
    headers: Mapping[str, str]  # the reply's, and the meta tags that stand in for them, by names in lower case
    references: tuple[Reference, ...]
    applets: tuple[Mapping[str, str], ...]  # the attributes and parameters of each

    def cameras(self, reference: Reference, kind: CameraKind) -> tuple[Camera, ...]:
        """The camera at a reference, unless its address would have to be guessed or holds a login."""
        written = reference.written
        if not written:
            return ()
        if kind is CameraKind.IMAGE:
            written = _CACHE_BUSTER.sub("", written)
        is_fragment = reference.tag == "script" and _NOT_A_WHOLE_ADDRESS.search(written)
        if is_fragment or "{" in written or _LOGIN.search(written):
            return ()
        as_written = _STREAM_SCHEME.match(written) or (not self.url and ":" not in written)
        url = written if as_written else address(written, self.url or None)
        return (Camera(url, kind, reference.label or reference.heading),) if url else ()


def take_apart(document: Document, headers: Mapping[str, str]) -> Page:
    root = HTMLTree.parse(document.html[:MAX_MARKUP_CHARS]).document
    scripts = _scripts(root)
    for unseen in root.query_selector_all("script,style"):
        unseen.decompose()
    base = root.query_selector("base[href]")
    body = root.query_selector("body")
    title = root.query_selector("title")
    tags = {tag["http-equiv"]: tag.getattr("content", "") for tag in root.query_selector_all("meta[http-equiv]")}
    quoted = (Reference("script", match[1]) for match in _QUOTED_ADDRESS.finditer(scripts.replace("\\/", "/")))
    return Page(
        url=(address(base["href"], document.url or None) if base else None) or document.url,
        title=_label(title.text if title else "") or document.title,
        headings=tuple(_label(heading.text) for heading in islice(root.query_selector_all("h1,h2,h3,h4"), 100)),
        wording=" ".join(body.text.split())[:MAX_WORDING_CHARS] if body else "",
        scripts=scripts,
        has_listing=root.query_selector("pre code,.highlight pre") is not None,
        headers={name.lower(): value for name, value in {**headers, **tags}.items()},
        references=(*islice(_references(root), MAX_REFERENCES), *islice(quoted, MAX_REFERENCES)),
        applets=tuple(map(_parameters, islice(root.query_selector_all("applet,object[type*=java]"), 20))),
    )


def _scripts(root: Any) -> str:
    inline = [
        script.text for script in root.query_selector_all("script") if "ld+json" not in script.getattr("type", "")
    ]
    handlers = [element["onload"] for element in root.query_selector_all("[onload]")]
    libraries = [f'"{script["src"]}"' for script in root.query_selector_all("script[src]")]
    # The shortest first, so that a pasted library cannot crowd out the page's own code.
    return "\n".join(sorted(inline + handlers + libraries, key=len))[:MAX_SCRIPT_CHARS]


def _references(root: Any) -> Iterator[Reference]:
    heading = ""
    for element in root.query_selector_all(_ELEMENTS):
        if element.tag in _HEADINGS:
            heading = _label(element.text)
            continue
        written = next(filter(None, (element.getattr(name, "").strip() for name in _ADDRESS_ATTRIBUTES)), "")
        if len(written) > MAX_ADDRESS_CHARS or written.startswith(("data:", "#", "javascript:", "about:")):
            written = ""
        parent = element.parent
        text = element.text if element.tag == "a" else element.getattr("alt", "")
        yield Reference(
            tag=element.tag,
            written=written,
            label=_label(text) or _label(element.getattr("title", "")),
            names=_label(f"{_names(element)} {_names(parent)}"),
            heading=heading,
            link=parent.getattr("href", "") if parent.tag == "a" else "",
            width=_pixels(element.getattr("width", "")),
            height=_pixels(element.getattr("height", "")),
        )


def _names(element: Any) -> str:
    if element.tag in ("body", "#document"):
        return ""
    return " ".join(element.getattr(name, "") for name in ("id", "name", "class"))


def _parameters(applet: Any) -> dict[str, str]:
    own = {name: applet.getattr(name, "") for name in ("code", "codebase")}
    given = applet.query_selector_all("param[name]")
    return own | {param["name"].lower(): param.getattr("value", "")[:MAX_ADDRESS_CHARS] for param in given}


def _label(text: str) -> str:
    return " ".join(text.split())[:MAX_LABEL_CHARS]


def _pixels(size: str) -> int:
    digits = size.strip().removesuffix("px")
    return int(digits) if digits.isdecimal() and len(digits) < 6 else 0
