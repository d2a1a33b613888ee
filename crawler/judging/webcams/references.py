"""The addresses in a page's markup, each with what the page says about it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import unquote

from resiliparse.parse.html import ElementNode

from crawler.judging.webcams.patterns import found
from crawler.reading.html.page import HtmlPage

MAX_LABEL_CHARS = 200
MAX_CAPTION_CHARS = 120
MAX_ADDRESS_CHARS = 2_000
MAX_LINK_DEPTH = 3
MAX_BOX_NODES = 12
YOUTUBE_PLAYER = "https://www.youtube.com/embed/{}"
MARGINS = "aside,nav,footer,[role=complementary],[role=contentinfo],#sidebar,.sidebar,#footer,.footer,.widget-area"

_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
# Lazy loaders, consent managers and widgets keep the real address in an attribute of their own.
_DEFERRED = (
    *("data-src", "data-lazy-src", "data-original", "data-url", "data-cookieblock-src", "data-cmp-src"),
    *("data-consent-src", "data-stream", "data-stream-url", "data-hls", "data-image", "data-img", "data-webcam"),
    *("data-cam", "data-bg", "data-base", "data-base-src", "data-embed"),
)
_VIDEO_IDS = ("videoid", "data-video-id", "data-videoid", "data-youtube-id", "data-yt")
_ELEMENTS = ",".join(
    (
        *_HEADINGS,
        "a,img,iframe,frame,embed,object,param,video,source,input[type=image],option[value*='.'],[style*=url]",
        *(f"[{name}]" for name in (*_DEFERRED, *_VIDEO_IDS)),
    )
)
_STYLE_ADDRESS = re.compile(r"""url\(\s{0,9}["']?([^"')\s]{1,2000})""")
_VIDEO_ID = re.compile(r"[\w-]{11}")


@dataclass(frozen=True, slots=True)
class Reference:
    """An address in the markup, with what the page says about it."""

    tag: str  # "script" for one that is quoted in a script
    written: str
    label: str = ""  # alternative text, title or link text
    names: str = ""  # ids and classes, its own and its parent's; in a script, the name that it is given
    heading: str = ""  # the last heading before it
    link: str = ""  # where a click on it leads
    width: int = 0
    height: int = 0
    caption: str = ""  # the few words that share its box
    in_margin: bool = False

    @property
    def description(self) -> str:
        return f"{unquote(self.written)} {self.label} {self.names}"


def references_in(markup: HtmlPage) -> Iterator[Reference]:
    heading = ""
    for element in markup.select(_ELEMENTS):
        if element.tag in _HEADINGS:
            heading = label_of(element.text)
            continue
        parents, is_link = _parents(element), element.tag == "a"
        label = label_of(element.text if element.tag in ("a", "option") else attribute(element, "alt"))
        yield Reference(
            tag="img" if element.tag == "input" else element.tag or "",
            written=_address(element),
            label=label or label_of(attribute(element, "title")),
            names=label_of(" ".join(map(_names, (element, *parents[:1])))),
            heading=heading,
            link=next((attribute(parent, "href") for parent in parents if parent.tag == "a"), ""),
            width=_pixels(attribute(element, "width")),
            height=_pixels(attribute(element, "height")),
            caption="" if is_link else _caption(parents),
            in_margin=not is_link and _is_in_margin(element),
        )
    for sheet in markup.select("style"):
        backgrounds = _STYLE_ADDRESS.findall(sheet.text or "")
        yield from (
            Reference("style", written) for written in backgrounds if found("webcam", written.rpartition("/")[0])
        )


def attribute(element: ElementNode, name: str) -> str:
    return element.getattr(name) or ""


def label_of(text: str | None) -> str:
    return " ".join((text or "").split())[:MAX_LABEL_CHARS]


def _address(element: ElementNode) -> str:
    present = {name: attribute(element, name).strip() for name in element.attrs}
    deferred = (present[name] for name in _DEFERRED if "." in present.get(name, "") or "/" in present.get(name, ""))
    plain = (present[name] for name in ("src", "href", "data", "value") if present.get(name))
    videos = (YOUTUBE_PLAYER.format(present[n]) for n in _VIDEO_IDS if _VIDEO_ID.fullmatch(present.get(n, "")))
    written = next(deferred, "") or next(plain, "") or next(videos, "") or present.get("srcset", "").partition(" ")[0]
    if not written and (background := _STYLE_ADDRESS.search(present.get("style", ""))):
        written = background[1]
    is_unusable = len(written) > MAX_ADDRESS_CHARS or written.startswith(
        ("data:", "blob:", "#", "javascript:", "about:")
    )
    return "" if is_unusable else written


def _parents(element: ElementNode) -> list[ElementNode]:
    parents: list[ElementNode] = []
    while len(parents) < MAX_LINK_DEPTH and isinstance(parent := element.parent, ElementNode):
        parents.append(element := parent)
    return parents


def _caption(parents: list[ElementNode]) -> str:
    for box in parents:
        if box.tag == "body" or len(box.child_nodes) > MAX_BOX_NODES:
            break
        if words := label_of(box.text):
            return words if len(words) <= MAX_CAPTION_CHARS else ""
    return ""


def _is_in_margin(element: ElementNode) -> bool:
    """A wrapper of the whole page may be called "sidebar"."""
    margin = element.closest(MARGINS)
    return margin is not None and margin.tag != "body" and margin.query_selector("h1,main") is None


def _names(element: ElementNode) -> str:
    if element.tag == "body":
        return ""
    return " ".join(attribute(element, name) for name in ("id", "name", "class"))


def _pixels(size: str) -> int:
    digits = size.strip().removesuffix("px")
    return int(digits) if digits.isdecimal() and len(digits) < 6 else 0
