"""Tells whether a page is a chapter of a book or manual, from the way that it leads to the other chapters."""

import re
from collections.abc import Iterable, Iterator

from resiliparse.parse.html import ElementNode

from crawler.reading.document import Document, PageLink
from crawler.reading.evidence import BookEvidence, folder_of, without_index
from crawler.reading.html.page import HtmlPage, text_of
from crawler.reading.site_profile import title_ends
from crawler.reading.text import one_line
from crawler.reading.titles import real_title
from crawler.reading.wordlists import pattern, table

_MIN_CHAPTERS = 3
_MAX_CHAPTERS = 100  # that are kept of a table of contents
_MAX_ENTRIES = 400  # that are looked at
_NUMBER = re.compile(r"(?:\d{1,2}(?:\.\d{1,2})*[.:)]?|[IVX]{1,5}[.:)]|[A-Z](?:\.\d+)+\.?)\s+(?:[-–—] )?(?=[^a-z\d])")


def book_of(page: HtmlPage, skimmed: Document, home: str) -> BookEvidence | None:
    if not page.url or page.selected("books", "post"):
        return None
    if page.selected("books", "generator"):
        entries = page.selected("books", "contents")[:_MAX_ENTRIES]
        front = _marked_front(page) or _common_front(page, entries, home)
        return BookEvidence(front, _marked_title(page), _position(page, entries))
    if book := _by_declared_links(page):
        return book
    if page.selected("books", "in_one_folder") and page.select("link[rel~=next i], link[rel~=previous i]"):
        return BookEvidence(folder_of(page.url))
    return _by_worded_links(page) or _by_numbered_menu(page, skimmed, home) or _by_shared_menu(page, skimmed, home)


def chapters_of(document: Document) -> tuple[str, ...]:
    """The pages in its own folder that a page lists as "Chapter 1", "Chapter 2" and so on."""
    folder = folder_of(document.url)
    chapters = [link.url for link in document.links if link.url.startswith(folder) and is_chapter(link.anchor)]
    if len(chapters) < _MIN_CHAPTERS and without_number(document.title) == document.title:
        chapters = _numbered_from_an_opening(link for link in document.links if link.url.startswith(folder))
    # A chapter may list the others in its menu.
    return tuple(chapters[:_MAX_CHAPTERS]) if len(chapters) >= _MIN_CHAPTERS and not is_chapter(document.title) else ()


def _numbered_from_an_opening(links: Iterable[PageLink]) -> list[str]:
    """Numbered links may be a top ten, unless the first is "1. Introduction" or the like."""
    numbered = [link for link in links if _NUMBER.match(link.anchor)]
    opens = numbered and pattern("books", "opening").match(without_number(numbered[0].anchor))
    return [link.url for link in numbered] if opens else []


def is_division(title: str) -> bool:
    """Whether a title is that of a group of chapters, such as "Part II"."""
    return bool(pattern("books", "division", r"(?:{}) (?:\d\d?|[IVX]{1,4})\b").match(title))


def is_chapter(title: str) -> bool:
    return bool(_chapter_label().match(title))


def is_imprint_page(title: str) -> bool:
    return bool(pattern("books", "imprint_page", r"(?:{})(?: \(.*)?").fullmatch(title))


def without_number(title: str) -> str:
    """A chapter's title less its "Chapter 3:" or "3.1"."""
    number = _chapter_label().match(title) or _NUMBER.match(title)
    return (title[number.end() :] if number else "") or title


def _chapter_label() -> re.Pattern[str]:
    return pattern("books", "chapter", r"(?:{}) (?:\d{1,3}(?:\.\d+)*|(?-i:[IVXL]{1,6}|[A-H]))\b[\s.:)–—-]*")


def _marked_front(page: HtmlPage) -> str:
    for selector in table("books")["front"]:
        if url := next(filter(None, map(page.target, page.select(selector)[:1])), ""):
            return url
    beside = next(filter(None, map(page.target, page.selected("books", "beside_the_front"))), "")
    return folder_of(beside)


def _common_front(page: HtmlPage, entries: list[ElementNode], home: str) -> str:
    """The first entry of the contents if it heads the folder of them all, and otherwise the home page."""
    urls = [url for url in map(page.target, [*entries[:3], *entries[-3:]]) if url]
    folder = without_index(urls[0]) if urls else ""
    return urls[0] if folder.endswith("/") and all(url.startswith(folder) for url in (page.url, *urls)) else home


def _marked_title(page: HtmlPage) -> str:
    marked = (text_of(element) for selector in table("books")["title"] for element in page.select(selector)[:1])
    return real_title(page.meta("citation_book_title", "citation_inbook_title") or next(filter(None, marked), ""))


def _position(page: HtmlPage, entries: list[ElementNode]) -> int:
    """Generators mark the current entry, which spares resolving hundreds of links."""
    pages = [entry for entry in entries if "#" not in (entry.getattr("href") or "")[:-1]]
    current = set(page.selected("books", "current"))
    marked = [at for at, entry in enumerate(pages, 1) if entry in current]
    name = page.url.rstrip("/").rpartition("/")[2]
    named = (at for at, entry in enumerate(pages, 1) if name in (entry.getattr("href") or ""))
    return marked[-1] if marked else next((at for at in named if page.target(pages[at - 1]) == page.url), 0)


