"""What a chapter takes from its book: the book's title, and its authors and date if it has none of its own."""

import re
from dataclasses import replace

from crawler.reading.candidates import RUNNER_UP, FieldCandidate, as_runners_up, scaled
from crawler.reading.evidence import DECLARED_SIGNS, BookEvidence, Evidence, PageSign, folder_of
from crawler.reading.html.byline import may_be_person
from crawler.reading.html.publisher import is_collective, is_personal, without_version
from crawler.reading.html.title import titles_on_site
from crawler.reading.site_profile import TITLE_SEPARATOR, SiteProfile, title_ends
from crawler.reading.wordlists import pattern

_MAX_LEVELS = 4
_MAX_LABEL_WORDS = 3  # in a heading such as "About this project"


def book_on_site(evidence: Evidence, profile: SiteProfile) -> BookEvidence | None:
    """A page may name only the section above it, which in turn names the book."""
    book = evidence.book
    if listed := profile.contents_listing(evidence.url):
        book = (
            replace(book, position=book.position or listed[1]) if book else BookEvidence(listed[0].url, "", listed[1])
        )
    elif not book and evidence.chapters:
        contents, _ = profile.contents_listing(evidence.chapters[0]) or (evidence, 0)
        book = BookEvidence(evidence.url) if contents.url == evidence.url else None
    book = book or _named_as_one(evidence, profile)
    for _ in range(_MAX_LEVELS):
        if book and (above := profile.page_at(book.front)) and above.book and not above.is_front:
            book = replace(above.book, position=book.position)
    return book


def front_of(book: BookEvidence, evidence: Evidence, profile: SiteProfile) -> Evidence | None:
    """Its first page, with the credits of its title and copyright pages, and of a cover that bears its name."""
    cover = profile.page_at(folder_of(book.front))
    is_named_so = cover and _window_parts(cover)[0] == _window_parts(evidence)[-1]
    found = [profile.page_at(book.front), cover if is_named_so else None, *profile.imprints_of(book.front)]
    if not (pages := list({page.url: page for page in found if page}.values())):
        return None
    front = pages[0]
    candidates = {
        name: tuple(each for page in pages for each in page.candidates.get(name, ())) for name in front.candidates
    }
    return replace(front, candidates=candidates)


def title_of_book(book: BookEvidence, evidence: Evidence, front: Evidence | None, profile: SiteProfile) -> str:
    """The heading of its front page, unless that is only "Preface" or the like, and the chapters call it otherwise."""
    named = [each for each in evidence.candidates.get("publisher", ()) if each.evidence == PageSign.WINDOW]
    window = evidence.titles.window if evidence.titles else ""
    repeated = [end for end in title_ends(window)[:2] if profile.repeats_name(end)]
    ends = [str(each.value) for each in named if each.chance > RUNNER_UP]
    name = without_version(book.title or next(iter([*repeated, *ends]), ""))
    if not (front and front.titles):
        return name
    if not book.title and front.url != evidence.url:
        if front.titles.window in title_ends(window)[:2]:
            name = without_version(front.titles.window)
        elif not name and (name := _shared_end(window, front.titles.window)):
            return name
    headings = [pattern("sites", "around_a_name", "{}").sub("", text).rstrip("!") for text in front.titles.main[:3]]
    if name in headings:
        return name
    if alike := [heading for heading in headings if _shares_most_words(name, heading)]:
        return without_version(max(alike, key=len))
    is_of_a_program = not book.title and pattern("books", "documentation").search(name)
    if is_of_a_program and headings and len(headings[0].split()) > _MAX_LABEL_WORDS:
        return headings[0]
    if name and (book.title or front.is_home):
        return name
    return next((str(each.value) for each in titles_on_site(front, profile, "")), name)


