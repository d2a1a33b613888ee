"""Chooses a page's record from its evidence and what is known of its site. It needs neither the page nor a database."""

import re
from collections.abc import Iterable
from dataclasses import replace

from crawler.reading.candidates import FieldCandidate
from crawler.reading.document import Document, LargerWork
from crawler.reading.evidence import BookEvidence, Evidence, PageSign, TitleEvidence, without_index
from crawler.reading.html.book import without_number
from crawler.reading.html.page import is_among
from crawler.reading.html.publisher import is_personal, site_name, without_version
from crawler.reading.html.role import role_of
from crawler.reading.html.title import title_candidates
from crawler.reading.names import is_organisation
from crawler.reading.record import SURE_CHANCE, choose, ranked, with_record
from crawler.reading.site_profile import SiteProfile, title_ends, value_key
from crawler.reading.text import squeezed
from crawler.reading.wordlists import pattern

RUNNER_UP = 0.25  # the chance of a candidate that is offered, and never chosen

_NEARLY_ALL = 0.8
_MAX_LEVELS = 4
_SITE_NAMES = (PageSign.META_TAG, PageSign.WINDOW, PageSign.MASTHEAD)
_DECLARED = (PageSign.CITATION, PageSign.META_TAG, PageSign.LINKED_DATA)


def with_site(document: Document, evidence: Evidence, profile: SiteProfile) -> Document:
    """The document with its title, authors, date and publisher, the work that it is part of, and its role."""
    book = _book(evidence, profile)
    front = profile.page_at(book.front) if book else None
    work_title = _work_title(book, evidence, front, profile) if book else ""
    is_front = bool(book and without_index(book.front) == without_index(evidence.url))
    is_part = bool(work_title) and not is_front

    titles = _titles(evidence, profile, work_title)
    title = str(titles[0].value) if titles else document.title
    if is_front and work_title:
        titles = [FieldCandidate(work_title, 0.85, PageSign.WORK), *_as_runners_up(titles)]
    elif is_part:
        titles = [replace(each, value=without_number(str(each.value))) for each in titles]
    is_numbered = title != without_number(title) or bool(evidence.titles and evidence.titles.number)

    publishers = publishers_of(evidence, profile, is_book=bool(book))
    if book:
        authors, dates = _in_book("authors", evidence, front, profile), _in_book("published", evidence, front, profile)
    else:
        dates = _dates(evidence, profile)
        authors = _authors(evidence, profile, publishers, is_dated=bool(choose(dates).value))
    site = str(publishers[0].value) if publishers else ""
    candidates = {"title": titles, "authors": authors, "published": _in_order(dates), "publisher": publishers}
    return replace(
        with_record(document, {name: tuple(offered) for name, offered in candidates.items()}),
        part_of=LargerWork(work_title, book.front, book.position) if book and is_part else None,
        page_role=None
        if is_front
        else role_of(evidence, without_number(title), site, is_part=is_part, is_numbered=is_numbered),
    )


def publishers_of(evidence: Evidence, profile: SiteProfile, *, is_book: bool = False) -> list[FieldCandidate]:
    """The page's own candidates, weighed by whether the site repeats them, and those of the site and its home page."""
    own = evidence.candidates.get("publisher", ())
    offered = [_publisher_on_site(each, profile) for each in own]
    offered += [_scaled(_publisher_on_site(each, profile), 0.8) for each in profile.common("publisher")]
    if home := profile.page_at(evidence.home):
        offered += [_scaled(each, 0.7) for each in home.candidates.get("publisher", ())]
        offered += _home_names(home)
    if is_book:  # where the site's name is the book's title
        offered = [_publisher_of_book(each) for each in offered]
    best = ranked(offered)
    if owner := next((each for each in best[1:] if _owns(each, best[0])), None):
        best = [owner, *(each for each in best if each is not owner)]
    # A site's name and its owner's are both fair answers, so the second casts no doubt on the first.
    return [*best[:1], *_as_runners_up(best[1:])]


