"""Chooses a page's record from its evidence and its site's profile. It needs neither the page nor a database."""

from dataclasses import replace

from canon.publications import PageRole
from crawler.reading.candidates import RUNNER_UP, FieldCandidate, as_runners_up, scaled
from crawler.reading.document import Document, LargerWork
from crawler.reading.evidence import DECLARED_SIGNS, Evidence, PageSign, without_index
from crawler.reading.html.book import without_number
from crawler.reading.html.book_record import book_on_site, front_of, in_book, title_of_book
from crawler.reading.html.byline import may_be_person
from crawler.reading.html.publisher import is_collective, is_personal
from crawler.reading.html.role import role_of
from crawler.reading.html.site_publisher import publishers_of, with_fallbacks
from crawler.reading.html.title import titles_on_site
from crawler.reading.lexicon import is_only_a_word
from crawler.reading.names import is_organisation
from crawler.reading.record import LONE_SURE_CHANCE, choose, ranked, with_record
from crawler.reading.site_profile import SiteProfile, value_key
from crawler.reading.text import squeezed

_NEARLY_ALL = 0.8
_MAY_BE_A_BOX = (PageSign.HEADING, PageSign.LABEL)


def with_site(document: Document, evidence: Evidence, profile: SiteProfile) -> Document:
    """The document with its title, authors, date and publisher, the work that it is part of, and its role."""
    book = book_on_site(evidence, profile)
    front = front_of(book, evidence, profile) if book else None
    work_title = title_of_book(book, evidence, front, profile) if book else ""
    is_front = bool(book and without_index(book.front) == without_index(evidence.url))
    is_part = bool(work_title) and not is_front

    titles = titles_on_site(evidence, profile, work_title)
    title = str(titles[0].value) if titles else document.title
    if is_front and work_title:
        titles = [FieldCandidate(work_title, 0.85, PageSign.WORK), *as_runners_up(titles)]
    elif is_part:
        titles = [replace(each, value=without_number(str(each.value))) for each in titles]
    is_numbered = title != without_number(title) or bool(evidence.titles and evidence.titles.number)

    publishers = publishers_of(evidence, profile, work_title=work_title if book else None, front=front)
    site = str(publishers[0].value) if publishers else ""
    if book:
        publishers = with_fallbacks(publishers, front or evidence, work_title)
        authors, dates = in_book("authors", evidence, front, profile), in_book("published", evidence, front, profile)
    else:
        dates = _dates(evidence, profile)
        authors = _authors(evidence, profile, site, is_dated=bool(choose(dates).value))
    if evidence.role in (PageRole.HOME, PageRole.CONTACT) and profile.repeats_role(evidence.role):
        evidence = replace(evidence, role=None)  # the template gives every page that shape
    candidates = {"title": titles, "authors": authors, "published": _in_order(dates), "publisher": publishers}
    chosen = with_record(document, {name: tuple(offered) for name, offered in candidates.items()})
    # Many a page has no author or date, but a book that shows none has more likely been misread.
    missing = [name for name in candidates if book and not getattr(chosen, name)]
    return replace(
        chosen,
        doubtful=tuple(dict.fromkeys([*chosen.doubtful, *missing])),
        part_of=LargerWork(work_title, book.front, book.position) if book and is_part else None,
        page_role=None
        if is_front
        else role_of(evidence, without_number(title), site, is_part=is_part, is_numbered=is_numbered),
    )


def _dates(evidence: Evidence, profile: SiteProfile) -> list[FieldCandidate]:
    own = evidence.candidates.get("published", ())
    return [_date_on_site(each, profile) for each in own] if profile.is_known else list(own)


def _date_on_site(date: FieldCandidate, profile: SiteProfile) -> FieldCandidate:
    """A date that many pages give is the day of the visit, or of the site's last build."""
    if profile.repeats("published", date):
        return scaled(date, 0.6 if date.evidence in (*DECLARED_SIGNS, PageSign.ADDRESS, PageSign.CHANGE) else 0.3)
    if date.evidence == PageSign.COPYRIGHT and not any(
        each.evidence == date.evidence for each in profile.common("published")
    ):
        return replace(date, chance=0.4)  # each page has its own
    return replace(date, chance=max(date.chance, LONE_SURE_CHANCE)) if date.evidence == PageSign.CHANGE else date


def _in_order(dates: list[FieldCandidate]) -> list[FieldCandidate]:
    """The first that is likely enough. Only a date in another year is a rival."""
    if not (best := next((each for each in dates if each.chance > RUNNER_UP), None)):
        return dates
    rivals = [each for each in dates if each.value[:4] != best.value[:4]]
    return [best, *(replace(each, chance=min(each.chance, best.chance) * 0.85) for each in ranked(rivals))]


def _authors(evidence: Evidence, profile: SiteProfile, site: str, *, is_dated: bool) -> list[FieldCandidate]:
    own = evidence.candidates.get("authors", ())
    shown = {value_key(each.value) for each in own if each.evidence not in DECLARED_SIGNS}
    offered = []
    for each in own:
        name = each.value[0]
        is_everywhere = profile.repeats("authors", each) and profile.share_of("authors", each) >= _NEARLY_ALL
        is_unprinted = each.evidence in DECLARED_SIGNS and value_key(each.value) not in shown
        is_unlabelled = each.evidence in _MAY_BE_A_BOX or (each.evidence == PageSign.SIGN_OFF and not is_dated)
        if each.evidence == PageSign.AUTHOR_BOX and not is_dated:
            factor = 0.5
        elif not profile.is_known:
            factor = 1
        elif not is_organisation(name) and (squeezed(name) in squeezed(site) or profile.repeats_name(name)):
            # A person who gave the site its name writes its posts.
            factor = 0.6 if is_dated and is_personal(name) and each.evidence != PageSign.COPYRIGHT else 0.2
        elif is_unlabelled and profile.repeats("authors", each):
            factor = 0.5
        elif is_collective(name) or not _is_a_name(name, profile):
            factor = 0.5 if not is_organisation(name) else 0.3
        elif is_unprinted and each.evidence != PageSign.CITATION and profile.is_uploader(each):
            factor = 0.25
        elif is_everywhere and is_unprinted and each.evidence != PageSign.CITATION:
            factor = 0.6 if is_dated else 0.3  # it may be whoever made the site or its theme
        else:
            factor = 0.8 if is_everywhere and not is_dated else 1
        offered.append(scaled(each, factor))
    return offered


def _is_a_name(name: str, profile: SiteProfile) -> bool:
    """A given name alone will do, but not an account's name or the heading of a box."""
    stands_alone = name.isalpha() and name.istitle() and not is_only_a_word(name) and not profile.repeats_heading(name)
    return stands_alone or is_personal(name) or may_be_person(name) or is_organisation(name)
