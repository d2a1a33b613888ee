"""Gathers a page's evidence: what it says about itself, its site and the book that it is in."""

import re
from collections.abc import Iterator
from dataclasses import replace

from canon.urls import origin_of
from crawler.reading.candidates import RUNNER_UP, FieldCandidate, Value, as_runners_up
from crawler.reading.dates import copyright_year, year_in
from crawler.reading.document import Document
from crawler.reading.evidence import DECLARED_SIGNS, Evidence, PageSign, folder_of, without_index
from crawler.reading.html.book import book_of, chapters_of, is_imprint_page
from crawler.reading.html.byline import author_candidates, chapter_authors
from crawler.reading.html.dateline import date_candidates
from crawler.reading.html.imprint import authors_institution, own_citation, stated_imprint
from crawler.reading.html.labels import labelled_authors, labelled_year
from crawler.reading.html.near_title import block_under_title, lines_near_title
from crawler.reading.html.page import HtmlPage
from crawler.reading.html.publisher import copyright_line, is_personal, publisher_candidates, rights_holders
from crawler.reading.html.sign_off import signing_off
from crawler.reading.html.title import makeshift_headings, title_evidence
from crawler.reading.html.title_block import NO_BLOCK
from crawler.reading.site_profile import line_hashes
from crawler.reading.wordlists import table

_MIN_MENU_LINKS = 4
_MAX_HOME_LINKS = 6
_CLOSING_CHARS = 200
_MAX_DESCRIPTION_CHARS = 1000
_PERSONAL_FOLDER = re.compile(r"https?://[^/]+/(?:(?:~|%7E)[^/]+/)?", re.IGNORECASE)


def skimmed_evidence(skimmed: Document) -> Evidence:
    """The evidence of a page that is not worth studying, for what it shows of its site."""
    page = HtmlPage(skimmed.html, skimmed.url)
    evidence = evidence_of(page, skimmed, lines_near_title(page, skimmed.title))
    return replace(evidence, lines=line_hashes(skimmed.text, evidence.description))


def evidence_of(page: HtmlPage, skimmed: Document, near_title: list[str]) -> Evidence:
    home = _home(page)
    book = book_of(page, skimmed, home)
    chapters = () if book else chapters_of(skimmed)
    is_front = without_index(book.front) == without_index(page.url) if book else bool(chapters)
    is_imprint = bool(book) and is_imprint_page(skimmed.title)
    candidates = _candidates(page, skimmed, near_title)
    for field, candidate in _from_imprints(page, skimmed.title, is_front=is_front or is_imprint, is_in_book=bool(book)):
        # The footer's copyright line must not count twice.
        counted = [each.value for each in candidates[field] if each.evidence == PageSign.COPYRIGHT]
        if field != "authors" or candidate.value not in counted:
            candidates[field].append(candidate)
    if is_front or is_imprint:
        authors = (name for each in candidates["authors"] for name in each.value if is_personal(name))
        if body := authors_institution(page, authors):
            candidates["publisher"].append(FieldCandidate(body, 0.5, PageSign.TITLE_BLOCK))
    elif book and (names := chapter_authors(page, near_title)):
        candidates["authors"].append(FieldCandidate(names, 0.4, PageSign.HEADING))
    origin = origin_of(page.url) + "/" if page.url else ""
    own_links = sum(link.url.startswith(origin) for link in skimmed.links)
    is_paged = bool(skimmed.paging and skimmed.paging.is_sure)
    return Evidence(
        url=page.url,
        home=book.front if book and _is_above(book.front, page) and folder_of(book.front) > folder_of(home) else home,
        candidates={field: tuple(dict.fromkeys(offered)) for field, offered in candidates.items()},
        titles=replace(title_evidence(page), makeshift=makeshift_headings(page, skimmed.text), is_paged=is_paged),
        book=book,
        chapters=chapters,
        has_menu=own_links >= _MIN_MENU_LINKS or len(page.select("nav a[href]")) >= _MIN_MENU_LINKS,
        is_imprint=is_imprint,
        description=page.meta(*table("metadata")["description"])[:_MAX_DESCRIPTION_CHARS],
    )