def _owns(holder: FieldCandidate, site: FieldCandidate) -> bool:
    """Whether a site such as "SFI Tutorials" is named after the "Sample Forest Institute (SFI)" of its footer."""
    is_owner = holder.evidence == PageSign.COPYRIGHT and holder.chance >= SURE_CHANCE
    initials = re.search(r"\(([A-Z]{2,})\)", str(holder.value))
    return bool(is_owner and initials and site.evidence != PageSign.CITATION and initials[1] in str(site.value).split())


def _publisher_on_site(candidate: FieldCandidate, profile: SiteProfile) -> FieldCandidate:
    if profile.repeats("publisher", candidate):
        return replace(candidate, chance=max(candidate.chance, _repeated_chance(candidate)))
    return _scaled(candidate, 0.5) if profile.is_known and candidate.evidence not in _DECLARED else candidate


def _repeated_chance(candidate: FieldCandidate) -> float:
    name = str(candidate.value)
    if candidate.evidence == PageSign.COPYRIGHT:
        return 0.8 if is_organisation(name) else 0.4 if is_personal(name) else 0.6
    if candidate.evidence == PageSign.WINDOW:
        return 0.7 if candidate.chance > 0.05 else 0.62  # the end of a title is likelier than its beginning
    return 0.65 if candidate.evidence in _DECLARED else 0.45


def _publisher_of_book(candidate: FieldCandidate) -> FieldCandidate:
    name = str(candidate.value)
    if candidate.evidence in (*_SITE_NAMES, PageSign.HOME):
        return replace(candidate, value=re.sub(r"(?:['’]s)? documentation$", "", name), chance=candidate.chance * 0.55)
    if candidate.evidence == PageSign.COPYRIGHT:
        return _scaled(candidate, 0.3) if is_personal(name) else replace(candidate, chance=candidate.chance**0.5)
    return candidate


def _home_names(home: Evidence) -> list[FieldCandidate]:
    """A home page is mostly called after its site."""
    names = [site_name(text) for text in (home.titles.window, *home.titles.main[:1])] if home.titles else []
    return [
        FieldCandidate(name, chance, PageSign.HOME) for name, chance in zip(names, (0.4, 0.2), strict=False) if name
    ]


def _titles(evidence: Evidence, profile: SiteProfile, work_title: str) -> list[FieldCandidate]:
    titles = evidence.titles or TitleEvidence()
    names = {*titles.site_keys, squeezed(work_title)} - {""}
    if (home := profile.page_at(evidence.home)) and home.titles and not evidence.is_home:
        names |= {squeezed(home.titles.window), squeezed(site_name(home.titles.window))} - {""}
    return title_candidates(
        titles, lambda text: is_among(text, names) or profile.repeats_name(text), knows_site=profile.is_known
    )


def _dates(evidence: Evidence, profile: SiteProfile) -> list[FieldCandidate]:
    """A date that most pages give is the day of the visit, or of the site's last build."""
    return [
        _scaled(each, 0.6 if each.evidence in (*_DECLARED, PageSign.ADDRESS, PageSign.CHANGE) else 0.3)
        if profile.repeats("published", each) and profile.is_known
        else each
        for each in evidence.candidates.get("published", ())
    ]


def _in_order(dates: list[FieldCandidate]) -> list[FieldCandidate]:
    """The first that is likely enough. Only a date in another year is a rival."""
    if not (best := next((each for each in dates if each.chance > RUNNER_UP), None)):
        return dates
    rivals = [each for each in dates if each.value[:4] != best.value[:4]]
    return [best, *(replace(each, chance=min(each.chance, best.chance) * 0.85) for each in ranked(rivals))]


