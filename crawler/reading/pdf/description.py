"""Makes the record of a PDF from its front matter."""

import string
from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile

from canon.publications import PublicationType
from crawler.reading.bibliography import FRONT_CHARS, keywords_in, language_of
from crawler.reading.candidates import FieldCandidate
from crawler.reading.document import Document
from crawler.reading.names import credited, is_organisation, is_surely_person, people
from crawler.reading.pdf.abstract import is_opening, keywords_on, labelled_abstract, unlabelled_abstract
from crawler.reading.pdf.authors import authors_on, credited_in
from crawler.reading.pdf.front_matter import FrontMatter
from crawler.reading.pdf.imprint import doi_on, journal_on
from crawler.reading.pdf.layout import text_of
from crawler.reading.pdf.overview import descriptive_text
from crawler.reading.pdf.publisher import publisher_candidates
from crawler.reading.pdf.title import Title
from crawler.reading.pdf.year import date_candidates
from crawler.reading.record import with_record
from crawler.reading.text import squeezed, word_count
from crawler.reading.titles import in_title_case, is_label, real_title
from crawler.reading.wordlists import pattern

_CLEAR_LEAD = 1.12
_HEAD_LINES = 25
_DISPLAY_POINTS = 16


def with_description(document: Document, front: FrontMatter) -> Document:
    sheets, title, stated = front.sheets, front.title, front.properties
    byline = authors_on(sheets, title, stated.authors) if title else ()
    journal = stated.journal or (journal_on(sheets, title) if title else "")
    doi, keywords = stated.doi or doi_on(sheets), keywords_on(sheets, front.mender)
    abstract = labelled_abstract(sheets, front.mender)
    is_introduced = not front.has_cover and any(map(is_opening, front.title_page.lines))
    is_paper = bool(doi or (byline and (journal or keywords or stated.keywords or is_introduced)))
    if title and is_paper and not abstract:
        abstract = unlabelled_abstract(sheets, title, front.mender)
    is_article = not front.has_cover and document.type is PublicationType.OTHER
    is_in_journal = bool(stated.journal) or (is_article and bool(doi or (byline and (abstract or keywords))))
    document = replace(
        document,
        abstract=abstract,
        prose="" if abstract else descriptive_text(document.text),
        author_keywords=keywords or keywords_in([stated.keywords]),
        doi=doi,
    )
    candidates = {
        "title": tuple(_recased(title, document.text) for title in _titles(front, document.title)),
        "authors": tuple(_authors(front, byline)),
        "published": date_candidates(front, is_paper=is_in_journal),
        "publisher": _publishers(front, document.url, journal, is_in_journal=is_in_journal),
    }
    return with_record(document, candidates)


def _titles(front: FrontMatter, last_resort: str) -> Iterator[FieldCandidate]:
    title, stated = front.title, front.properties.title
    if stated:
        is_printed = squeezed(stated) in squeezed(" ".join(front.opening))
        is_whole = is_printed and word_count(stated) > 1 and not is_organisation(stated) and not is_label(stated)
        yield FieldCandidate(stated, 0.5 if is_whole else 0.35, "file's properties")
        if is_whole and squeezed(stated) in map(squeezed, front.running_heads):
            yield FieldCandidate(stated, 0.65, "running head")
    else:
        yield FieldCandidate(last_resort, 0.12, "link or file name")
    if front.citation:
        yield FieldCandidate(front.citation.title, 0.6, "suggested citation")
    if labelled := _labelled_title(front):
        yield FieldCandidate(labelled, 0.75, "subject line")
    if not title:
        return
    is_heading = word_count(title.text) < 3 or title.lines[0].size < _DISPLAY_POINTS
    yield FieldCandidate(title.text, 0.3 if labelled and is_heading else _chance_of(title, front), "first page")
    yield from (FieldCandidate(rival, 0.2, "other large type") for rival in title.rivals)
    key = squeezed(title.text)
    if word_count(title.text) > 1 and any(
        key in squeezed(" ".join(page[:12])) for page in front.pages[title.page + 1 : 5]
    ):
        yield FieldCandidate(title.text, 0.35, "repeated inside")