def in_book(field: str, evidence: Evidence, front: Evidence | None, profile: SiteProfile) -> list[FieldCandidate]:
    """The page's own, or else the book's. What repeats in a book is the book's own, and so is its copyright line."""
    own = [_of_book(each) for each in evidence.candidates.get(field, ())]
    if field == "authors" and (signed := _signed_apart(own) or _named_apart(own, front, profile)):
        return signed
    if any(each.chance >= 0.5 and each.evidence != PageSign.COPYRIGHT for each in own):
        return own
    of_book = [scaled(_of_book(each), 0.95) for each in (front.candidates.get(field, ()) if front else ())]
    if field == "authors":
        # A title page names its authors with no "by".
        of_book = [scaled(each, 2) if each.evidence == PageSign.HEADING else each for each in of_book]
        of_book += [scaled(each, 0.8) for each in profile.common(field, evidence.url)]
        if any(each.chance >= 0.5 for each in of_book):
            own = as_runners_up(own)
    return [*sorted(of_book, key=lambda each: -each.chance), *own]


def _signed_apart(own: list[FieldCandidate]) -> list[FieldCandidate]:
    """A chapter's byline outranks its tags, which are the book's. The tags may spell its names out."""
    signed = [each for each in own if each.evidence in (PageSign.BYLINE, PageSign.LABEL) and is_personal(each.value[0])]
    tagged = [each for each in own if each.evidence == PageSign.META_TAG]
    if not (signed and tagged):
        return []
    in_full = {(name[0], name.split()[-1]): name for each in tagged for name in each.value}
    names = tuple(in_full.get((name[0], name.split()[-1]), name) for name in signed[0].value)
    return [replace(signed[0], value=names), *as_runners_up(own)]


def _named_apart(own: list[FieldCandidate], front: Evidence | None, profile: SiteProfile) -> list[FieldCandidate]:
    """A name under a chapter's title outranks the credit that the whole book carries."""
    of_front = {each.value for each in front.candidates.get("authors", ())} if front else set()
    apart = [each for each in own if each.value not in of_front and not profile.repeats("authors", each)]
    if apart and all(each.evidence == PageSign.HEADING and each.chance > RUNNER_UP for each in apart):
        return [replace(apart[0], chance=0.55), *as_runners_up(own)]
    return []


def _of_book(candidate: FieldCandidate) -> FieldCandidate:
    is_date = isinstance(candidate.value, str)
    if candidate.evidence == PageSign.COPYRIGHT:
        return replace(candidate, chance=0.45 if is_date else 0.6)
    if not is_date and not (is_personal(candidate.value[0]) or may_be_person(candidate.value[0])):
        return scaled(candidate, 0.3 if is_collective(candidate.value[0]) else 0.7)
    return replace(candidate, chance=0.75) if candidate.evidence == PageSign.MARGIN else candidate


def _window_parts(page: Evidence) -> list[str]:
    return TITLE_SEPARATOR.split(page.titles.window if page.titles else "")[::2]


def _named_as_one(evidence: Evidence, profile: SiteProfile) -> BookEvidence | None:
    """A site whose window titles all end in a name such as "Kiln Manual"."""
    name = _window_parts(evidence)[-1]
    is_post = any(each.evidence in DECLARED_SIGNS for each in evidence.candidates.get("published", ()))
    is_book = pattern("books", "a_book").search(name) and profile.repeats_name(name) and not is_post
    return BookEvidence(evidence.home, name) if is_book else None


def _shared_end(ours: str, theirs: str) -> str:
    """The book in window titles such as "Drying (Kiln Notes)" and "Drying: Kiln Notes"."""
    ends = (ours[mark.end() :] for mark in re.finditer(r": | \(", ours))
    shared = next((end for end in ends if " " in end and theirs.endswith(end)), "")
    return shared.removesuffix(")") if "(" not in shared else shared


def _shares_most_words(name: str, heading: str) -> bool:
    ours, theirs = (set(re.findall(r"\w{2,}", text.lower())) for text in (name, heading))
    return len(ours & theirs) * 2 > len(ours) > 0
