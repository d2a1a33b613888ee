"""Weighs the candidates for a page's publisher by what the rest of its site says."""

import re
from dataclasses import replace

from crawler.reading.candidates import FieldCandidate, as_runners_up, scaled
from crawler.reading.evidence import DECLARED_SIGNS, Evidence, PageSign
from crawler.reading.html.publisher import is_personal, site_name
from crawler.reading.names import is_organisation
from crawler.reading.organisations import initials_of
from crawler.reading.record import LEAST_CHANCE, SURE_CHANCE, choose, ranked
from crawler.reading.site_profile import SiteProfile

_SITE_NAMES = (PageSign.META_TAG, PageSign.WINDOW, PageSign.MASTHEAD)
# What a work says of itself, and not of its site.
_OWN_WORD = (PageSign.CITATION, PageSign.IMPRINT, PageSign.TITLE_BLOCK)


def publishers_of(
    evidence: Evidence, profile: SiteProfile, *, work_title: str | None = None, front: Evidence | None = None
) -> list[FieldCandidate]:
    """The page's own candidates, weighed by whether the site repeats them, and those of the site and its home page."""
    own = evidence.candidates.get("publisher", ())
    offered = [_publisher_on_site(each, profile) for each in own]
    offered += [scaled(_publisher_on_site(each, profile), 0.8) for each in profile.common("publisher", evidence.url)]
    if home := profile.page_at(evidence.home):
        offered += [scaled(each, 0.7) for each in home.candidates.get("publisher", ())]
        offered += _home_names(home)
    if work_title is not None:  # in a book, whose title is mostly the site's name
        offered = [_publisher_of_book(each, work_title) for each in offered]
        offered += [
            each for each in (front.candidates.get("publisher", ()) if front else ()) if each.evidence in _OWN_WORD
        ]
    best = ranked(offered)
    if full := next((each for each in best[1:] if _spells_out(each, best[0])), None):
        best = [replace(full, chance=best[0].chance), *(each for each in best if each is not full)]
    owners = (each for each in best[1:] if _owns(each, best[0]) or _is_behind(each, best[0], work_title or ""))
    if owner := next(owners, None):
        best = [owner, *(each for each in best if each is not owner)]
    # A site's name and its owner's are both fair answers, so the second casts no doubt on the first.
    return [*best[:1], *as_runners_up(best[1:])]


def with_fallbacks(publishers: list[FieldCandidate], front: Evidence, work_title: str) -> list[FieldCandidate]:
    """With nothing better, a book is published by the body that wrote it, or stands as its chapters' container."""
    if choose(publishers).value:
        return publishers
    credited = (each.value[0] for each in ranked(front.candidates.get("authors", ())))
    name = next(filter(is_organisation, credited), work_title)
    return [FieldCandidate(name, 0.35, PageSign.WORK), *publishers]


def _is_behind(body: FieldCandidate, site: FieldCandidate, work_title: str) -> bool:
    """A book's title stands for its publisher only if no body is named."""
    name = str(body.value)
    is_body = is_organisation(name) or body.evidence in (PageSign.COPYRIGHT, PageSign.MASTHEAD, *_OWN_WORD)
    is_title = str(site.value) in work_title and not is_organisation(str(site.value))
    return is_title and is_body and name not in work_title and body.chance >= LEAST_CHANCE


def _owns(holder: FieldCandidate, site: FieldCandidate) -> bool:
    """Whether a site such as "SFI Tutorials" is named after the "Sample Forest Institute (SFI)" of its footer."""
    is_owner = holder.evidence == PageSign.COPYRIGHT and holder.chance >= SURE_CHANCE
    initials = re.search(r"\(([A-Z]{2,})\)", str(holder.value))
    return bool(is_owner and initials and site.evidence != PageSign.CITATION and initials[1] in str(site.value).split())


def _spells_out(full: FieldCandidate, site: FieldCandidate) -> bool:
    """Whether "Sample Forest Research Station" is "Sample FRS" in full."""
    letters = "".join(word.lower() if word.isupper() else initials_of(word) for word in str(site.value).split())
    is_short_for = any(word.isupper() for word in str(site.value).split()) and letters == initials_of(str(full.value))
    return is_short_for and len(letters) > 2 and is_organisation(str(full.value)) and site.evidence != PageSign.CITATION


def _publisher_on_site(candidate: FieldCandidate, profile: SiteProfile) -> FieldCandidate:
    if profile.repeats("publisher", candidate):
        return replace(candidate, chance=max(candidate.chance, _repeated_chance(candidate)))
    return (
        scaled(candidate, 0.5)
        if profile.is_known and candidate.evidence not in (*DECLARED_SIGNS, *_OWN_WORD)
        else candidate
    )


def _repeated_chance(candidate: FieldCandidate) -> float:
    name = str(candidate.value)
    if candidate.evidence == PageSign.COPYRIGHT:
        return 0.8 if is_organisation(name) else 0.4 if is_personal(name) else 0.6
    if candidate.evidence == PageSign.WINDOW:
        return 0.7 if candidate.chance > 0.05 else 0.62  # the end of a title is likelier than its beginning
    return 0.65 if candidate.evidence in DECLARED_SIGNS else 0.45


def _publisher_of_book(candidate: FieldCandidate, work_title: str) -> FieldCandidate:
    name = str(candidate.value)
    is_another_name = " " in name and work_title not in name and name not in work_title
    if candidate.evidence == PageSign.MASTHEAD and is_another_name:  # the logo of the body behind it
        return candidate
    if candidate.evidence in (*_SITE_NAMES, PageSign.HOME):
        return replace(candidate, value=re.sub(r"(?:['’]s)? documentation$", "", name), chance=candidate.chance * 0.55)
    if candidate.evidence == PageSign.COPYRIGHT:
        return scaled(candidate, 0.3) if is_personal(name) else replace(candidate, chance=candidate.chance**0.5)
    return candidate


def _home_names(home: Evidence) -> list[FieldCandidate]:
    """A home page is mostly called after its site."""
    names = [site_name(text) for text in (home.titles.window, *home.titles.main[:1])] if home.titles else []
    return [
        FieldCandidate(name, chance, PageSign.HOME) for name, chance in zip(names, (0.4, 0.2), strict=False) if name
    ]
