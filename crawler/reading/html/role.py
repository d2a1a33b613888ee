"""Recognises the pages that nobody would catalogue: home, contact, staff, legal, contents and reference pages."""

import re
from urllib.parse import unquote, urlsplit

from canon.publications import PageRole
from crawler.reading.evidence import Evidence, without_index
from crawler.reading.html.book import is_division
from crawler.reading.html.main_text import content_of
from crawler.reading.html.page import HtmlPage, text_of
from crawler.reading.names import people
from crawler.reading.site_profile import title_ends
from crawler.reading.text import ends_sentence
from crawler.reading.wordlists import pattern, table

_MIN_SENTENCE_CHARS = 80
_COUNTED_CHARS = 20_000
_A_NOTE_CHARS = 600
_AN_ARTICLE_CHARS = 1500
_A_REPORT_CHARS = 8000
_MIN_CITATIONS = 8
_MIN_TEASERS = 3
_MAX_LINKS = 200
_MAX_LABEL_WORDS = 6
_DOI = re.compile(r"10\.\d{4,}/")
_CITED_AUTHOR = re.compile(r"(?:[^\W\d]+[ -]){0,3}[^\W\d]+,? (?:[A-Z]\.?){1,3}[,. ].{0,300}\b(?:19|20)\d\d\b")
_DECLARED_ROLES = {"ContactPage": PageRole.CONTACT, "AboutPage": PageRole.SITE_PAGE, "ProfilePage": PageRole.STAFF}
_BOOK_ROLES = (PageRole.LEGAL, PageRole.REFERENCE, PageRole.CONTACT)


def sentence_chars(text: str) -> int:
    """How much of a text is in paragraphs of whole sentences."""
    lines = text[:_COUNTED_CHARS].split("\n")
    return sum(
        len(line) for line in lines if len(line) >= _MIN_SENTENCE_CHARS and (ends_sentence(line) or ". " in line)
    )


def role_by_shape(page: HtmlPage, text: str, prose_chars: int) -> PageRole | None:
    """Ask it after `is_listing`, which takes the furniture out of the page."""
    if page.meta("citation_title"):
        return None
    lines = text[:_COUNTED_CHARS].split("\n")
    cited = [line for line in lines if _CITED_AUTHOR.match(line) or ("10." in line and _DOI.search(line))]
    prose = prose_chars - sentence_chars("\n".join(cited))
    if _is_bibliography(page, cited, prose) or page.selected("roles", "function_reference"):
        return PageRole.REFERENCE
    if page.selected("roles", "home_page"):
        return PageRole.HOME
    if role := next((_DECLARED_ROLES[name] for name in sorted(page.linked_types) if name in _DECLARED_ROLES), None):
        return role
    if _is_run_of_posts(page, text) or _is_run_of_teasers(page, prose):
        return PageRole.CONTENTS
    if prose >= _AN_ARTICLE_CHARS or _is_article(page):
        return None
    if not prose and "url" in page.meta("refresh").lower():
        return PageRole.SITE_PAGE
    if prose < _A_NOTE_CHARS and page.selected("roles", "contact_form"):
        return PageRole.CONTACT
    links = page.select("a[href]:not([href^='#'])", content_of(page))[:_MAX_LINKS]
    onward = {page.target(a) for a in links if pattern("roles", "read_more", r"\W*(?:{})\W*").fullmatch(text_of(a))}
    is_list = len(onward - {""}) >= _MIN_TEASERS and prose < _A_NOTE_CHARS + 150 * len(onward)
    return PageRole.CONTENTS if is_list or page.selected("roles", "list_page") else None