def _by_declared_links(page: HtmlPage) -> BookEvidence | None:
    """DocBook, Texinfo, LaTeX2HTML and careful authors say where a page stands. So did old blogs, which have feeds."""
    if not page.select("link[rel~=next i], link[rel~=prev i], link[rel~=previous i]"):
        return None
    if page.select("link[rel=alternate][type*=xml]") or page.meta("article:published_time"):
        return None
    for relation in ("home", "start", "top", "contents", "toc", "up"):
        for link in page.select(f"link[rel~={relation} i][href]:not([type*=xml])")[:1]:
            if (url := page.target(link)) and page.url.startswith(folder_of(url)):
                title = link.getattr("title") or ""
                return BookEvidence(url, "" if _is_a_way_back(title) else real_title(title))
    return None


def _by_worded_links(page: HtmlPage) -> BookEvidence | None:
    """A link to the contents, on a page that is called a chapter or has links to the next and the previous."""
    links = list(_labelled_links(page))
    contents = (link for link, label in links if pattern("books", "to_contents", r"\W*(?:{})\W*").fullmatch(label))
    if not (front := next(filter(None, map(page.target, contents)), "")) or front == page.url:
        return None
    turns = any(pattern("books", "page_turn", r"\W*(?:{})\W*").fullmatch(label) for _, label in links)
    titles = [page.tree.title or "", *map(text_of, page.select("h1, h2")[:3])]
    return BookEvidence(front) if turns or any(map(is_chapter, titles)) else None


def _by_numbered_menu(page: HtmlPage, skimmed: Document, home: str) -> BookEvidence | None:
    """A numbered page whose menu lists others with their numbers."""
    if without_number(skimmed.title) == skimmed.title:
        return None
    links = page.select("a[href]") if is_chapter(skimmed.title) else page.select(":is(nav, aside, .sidebar) a[href]")
    labelled = ((link, text_of(link)) for link in links[:_MAX_ENTRIES])
    numbered = (page.target(link) for link, label in labelled if without_number(label) != label)
    chapters = list(dict.fromkeys(filter(None, numbered)))
    if len({*chapters} - {page.url}) < _MIN_CHAPTERS:
        return None
    # The nearest page above them all.
    above = [link.url for link in skimmed.links if without_index(link.url).endswith("/") and link.url not in chapters]
    above = [url for url in above if all(each.startswith(folder_of(url)) for each in (page.url, *chapters))]
    front = max(above, key=lambda url: len(folder_of(url)), default=home)
    return BookEvidence(front, position=chapters.index(page.url) + 1 if page.url in chapters else 0)


def _by_shared_menu(page: HtmlPage, skimmed: Document, home: str) -> BookEvidence | None:
    """A menu of the pages in one folder that goes from an introduction to references, appendices or the like."""
    named = [PageLink(page.url, skimmed.title), *skimmed.links[:_MAX_ENTRIES]]
    opening = _called("opening", named)
    if not opening or page.meta("citation_title"):
        return None
    closing = _called("closing", named) - opening
    for folder in dict.fromkeys([folder_of(page.url), _folder_above(page.url)]):
        front = next((link for link in named if without_index(link.url) == folder), None)
        chapters = {link.url for link in named if _folder_above(link.url) == folder}
        # A whole site may have an introduction and a glossary, and be no book.
        is_closed = len(closing & chapters) > (0 if folder > folder_of(home) else 1)
        if front and is_closed and len(chapters) >= _MIN_CHAPTERS and opening & chapters:
            # The link to the front page may hold the work's title, which the window's title then repeats.
            title = front.anchor if front.anchor in title_ends(one_line(page.tree.title or "")) else ""
            entries = [link for link in page.select("a[href]")[:_MAX_ENTRIES] if page.target(link) in chapters]
            return BookEvidence(front.url, title, _position(page, entries))
    return None


def _called(key: str, links: list[PageLink]) -> set[str]:
    is_called = pattern("books", key, r"[\dIVX.\s]*(?:{})").fullmatch
    return {link.url for link in links if is_called(link.anchor)}


def _folder_above(url: str) -> str:
    """The folder that holds a page, which may itself be a folder."""
    return folder_of(without_index(url).removesuffix("/"))


def _labelled_links(page: HtmlPage) -> Iterator[tuple[ElementNode, str]]:
    links = page.select("a[href]:not([href^='#'])")
    for link in links if len(links) <= 60 else [*links[:30], *links[-30:]]:
        if label := (link.text or "").strip() or next((i.getattr("alt") for i in page.select("img", link)), ""):
            yield link, label[:50]


def _is_a_way_back(label: str) -> bool:
    return bool(pattern("books", "to_contents", "(?:{}|top|up|home|start)").fullmatch(label))
