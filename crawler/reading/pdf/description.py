"""Makes the record of a PDF from its front matter."""

from collections.abc import Iterator
from dataclasses import replace

from canon.publications import PublicationType
from crawler.reading.bibliography import keywords_in
from crawler.reading.candidates import FieldCandidate
from crawler.reading.document import Document
from crawler.reading.names import credited, has_credit, is_organisation, is_surely_person, people
from crawler.reading.pdf.abstract import is_opening, keywords_on, labelled_abstract, unlabelled_abstract
from crawler.reading.pdf.authors import authors_on, credited_in, signed_by
from crawler.reading.pdf.front_matter import FrontMatter
from crawler.reading.pdf.imprint import doi_on, journal_on
from crawler.reading.pdf.overview import descriptive_text
from crawler.reading.pdf.publisher import publisher_candidates
from crawler.reading.pdf.title_candidates import title_candidates
from crawler.reading.pdf.title_extent import with_full_extent
from crawler.reading.pdf.year import date_candidates
from crawler.reading.record import with_record
from crawler.reading.text import squeezed
from crawler.reading.wordlists import pattern


def with_description(document: Document, front: FrontMatter) -> Document:
    front.title = front.title and with_full_extent(front.title, front)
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
    publishers = _publishers(front, document.url, journal, is_in_journal=is_in_journal)
    candidates = {
        "title": title_candidates(front, document.title, document.text, is_paper=is_in_journal),
        "authors": tuple(_authors(front, byline, is_paper=is_paper)),
        "published": date_candidates(front, is_paper=is_in_journal),
        "publisher": tuple(each for each in publishers if not _is_among(str(each.value), byline)),
    }
    return with_record(document, candidates)


def _authors(front: FrontMatter, byline: tuple[str, ...], *, is_paper: bool) -> Iterator[FieldCandidate]:
    if byline:
        sure = sum(not is_organisation(name) and " " in name and is_surely_person(name) for name in byline)
        # On a page of text, words that only have the shape of a name are more often a heading.
        is_expected = is_paper or front.has_cover or any(has_credit(line.text) for line in front.title_page.lines)
        unsure = 0.42 if is_expected else 0.25
        yield FieldCandidate(byline, 0.8 if 2 * sure >= len(byline) or len(byline) > 2 else unsure, "byline")
    if labelled := credited_in([*front.opening, *front.back]):
        yield FieldCandidate(labelled, 0.55, "credit")
    if not byline and (signed := signed_by(front)):
        yield FieldCandidate(signed, 0.4, "copyright line or running head")
    if front.citation and front.citation.authors:
        # The byline has the fuller names.
        is_same = _family_names(front.citation.authors) == _family_names(byline)
        yield FieldCandidate(byline if is_same else front.citation.authors, 0.85, "suggested citation")
    if stated := credited(name for author in credited(front.properties.authors) for name in people(author)):
        # One name is usually that of whoever saved the file.
        mentions = [line for line in front.opening if stated[0] in line]
        is_printed = mentions and not pattern("names", "other_role").search(mentions[0]) and "@" not in mentions[0]
        yield FieldCandidate(stated, 0.5 if len(stated) > 1 else 0.35 if is_printed else 0.2, "file's properties")


def _is_among(name: str, byline: tuple[str, ...]) -> bool:
    """An author's name may stand in a copyright line, as a publisher's does."""
    return " " in name and not is_organisation(name) and _family_names((name,))[0] in _family_names(byline)


def _family_names(names: tuple[str, ...]) -> list[str]:
    return [squeezed(name.split()[-1]) for name in names]


def _publishers(front: FrontMatter, url: str, journal: str, *, is_in_journal: bool) -> tuple[FieldCandidate, ...]:
    if journal and is_in_journal:
        return (FieldCandidate(journal, 0.85, "masthead"),)
    bodies = publisher_candidates(front, url)
    return (*bodies, FieldCandidate(journal, 0.28, "masthead")) if journal else bodies