def _candidates(page: HtmlPage, skimmed: Document, near_title: list[str]) -> dict[str, list[FieldCandidate]]:
    rights = copyright_line(page)
    block = NO_BLOCK if page.meta("citation_title") else block_under_title(page, skimmed.title)
    authors, dates = author_candidates(page, near_title, block), date_candidates(page, near_title)
    publishers = list(publisher_candidates(page, skimmed.title, rights))
    if block.date and not (dates and dates[0].evidence in DECLARED_SIGNS):
        dates.insert(0, FieldCandidate(block.date, 0.8, PageSign.TITLE_BLOCK))
    if block.date and block.body:
        publishers.append(FieldCandidate(block.body, 0.45, PageSign.TITLE_BLOCK))
    lines = skimmed.text.split("\n")
    named = [each.value[0] for each in authors if each.chance > RUNNER_UP]
    if not any(map(is_personal, named)) and (listed := labelled_authors(lines)):
        authors = [FieldCandidate(listed, 0.58, PageSign.LABEL), *as_runners_up(authors)]
    elif not named and (names := signing_off(skimmed.text)):
        authors.append(FieldCandidate(tuple(names), 0.4, PageSign.SIGN_OFF))
    if not any(each.chance > RUNNER_UP for each in dates) and (day := labelled_year(lines)):
        dates.insert(0, FieldCandidate(day, 0.58, PageSign.LABEL))
    if not dates and (year := year_in(skimmed.text[-_CLOSING_CHARS:].rstrip("."))):
        dates.append(FieldCandidate(year, 0.12, PageSign.SIGN_OFF))
    # Whether these say anything about the page depends on its being in a book, which may be known only later.
    if holders := rights_holders(rights):
        authors.append(FieldCandidate(holders, 0.45 if page.is_site(holders[0]) else 0.15, PageSign.COPYRIGHT))
    if year := copyright_year(rights):
        dates.append(FieldCandidate(year, 0, PageSign.COPYRIGHT))
    return {"authors": authors, "published": dates, "publisher": publishers}


def _from_imprints(
    page: HtmlPage, title: str, *, is_front: bool, is_in_book: bool
) -> Iterator[tuple[str, FieldCandidate]]:
    """A page that is no book's front may be citing a paper that it tells of, and which others published."""
    if page.meta("citation_title") and not is_front:
        return iter(())
    cited = own_citation(page, title)
    if is_in_book and not (is_front or cited.is_labelled):  # it is among a chapter's references
        return iter(())
    chance = 0.85 if is_front else 0.72 if cited.is_labelled else 0.5
    found: list[tuple[str, Value, float]] = [
        ("authors", cited.authors, chance),
        ("published", cited.year, chance),
        ("publisher", cited.publisher, chance if is_front else 0.3),
    ]
    if is_front:
        stated = stated_imprint(page)
        found += [
            ("authors", stated.authors, 0.55),
            ("published", stated.year, 0.58),
            ("publisher", stated.publisher, 0.8),
        ]
    return ((field, FieldCandidate(value, chance, PageSign.IMPRINT)) for field, value, chance in found if value)


def host_home(url: str) -> str:
    """The home page of the site that an address is on, if nothing else is known."""
    return match[0] if (match := _PERSONAL_FOLDER.match(url)) else ""


def _home(page: HtmlPage) -> str:
    """Several sites may share a host, each in a folder to which its logo leads."""
    links = page.selected("sites", "home_link")[:_MAX_HOME_LINKS]
    targets = (page.target(link) for link in links if (link.getattr("href") or "#")[0] != "#")
    homes = (url for url in targets if without_index(url).endswith("/") and _is_above(url, page))
    return max(next(homes, ""), host_home(page.url), key=lambda url: len(folder_of(url)))


def _is_above(url: str, page: HtmlPage) -> bool:
    return bool(url) and page.url.startswith(folder_of(url))
