"""A page taken apart once, for all the detectors."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

from resiliparse.parse.html import ElementNode

from canon.cameras import LOGIN, STREAM_SCHEME, CameraKind, without_cache_buster
from canon.urls import address, site_of
from crawler.judging.assessment import DetectedCamera
from crawler.judging.webcams.references import MAX_ADDRESS_CHARS, Reference, attribute, label_of, references_in
from crawler.judging.webcams.script_addresses import addresses_in
from crawler.reading.document import Document, LoadedFile
from crawler.reading.html.page import HtmlPage

MAX_MARKUP_CHARS = 1_000_000
MAX_SCRIPT_CHARS = 200_000
MAX_LOADED_CHARS = 500_000
MAX_HANDWRITTEN_CHARS = 30_000  # a longer file holds libraries, whose timers and calls say nothing of the page
MAX_WORDING_CHARS = 20_000
MAX_REFERENCES = 1_500
MAX_HEADINGS = 100
MAX_APPLETS = 20
MAX_BRIEF_CHARS = 1_500

_BUTTONS = "button,input[type=button],input[type=submit]"
_HANDLERS = ("onload", "onclick", "onchange")
_POST = (
    "body.single-post,article.post,article.type-post,.blog-post,.post-meta,.post-date,.byline,article time,#comments"
)
_NOT_A_WHOLE_ADDRESS = re.compile(r"^(\.\w|_)|([=/]|\.js|\.json|_api)$")
_PICTURE_FILE = re.compile(r"\.(jpe?g|png|gif|webp|mjpe?g|cgi)", re.IGNORECASE)
_NOWHERE = "https://local.invalid/"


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
    description: str = ""  # its own blurb
    is_post: bool = False  # it is marked up as a blog's post or a news item
    reloaded: frozenset[str] = frozenset()  # the images that it asked a browser for more than once

    @property
    def is_brief(self) -> bool:
        """Whether there is so little to read that what the page shows is the point of it."""
        return len(self.text) <= MAX_BRIEF_CHARS

    @property
    def only_in_margin(self) -> set[str]:
        """The addresses of the images and frames in its sidebars and footer that it does not also show elsewhere."""
        shown = [each for each in self.references if each.tag not in ("a", "script")]
        if not any(each.in_margin for each in shown):
            return set()
        places = [(camera.url, each.in_margin) for each in shown for camera in self.cameras(each, CameraKind.IMAGE)]
        return {url for url, in_margin in places if in_margin} - {url for url, in_margin in places if not in_margin}

    def cameras(self, reference: Reference, kind: CameraKind) -> tuple[DetectedCamera, ...]:
        """The camera at a reference, unless its address would have to be guessed or holds a login."""
        written = reference.written
        if not written:
            return ()
        if kind is CameraKind.IMAGE:
            written = without_cache_buster(written)
        written = written.rstrip("?&")
        is_fragment = reference.tag == "script" and _NOT_A_WHOLE_ADDRESS.search(written)
        if is_fragment or "{" in written or LOGIN.search(written):
            return ()
        as_written = STREAM_SCHEME.match(written) or (not self.url and ":" not in written)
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
    title = next((label_of(tag.text) for tag in markup.select("head title")), "") or document.title
    headings = tuple(label_of(heading.text) for heading in markup.select("h1,h2,h3,h4")[:MAX_HEADINGS])
    wording = markup.text(main_only=False)[:MAX_WORDING_CHARS]
    tags = {attribute(tag, "http-equiv"): attribute(tag, "content") for tag in markup.select("meta[http-equiv]")}
    files = sorted({each.text for each in document.loads if each.text}, key=len)
    quoted = addresses_in("\n".join([scripts, *files])[: len(scripts) + MAX_LOADED_CHARS])
    images = Counter(without_cache_buster(each.url) for each in document.loads if each.kind == "image")
    return WebcamPage(
        url=markup.base,
        title=title,
        name=" ".join((title, *(label_of(heading.text) for heading in markup.select("h1")[:2]))),
        headings=headings,
        text=document.text or wording,
        wording=wording,
        buttons=" ".join(
            label_of(each.text or attribute(each, "value")) for each in markup.select(_BUTTONS)[:MAX_HEADINGS]
        ),
        scripts="\n".join([scripts, *(file for file in files if len(file) <= MAX_HANDWRITTEN_CHARS)]),
        has_listing=bool(markup.select("pre code,.highlight pre")),
        headers={name.lower(): value for name, value in {**document.headers, **tags}.items()},
        references=(
            *islice(references_in(markup), MAX_REFERENCES),
            *islice(quoted, MAX_REFERENCES),
            *_requested(document.loads),
        ),
        applets=tuple(_parameters(markup, tag) for tag in markup.select("applet,object[type*=java]")[:MAX_APPLETS]),
        description=label_of(markup.meta("description", "og:description")),
        is_post=bool(markup.select(_POST) or markup.linked_types & {"BlogPosting", "NewsArticle"}),
        reloaded=frozenset(url for url, requests in images.items() if requests > 1),
    )


def _scripts(markup: HtmlPage) -> str:
    inline = [script.text or "" for script in markup.select("script") if "ld+json" not in attribute(script, "type")]
    handlers = [attribute(each, name) for name in _HANDLERS for each in markup.select(f"[{name}]")[:MAX_HEADINGS]]
    libraries = [repr(attribute(script, "src")) for script in markup.select("script[src]")]
    # The shortest first, so that a pasted library cannot crowd out the page's own code.
    return "\n".join(sorted(inline + handlers + libraries, key=len))[:MAX_SCRIPT_CHARS]


def _requested(loads: Sequence[LoadedFile]) -> Iterator[Reference]:
    """What a browser was asked for, which may never have been in the markup."""
    for url, kind in dict.fromkeys((each.url, each.kind) for each in loads if not each.text):
        yield Reference("script", url, names="image" if kind == "image" else "")


def _parameters(markup: HtmlPage, applet: ElementNode) -> dict[str, str]:
    own = {name: attribute(applet, name) for name in ("code", "codebase")}
    given = markup.select("param[name]", applet)
    return own | {attribute(param, "name").lower(): attribute(param, "value")[:MAX_ADDRESS_CHARS] for param in given}