def role_of(evidence: Evidence, title: str, site: str, *, is_part: bool, is_numbered: bool) -> PageRole | None:
    """In a book, a chapter may well be called "People" or "Search"."""
    if evidence.titles and evidence.titles.cited and not is_part:
        return None
    names = _names(evidence, title)
    if is_part:
        if is_division(title) and evidence.prose_chars < _A_NOTE_CHARS:
            return PageRole.CONTENTS
        if pattern("books", "in_one_page", r"(?:^|/)(?:{})$").search("/".join(_address_words(evidence.url))):
            return PageRole.CONTENTS
        roles = (PageRole.REFERENCE,) if is_numbered else _BOOK_ROLES
        is_apparatus = not is_numbered and _is_called("book_apparatus", names)
        return next((role for role in roles if _is_called(role, names)), PageRole.SITE_PAGE if is_apparatus else None)
    # A long text at the top of a folder, with no other pages round it, is a work with a site of its own.
    if evidence.has_menu and (evidence.is_home or evidence.role is PageRole.HOME):
        return PageRole.HOME if evidence.prose_chars < _A_REPORT_CHARS or evidence.role else None
    if role := next((role for role in PageRole if _is_called(role, names)), None):
        return role
    folder = _address_words(evidence.url)[-2:-1]
    if _is_called("people_folder", folder) and people(title.partition(",")[0]):
        return PageRole.STAFF
    if (about := pattern("roles", "about", "(?:{}) (.+)").fullmatch(title)) and site.lower().startswith(
        about[1].lower()
    ):
        return PageRole.SITE_PAGE
    if evidence.prose_chars < _AN_ARTICLE_CHARS and _is_called("list", names):
        return PageRole.CONTENTS
    return None if evidence.role is PageRole.HOME else evidence.role


def _names(evidence: Evidence, title: str) -> list[str]:
    """Its title, and the end of its address unless the title says much more."""
    is_label = len(title.split()) <= _MAX_LABEL_WORDS
    return [title.strip(" !?.:"), *(_address_words(evidence.url)[-1:] if is_label else [])]


def _address_words(url: str) -> list[str]:
    path = re.sub(r"\.\w{2,5}$", "", unquote(urlsplit(without_index(url)).path))
    return [re.sub(r"[-_]+", " ", name) for name in path.split("/") if name]


def _is_bibliography(page: HtmlPage, cited: list[str], prose: int) -> bool:
    """A few references will do on a page that is called "Publications" or the like."""
    if len(cited) >= _MIN_CITATIONS and prose < max(_A_NOTE_CHARS, len("".join(cited)) / 5):
        return True
    is_short_list = len(cited) >= _MIN_TEASERS and prose < _AN_ARTICLE_CHARS
    return is_short_list and _is_called("list", title_ends(page.tree.title or "")[:2])


def _is_run_of_posts(page: HtmlPage, text: str) -> bool:
    """Whether the text is that of several posts, each headed by a link to its own page."""
    headings = page.selected("roles", "post_heading")[:_MAX_LINKS]
    posts = {page.target(link): link.closest(", ".join(table("roles")["post"])) for link in headings}
    others = {post for url, post in posts.items() if post is not None and url not in ("", page.url)}
    if len(others) < _MIN_TEASERS or page.url in posts or _is_article(page):
        return False
    theirs = "".join(map(text_of, others))
    return (
        sentence_chars("\n".join(line for line in text[:_COUNTED_CHARS].split("\n") if line[:40] not in theirs))
        < _A_NOTE_CHARS / 3
    )


def _is_run_of_teasers(page: HtmlPage, prose: int) -> bool:
    """Whether nearly every heading leads to another page, with no more than a blurb for each."""
    if len(page.select("h2, h3, h4, h5")) < 2 * _MIN_TEASERS:
        return False
    content = content_of(page)
    links = page.select(":is(h2, h3, h4, h5) > a[href]:not([href*='#']), a[href]:has(> :is(h2, h3, h4, h5))", content)
    if len(links) < 2 * _MIN_TEASERS or len(links) < 0.8 * len(page.select("h2, h3, h4, h5", content)):
        return False
    others = set(map(page.target, links[:_MAX_LINKS])) - {"", page.url}
    # An article's own paragraphs come before the teasers that follow it.
    at = page.whole_text.find("\n" + text_of(links[0]) + "\n")
    has_own_text = at < 0 or sentence_chars(page.whole_text[:at]) >= _A_NOTE_CHARS / 3
    return (
        len(others) >= 2 * _MIN_TEASERS
        and prose < _A_NOTE_CHARS * len(others)
        and not has_own_text
        and not _is_article(page)
    )


def _is_article(page: HtmlPage) -> bool:
    if page.linked("headline") or page.meta("article:published_time") or page.selected("books", "post"):
        return True
    # A list has many dates or none.
    return sum(not page.is_in_teaser(each) for each in page.shown("time")) == 1


def _is_called(key: str, names: list[str]) -> bool:
    return any(map(pattern("roles", str(key), "(?:{})").fullmatch, names))