def _authors(
    evidence: Evidence, profile: SiteProfile, publishers: list[FieldCandidate], *, is_dated: bool
) -> list[FieldCandidate]:
    own = evidence.candidates.get("authors", ())
    shown = {value_key(each.value) for each in own if each.evidence not in _DECLARED}
    site = {value_key(each.value) for each in publishers[:1]}
    offered = []
    for each in own:
        key, name = value_key(each.value), each.value[0]
        is_everywhere = profile.repeats("authors", each) and profile.share_of("authors", each) >= _NEARLY_ALL
        if each.evidence == PageSign.AUTHOR_BOX and not is_dated:
            factor = 0.5
        elif not profile.is_known:
            factor = 1
        elif (key in site or profile.repeats_name(name)) and not is_organisation(name):
            factor = 0.6 if is_dated and is_personal(name) and each.evidence != PageSign.COPYRIGHT else 0.2
        elif not (is_personal(name) or is_organisation(name) or (name.isalpha() and name.istitle())):
            factor = 0.6  # an account's name
        elif is_everywhere and each.evidence == PageSign.META_TAG and key not in shown:
            factor = 0.6 if is_dated else 0.3  # whoever made the site or its theme
        else:
            factor = 0.8 if is_everywhere and not is_dated else 1
        offered.append(_scaled(each, factor))
    return offered


def _in_book(field: str, evidence: Evidence, front: Evidence | None, profile: SiteProfile) -> list[FieldCandidate]:
    """The page's own, or else the book's. What repeats in a book is the book's own, and so is its copyright line."""
    own = [_of_book(each) for each in evidence.candidates.get(field, ())]
    if any(each.chance >= 0.5 and each.evidence != PageSign.COPYRIGHT for each in own):
        return own
    of_book = [_scaled(_of_book(each), 0.95) for each in (front.candidates.get(field, ()) if front else ())]
    if field == "authors":
        of_book += [_scaled(each, 0.8) for each in profile.common(field)]
    return [*of_book, *own]


def _of_book(candidate: FieldCandidate) -> FieldCandidate:
    is_date = isinstance(candidate.value, str)
    if candidate.evidence == PageSign.COPYRIGHT:
        return replace(candidate, chance=0.45 if is_date else 0.6)
    if not is_date and not is_personal(candidate.value[0]):
        return _scaled(candidate, 0.7)
    return replace(candidate, chance=0.75) if candidate.evidence == PageSign.MARGIN else candidate


def _book(evidence: Evidence, profile: SiteProfile) -> BookEvidence | None:
    """A page may name only the section above it, which in turn names the book."""
    book = evidence.book
    if listed := profile.contents_listing(evidence.url):
        book = (
            replace(book, position=book.position or listed[1]) if book else BookEvidence(listed[0].url, "", listed[1])
        )
    elif not book and evidence.chapters:
        book = BookEvidence(evidence.url)
    for _ in range(_MAX_LEVELS):
        if book and (above := profile.page_at(book.front)) and above.book and not above.is_front:
            book = replace(above.book, position=book.position)
    return book


def _work_title(book: BookEvidence, evidence: Evidence, front: Evidence | None, profile: SiteProfile) -> str:
    """The heading of its front page, unless that is only "Preface" or the like, and the chapters call it otherwise."""
    named = [each for each in evidence.candidates.get("publisher", ()) if each.evidence == PageSign.WINDOW]
    window = evidence.titles.window if evidence.titles else ""
    repeated = [end for end in title_ends(window)[:2] if profile.repeats_name(end)]
    ends = [str(each.value) for each in named if each.chance > RUNNER_UP]
    name = without_version(book.title or next(iter([*repeated, *ends]), ""))
    if not (front and front.titles):
        return name
    headings = [pattern("sites", "around_a_name", "{}").sub("", text).rstrip("!") for text in front.titles.main[:3]]
    if alike := [heading for heading in headings if _shares_most_words(name, heading)]:
        return without_version(max(alike, key=len))
    if name and (book.title or front.is_home):
        return name
    return next((str(each.value) for each in _titles(front, profile, "")), name)


def _shares_most_words(name: str, heading: str) -> bool:
    ours, theirs = (set(re.findall(r"\w{2,}", text.lower())) for text in (name, heading))
    return len(ours & theirs) * 2 > len(ours) > 0


def _scaled(candidate: FieldCandidate, factor: float) -> FieldCandidate:
    return replace(candidate, chance=candidate.chance * factor)


def _as_runners_up(candidates: Iterable[FieldCandidate]) -> list[FieldCandidate]:
    return [replace(each, chance=min(each.chance, RUNNER_UP)) for each in candidates]
