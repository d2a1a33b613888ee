"""What a chapter takes from its book: the book's title, and its authors and date if it has none of its own."""

import re
from dataclasses import replace

from crawler.reading.candidates import RUNNER_UP, FieldCandidate, as_runners_up, scaled
from crawler.reading.evidence import BookEvidence, Evidence, PageSign
from crawler.reading.html.byline import may_be_person
from crawler.reading.html.publisher import is_collective, is_personal, without_version
from crawler.reading.html.title import titles_on_site
from crawler.reading.site_profile import SiteProfile, title_ends
from crawler.reading.wordlists import pattern

_MAX_LEVELS = 4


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
    for _ in range(_MAX_LEVELS):
        if book and (above := profile.page_at(book.front)) and above.book and not above.is_front:
            book = replace(above.book, position=book.position)
    return book


def title_of_book(book: BookEvidence, evidence: Evidence, front: Evidence | None, profile: SiteProfile) -> str:
    """The heading of its front page, unless that is only "Preface" or the like, and the chapters call it otherwise."""
    named = [each for each in evidence.candidates.get("publisher", ()) if each.evidence == PageSign.WINDOW]
    window = evidence.titles.window if evidence.titles else ""
    repeated = [end for end in title_ends(window)[:2] if profile.repeats_name(end)]
    ends = [str(each.value) for each in named if each.chance > RUNNER_UP]
    name = without_version(book.title or next(iter([*repeated, *ends]), ""))
    if not (front and front.titles):
        return name
    if not book.title and front.url != evidence.url and front.titles.window in title_ends(window)[:2]:
        name = without_version(front.titles.window)
    headings = [pattern("sites", "around_a_name", "{}").sub("", text).rstrip("!") for text in front.titles.main[:3]]
    if name in headings:
        return name
    if alike := [heading for heading in headings if _shares_most_words(name, heading)]:
        return without_version(max(alike, key=len))
    if name and (book.title or front.is_home):
        return name
    return next((str(each.value) for each in titles_on_site(front, profile, "")), name)


def in_book(field: str, evidence: Evidence, front: Evidence | None, profile: SiteProfile) -> list[FieldCandidate]:
    """The page's own, or else the book's. What repeats in a book is the book's own, and so is its copyright line."""
    own = [_of_book(each) for each in evidence.candidates.get(field, ())]
    if field == "authors" and (signed := _signed_apart(own)):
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
    return [*of_book, *own]


def _signed_apart(own: list[FieldCandidate]) -> list[FieldCandidate]:
    """A chapter's byline outranks its tags, which are the book's. The tags may spell its names out."""
    signed = [each for each in own if each.evidence == PageSign.BYLINE and is_personal(each.value[0])]
    tagged = [each for each in own if each.evidence == PageSign.META_TAG]
    if not (signed and tagged):
        return []
    in_full = {(name[0], name.split()[-1]): name for each in tagged for name in each.value}
    names = tuple(in_full.get((name[0], name.split()[-1]), name) for name in signed[0].value)
    return [replace(signed[0], value=names), *as_runners_up(own)]


def _of_book(candidate: FieldCandidate) -> FieldCandidate:
    is_date = isinstance(candidate.value, str)
    if candidate.evidence == PageSign.COPYRIGHT:
        return replace(candidate, chance=0.45 if is_date else 0.6)
    if not is_date and not (is_personal(candidate.value[0]) or may_be_person(candidate.value[0])):
        return scaled(candidate, 0.3 if is_collective(candidate.value[0]) else 0.7)
    return replace(candidate, chance=0.75) if candidate.evidence == PageSign.MARGIN else candidate


def _shares_most_words(name: str, heading: str) -> bool:
    ours, theirs = (set(re.findall(r"\w{2,}", text.lower())) for text in (name, heading))
    return len(ours & theirs) * 2 > len(ours) > 0
