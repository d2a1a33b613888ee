"""A page taken apart once, for all the detectors."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from urllib.parse import unquote

from resiliparse.parse.html import ElementNode

from canon.cameras import CameraKind
from canon.urls import address, site_of
from crawler.judging.assessment import DetectedCamera
from crawler.reading.document import Document
from crawler.reading.html.page import HtmlPage

MAX_MARKUP_CHARS = 1_000_000
MAX_SCRIPT_CHARS = 200_000
MAX_WORDING_CHARS = 20_000
MAX_LABEL_CHARS = 200
MAX_ADDRESS_CHARS = 2_000
MAX_REFERENCES = 1_500
MAX_HEADINGS = 100
MAX_APPLETS = 20
MAX_LINK_DEPTH = 3
MAX_BRIEF_CHARS = 1_500

_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_ELEMENTS = ",".join(
    (*_HEADINGS, "a,img,iframe,frame,embed,object,param,video,source,[data-src],[data-url],[style*=url]")
)
_BUTTONS = "button,input[type=button],input[type=submit]"
_ADDRESS_ATTRIBUTES = ("data-src", "data-lazy-src", "data-original", "data-url", "src", "href", "data", "value")
_QUOTED_ADDRESS = re.compile(r"""["'`]([^"'`\s<>]{0,300}(?:://|\.jpe?g|\.m3u8|\.mjpe?g|\.cgi)[^"'`\s<>]{0,300})""")
_STYLE_ADDRESS = re.compile(r"""url\(\s{0,9}["']?([^"')\s]{1,2000})""")
_STREAM_SCHEME = re.compile(r"(rtsps?|rtmps?|mms|pnm)://", re.IGNORECASE)
_NOT_A_WHOLE_ADDRESS = re.compile(r"^(\.\w|_)|([=/]|\.js|_api)$")
_PICTURE_FILE = re.compile(r"\.(jpe?g|png|gif|webp|mjpe?g|cgi)", re.IGNORECASE)
_NOWHERE = "https://local.invalid/"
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
class WebcamPage:
    url: str  # what its addresses are relative to; empty for a local file
    title: str
    name: str  # its title and main heading
    headings: tuple[str, ...]
    text: str  # the main text
    wording: str  # all that a visitor reads, menus included
    buttons: str
    scripts: str
    has_listing: bool  # it prints code for people to read
    headers: Mapping[str, str]  # the reply's, and the meta tags that stand in for them, by names in lower case
    references: tuple[Reference, ...]
    applets: tuple[Mapping[str, str], ...]  # the attributes and parameters of each

    @property
    def is_brief(self) -> bool:
        """Whether there is so little to read that what the page shows is the point of it."""
        return len(self.text) <= MAX_BRIEF_CHARS

    def cameras(self, reference: Reference, kind: CameraKind) -> tuple[DetectedCamera, ...]:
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
        return (DetectedCamera(url, kind, reference.label or reference.heading),) if url else ()

    def leads_within_site(self, link: str) -> bool:
        """Whether a link is to another page of this site, and not to a larger picture."""
        if not link or link.startswith("#") or _PICTURE_FILE.search(link):
            return False
        here = self.url or _NOWHERE
        target = address(link, here)
        return target is not None and target != here and site_of(target) == site_of(here)


def take_apart(document: Document) -> WebcamPage:
    markup = HtmlPage(document.html[:MAX_MARKUP_CHARS], document.url)
    scripts = _scripts(markup)
    title = next((_label(tag.text) for tag in markup.select("head title")), "") or document.title
    headings = tuple(_label(heading.text) for heading in markup.select("h1,h2,h3,h4")[:MAX_HEADINGS])
    wording = markup.text(main_only=False)[:MAX_WORDING_CHARS]
    tags = {_attribute(tag, "http-equiv"): _attribute(tag, "content") for tag in markup.select("meta[http-equiv]")}
    quoted = (Reference("script", match[1]) for match in _QUOTED_ADDRESS.finditer(scripts.replace("\\/", "/")))
    return WebcamPage(
        url=markup.base,
        title=title,
        name=" ".join((title, *(_label(heading.text) for heading in markup.select("h1")[:2]))),
        headings=headings,
        text=document.text or wording,
        wording=wording,
        buttons=" ".join(
            _label(each.text or _attribute(each, "value")) for each in markup.select(_BUTTONS)[:MAX_HEADINGS]
        ),
        scripts=scripts,
        has_listing=bool(markup.select("pre code,.highlight pre")),
        headers={name.lower(): value for name, value in {**document.headers, **tags}.items()},
        references=(*islice(_references(markup), MAX_REFERENCES), *islice(quoted, MAX_REFERENCES)),
        applets=tuple(_parameters(markup, tag) for tag in markup.select("applet,object[type*=java]")[:MAX_APPLETS]),
    )


def _scripts(markup: HtmlPage) -> str:
    inline = [script.text or "" for script in markup.select("script") if "ld+json" not in _attribute(script, "type")]
    handlers = [_attribute(element, "onload") for element in markup.select("[onload]")]
    libraries = [repr(_attribute(script, "src")) for script in markup.select("script[src]")]
    # The shortest first, so that a pasted library cannot crowd out the page's own code.
    return "\n".join(sorted(inline + handlers + libraries, key=len))[:MAX_SCRIPT_CHARS]


def _references(markup: HtmlPage) -> Iterator[Reference]:
    heading = ""
    for element in markup.select(_ELEMENTS):
        if element.tag in _HEADINGS:
            heading = _label(element.text)
            continue
        written = next(filter(None, (_attribute(element, name).strip() for name in _ADDRESS_ATTRIBUTES)), "")
        if not written and (background := _STYLE_ADDRESS.search(_attribute(element, "style"))):
            written = background[1]
        if len(written) > MAX_ADDRESS_CHARS or written.startswith(("data:", "#", "javascript:", "about:")):
            written = ""
        parents = _parents(element)
        text = element.text if element.tag == "a" else _attribute(element, "alt")
        yield Reference(
            tag=element.tag or "",
            written=written,
            label=_label(text) or _label(_attribute(element, "title")),
            names=_label(" ".join(map(_names, (element, *parents[:1])))),
            heading=heading,
            link=next((_attribute(parent, "href") for parent in parents if parent.tag == "a"), ""),
            width=_pixels(_attribute(element, "width")),
            height=_pixels(_attribute(element, "height")),
        )


def _parents(element: ElementNode) -> list[ElementNode]:
    parents: list[ElementNode] = []
    while len(parents) < MAX_LINK_DEPTH and isinstance(parent := element.parent, ElementNode):
        parents.append(element := parent)
    return parents


def _attribute(element: ElementNode, name: str) -> str:
    return element.getattr(name) or ""


def _names(element: ElementNode) -> str:
    if element.tag == "body":
        return ""
    return " ".join(_attribute(element, name) for name in ("id", "name", "class"))


def _parameters(markup: HtmlPage, applet: ElementNode) -> dict[str, str]:
    own = {name: _attribute(applet, name) for name in ("code", "codebase")}
    given = markup.select("param[name]", applet)
    return own | {_attribute(param, "name").lower(): _attribute(param, "value")[:MAX_ADDRESS_CHARS] for param in given}


def _label(text: str | None) -> str:
    return " ".join((text or "").split())[:MAX_LABEL_CHARS]


def _pixels(size: str) -> int:
    digits = size.strip().removesuffix("px")
    return int(digits) if digits.isdecimal() and len(digits) < 6 else 0