def _labelled_title(front: FrontMatter) -> str:
    """A memorandum or a form gives its title after "Subject:" or "Title:", on the same line or beside it."""
    lines = front.title_page.lines[:_HEAD_LINES]
    for line in lines:
        if label := pattern("headings", "subject", r"(?:{}) ?: ?").match(line.text):
            beside = (other for other in lines if abs(other.y - line.y) < 2 and other.left > line.right)
            first = line if line.text[label.end() :] else next(beside, line)
            block = next(block[block.index(first) :] for block in front.title_page.blocks if first in block)
            wrapped = takewhile(lambda other: ":" not in other.text, block[1:] if len(block) <= 3 else [])
            return real_title(text_of([first, *wrapped], front.mender).removeprefix(label[0]))
    return ""


def _recased(title: FieldCandidate, text: str) -> FieldCandidate:
    """Only English has a rule for a title's capitals that needs no knowledge of which words are names."""
    is_shouted = str(title.value).isupper() and language_of(text) == "en"
    return replace(title, value=in_title_case(str(title.value), text[:FRONT_CHARS])) if is_shouted else title


def _chance_of(title: Title, front: FrontMatter) -> float:
    first, others = title.lines[0], [line for line in front.title_page.lines if line not in title.lines]
    is_small = first.size < _DISPLAY_POINTS
    if (others or is_small) and all(line.size >= first.size and line.bold == first.bold for line in others):
        # Nothing on the page is set apart.
        return 0.65 if front.has_cover and not front.properties.title else 0.33
    if is_label(title.text.strip(string.digits + " -–")):
        return 0.4  # the title proper may be a picture
    is_odd = word_count(title.text) < 2 or title.text[0].islower() or title.text.endswith((":", ",", ".", "!"))
    doubts = (title.lead < _CLEAR_LEAD, is_odd, front.is_scan and not front.has_cover, title.page > 0)
    return max(0.36, 0.8 - 0.15 * sum(doubts))


def _authors(front: FrontMatter, byline: tuple[str, ...]) -> Iterator[FieldCandidate]:
    if byline:
        sure = sum(not is_organisation(name) and " " in name and is_surely_person(name) for name in byline)
        yield FieldCandidate(byline, 0.8 if 2 * sure >= len(byline) or len(byline) > 2 else 0.42, "byline")
    if labelled := credited_in([*front.opening, *front.back]):
        yield FieldCandidate(labelled, 0.55, "credit")
    if front.citation and front.citation.authors:
        # The byline has the fuller names.
        is_same = _family_names(front.citation.authors) == _family_names(byline)
        yield FieldCandidate(byline if is_same else front.citation.authors, 0.85, "suggested citation")
    if stated := credited(name for author in credited(front.properties.authors) for name in people(author)):
        # One name is usually that of whoever saved the file.
        mentions = [line for line in front.opening if stated[0] in line]
        is_printed = mentions and not pattern("names", "other_role").search(mentions[0]) and "@" not in mentions[0]
        yield FieldCandidate(stated, 0.5 if len(stated) > 1 else 0.35 if is_printed else 0.2, "file's properties")


def _family_names(names: tuple[str, ...]) -> list[str]:
    return [squeezed(name.split()[-1]) for name in names]


def _publishers(front: FrontMatter, url: str, journal: str, *, is_in_journal: bool) -> tuple[FieldCandidate, ...]:
    if journal and is_in_journal:
        return (FieldCandidate(journal, 0.85, "masthead"),)
    bodies = publisher_candidates(front, url)
    return (*bodies, FieldCandidate(journal, 0.28, "masthead")) if journal else bodies
