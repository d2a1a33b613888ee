"""A parsed page, and what it declares about itself in meta tags and JSON-LD."""

import json
import re
from collections.abc import Container, Iterator
from contextlib import suppress
from functools import cached_property
from html import unescape
from typing import Any

from resiliparse.extract.html2text import extract_plain_text
from resiliparse.parse.html import ElementNode, HTMLTree

from canon.urls import address, host_of, origin_of
from crawler.reading.evidence import without_index
from crawler.reading.text import one_line, paragraphs, squeezed
from crawler.reading.wordlists import pattern, table

_MAX_FIELD_CHARS = 20_000
_MAX_SHOWN = 30
_MAX_TEASER_CHARS = 900
_TAG = re.compile(
    r"</?(?:[a-z]+:)?(?:p|div|br|h\d|sec|title)\b[^<>]*>|(</?(?:i|b|em|strong|span|su[bp]|a|italic)\b[^<>]*>)"
)


class HtmlPage:
    def __init__(self, html: str, url: str) -> None:
        self.html = html
        self.url = url
        self.tree = HTMLTree.parse(html)
        declared = self.attribute("base[href]", "href")
        self.base = (address(declared, url) if declared else None) or url

    def select(self, selector: str, within: ElementNode | None = None) -> list[ElementNode]:
        root = self.tree.document if within is None else within
        # Iterating over the result itself would run the query again for each element.
        return root.query_selector_all(selector).values() if root is not None else []

    def shown(self, selector: str) -> list[ElementNode]:
        """The first few matches that are not in a menu, a sidebar or a comment."""
        elements = self.select(selector)[:_MAX_SHOWN]
        return [element for element in elements if element.tag != "body" and not self._is_in_furniture(element)]

    def is_in_teaser(self, element: ElementNode) -> bool:
        """Whether an element is in a short item that is headed by a link to another page."""
        item = element.closest(", ".join(table("pages")["teaser"]))
        if item is None or self.select("h1", item) or len(raw_text(item)) > _MAX_TEASER_CHARS:
            return False
        links = self.select(":is(h2, h3, h4, h5) a[href], a[href]:has(h2, h3, h4, h5), [class*=title] a[href]", item)
        return bool(links) and without_index(self.url) not in (without_index(self.target(link)) for link in links)

    def is_site(self, text: str) -> bool:
        """Whether a text is the name of the site."""
        return is_among(text, self.site_keys)

    def selected(self, file: str, key: str, within: ElementNode | None = None) -> list[ElementNode]:
        """The matches of a list of selectors in a data file, in the page's order."""
        return self.select(", ".join(table(file)[key]), within)

    def target(self, link: ElementNode) -> str:
        """The address that a link leads to, if it is on this site."""
        url = address(link.getattr("href") or "", self.base) if self.url and link.hasattr("href") else None
        return url if url and origin_of(url) == origin_of(self.url) else ""

    def attribute(self, selector: str, name: str) -> str:
        return next((element.getattr(name) or "" for element in self.select(selector)), "")

    def text(self, *, main_only: bool) -> str:
        return paragraphs(
            extract_plain_text(
                self.tree,
                main_content=main_only,
                alt_texts=False,
                list_bullets=False,
                comments=False,
                skip_elements=table("pages")["never_text"],
            )
        )

    def metas(self, *names: str) -> list[str]:
        """Every value of the first of these meta tags that the page has."""
        return next((self._metas[name] for name in names if name in self._metas), [])

    def meta(self, *names: str) -> str:
        return next(iter(self.metas(*names)), "")

    def linked(self, key: str) -> list[str]:
        """A property of the work that the page describes in JSON-LD, with names in place of people and the like."""
        found = (list(self._names(work.get(key))) for work in self._works)
        return next(filter(None, found), [])

    @cached_property
    def whole_text(self) -> str:
        return self.text(main_only=False)

    @cached_property
    def lines(self) -> list[str]:
        return self.whole_text.split("\n")

    @cached_property
    def language(self) -> str:
        """As the page declares it."""
        return self.attribute("html", "lang") or self.meta(*table("metadata")["language"])

    @cached_property
    def host_names(self) -> set[str]:
        """What the address calls the site, squeezed: "example", "exampleorg" and "wwwexampleorg"."""
        host = host_of(self.url).removeprefix("www.") if self.url else ""
        labels = [label for label in host.split(".")[:-1] if label not in ("ac", "co", "com", "gov", "org")]
        return set(map(squeezed, [host, "www." + host, *labels[-1:]])) if host else set()

    @cached_property
    def linked_types(self) -> set[str]:
        return {name for thing in self._things for name in _types(thing)}

    @cached_property
    def site_names(self) -> list[str]:
        sites = [thing for thing in self._things if "WebSite" in _types(thing)]
        return [*self.metas("og:site_name"), *self._names(sites), *self.linked("publisher")]

    @cached_property
    def site_keys(self) -> set[str]:
        return self.host_names | set(map(squeezed, self.site_names))

    def _is_in_furniture(self, element: ElementNode) -> bool:
        # An article's own footer may hold its byline, and a wrapper of the whole page may be called "sidebar".
        around = element.closest(", ".join(table("pages")["furniture"]))
        if around is None or (around.tag == "footer" and around.matches("article > *, article > * > *")):
            return False
        return not self.select("h1", around)

    @cached_property
    def _metas(self) -> dict[str, list[str]]:
        metas: dict[str, list[str]] = {}
        for element in self.select("meta[content]"):
            if content := _plain(element.getattr("content") or ""):
                for name in {element.getattr(key) for key in ("name", "property", "itemprop", "http-equiv")}:
                    if name:
                        metas.setdefault(name.strip().lower().replace("dcterms.", "dc."), []).append(content)
        return metas

    @cached_property
    def _things(self) -> list[dict[str, Any]]:
        things = []
        for script in self.select('script[type="application/ld+json" i]'):
            with suppress(ValueError, RecursionError):
                for top in _objects(json.loads(raw_text(script).strip().rstrip(";"), strict=False)):
                    things += [top, *_objects(top.get("@graph")), *_objects(top.get("mainEntity"))]
        return things

    @cached_property
    def _works(self) -> list[dict[str, Any]]:
        """The article or other work first, and then the page that holds it."""
        return [
            thing
            for kind in ("work_types", "page_types")
            for thing in self._things
            if any(pattern("pages", kind).fullmatch(name) for name in _types(thing))
        ]

    @cached_property
    def _names_by_id(self) -> dict[str, object]:
        return {str(thing["@id"]): thing["name"] for thing in self._things if "@id" in thing and "name" in thing}

    def _names(self, value: object) -> Iterator[str]:
        for item in _listed(value):
            if isinstance(item, dict):
                parts = [part for key in ("givenName", "familyName") if isinstance(part := item.get(key), str)]
                item = item.get("name") or " ".join(parts) or self._names_by_id.get(str(item.get("@id")))
            yield from (text for name in _listed(item) if isinstance(name, str) and (text := _plain(name)))


def is_among(name: str, keys: Container[str]) -> bool:
    key = squeezed(name)
    return key in keys or key.removeprefix("the") in keys


def text_of(element: ElementNode) -> str:
    return one_line(raw_text(element)[:_MAX_FIELD_CHARS])


def raw_text(element: ElementNode) -> str:
    return element.text or ""


def _plain(value: str) -> str:
    """Publishing systems often escape metadata twice, and leave markup in it."""
    return one_line(_TAG.sub(lambda tag: "" if tag[1] else " ", unescape(value[:_MAX_FIELD_CHARS])))


def _listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _objects(value: object) -> list[dict[str, Any]]:
    return [item for item in _listed(value) if isinstance(item, dict)]


def _types(thing: dict[str, Any]) -> list[str]:
    return [name.rpartition("/")[2] for name in _listed(thing.get("@type")) if isinstance(name, str)]
