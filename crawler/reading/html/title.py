"""Finds a page's title, without the name of its site."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import filterfalse

from resiliparse.parse.html import ElementNode

from crawler.reading.candidates import FieldCandidate
from crawler.reading.evidence import Evidence, PageSign, TitleEvidence
from crawler.reading.html.book import is_chapter
from crawler.reading.html.page import HtmlPage, is_among, text_of
from crawler.reading.pagination import without_page_number
from crawler.reading.site_profile import TITLE_SEPARATOR, SiteProfile
from crawler.reading.text import one_line, squeezed, unescaped
from crawler.reading.titles import as_heading, in_title_case, real_title
from crawler.reading.wordlists import pattern, table

TextTest = Callable[[str], bool]

_MAX_HEADINGS = 12
_MAX_MAKESHIFT = 4
_MAX_SITE_WORDS = 5
_SECTION_NUMBER = re.compile(r"^\d{1,2}(?:\.\d{1,2})+\. (?=[^\W\d])")
_LOGO = re.compile(r"site-title|logo|#blog-title$")
_PERMALINK_MARKS = "¶§#🔗 "


def title_of(page: HtmlPage) -> str:
    """The likeliest, going by the page alone. Every page is asked, so the usual case skips the lesser headings."""
    titles = _main_evidence(page)
    stated = [title for title in (*titles.shared, titles.window) if not page.is_site(title)]
    if title := titles.cited or _confirmed(list(filterfalse(page.is_site, titles.main)), stated):
        return _tidied(title, titles)
    return str(next((each.value for each in title_candidates(title_evidence(page), page.is_site, SiteProfile())), ""))


def title_evidence(page: HtmlPage) -> TitleEvidence:
    titles = _main_evidence(page)
    # Many a template keeps its first-level heading for the site's name, and marks the one that is the page's.
    marked = () if titles.main else _headings(page, _in_the_text("marked_heading"))
    return replace(
        titles,
        shared=(*titles.shared, *marked) if len(marked) == 1 else titles.shared,
        inner=_headings(page, "h1 > :not(a[rel=home], a[href='/'])"),
        lesser=_headings(page, _in_the_text("lesser_heading")),
        site_keys=tuple(sorted(page.site_keys)),
    )


def _main_evidence(page: HtmlPage) -> TitleEvidence:
    shared = [page.meta("og:title"), *page.linked("headline")[:1], page.meta("dc.title"), page.meta("twitter:title")]
    return TitleEvidence(
        cited=real_title(page.meta("citation_title", "bepress_citation_title", "eprints.title")),
        window=real_title(page.tree.title or ""),
        shared=tuple(dict.fromkeys(filter(None, map(real_title, shared)))),
        main=_headings(page, "h1"),
        number=next(map(text_of, page.selected("pages", "heading_number")), ""),
    )


def _tidied(title: str, titles: TitleEvidence) -> str:
    title = in_title_case(unescaped(_SECTION_NUMBER.sub("", title.removeprefix(titles.number + " "))))
    return without_page_number(title) if titles.is_paged else title


def makeshift_headings(page: HtmlPage, text: str) -> tuple[str, ...]:
    """What an old page uses for a heading: large or bold type, or just its first line."""
    opening = map(as_heading, text.split("\n", _MAX_MAKESHIFT)[:_MAX_MAKESHIFT])
    return tuple(
        dict.fromkeys(filter(None, [*_headings(page, _in_the_text("makeshift_heading"))[:_MAX_MAKESHIFT], *opening]))
    )


def title_candidates(titles: TitleEvidence, is_site: TextTest, profile: SiteProfile) -> list[FieldCandidate]:
    """The likeliest first. Once the site is known, a heading that it does not repeat is the page's own."""
    knows_site = profile.is_known
    main, inner, lesser = (list(filterfalse(is_site, each)) for each in (titles.main, titles.inner, titles.lesser))
    opening = TITLE_SEPARATOR.split(titles.window)[0]
    if is_site(opening):  # a heading may have it on a line above the title
        main = [_after_the_site(heading, opening) for heading in main]
    is_in_sections = sum(heading[0].isdigit() for heading in main) > 1
    stated = [title for title in (*titles.shared, titles.window) if title and not is_site(title)]
    bare = [_without_site(title, is_site, may_guess=title == titles.window and not knows_site) for title in stated]
    bare = [title for title in bare if not is_site(title) and not pattern("pages", "home").fullmatch(title)]
    stated = [*bare, *stated] if knows_site else stated

    def own(headings: Iterable[str]) -> list[str]:
        return [each for each in headings if not (is_site(each) or profile.repeats_heading(each))]

    own_main = [heading for heading in dict.fromkeys(own(main)) if not (bare and _is_section(heading))]
    own_lesser = list(filterfalse(_is_section, own(lesser)))
    headlines = [] if is_in_sections else main[:2]
    ranked = [
        (titles.cited, 0.97),
        (_confirmed(main, stated), 0.95),
        (_confirmed(inner, stated, only_at_start=True), 0.9),
        (_confirmed(lesser, stated, only_at_start=True), 0.9),
        (_confirmed(own(titles.makeshift), bare) if is_in_sections or not own_main else "", 0.8),
        (next((heading for heading in headlines if any(_alike(heading, title) for title in bare)), ""), 0.85),
        (own_main[0] if knows_site and len(own_main) == 1 else "", 0.72 if bare else 0.85),
        *((title, 0.6 if main or not knows_site else 0.72) for title in bare),
        *((heading, 0.6) for heading in own_main[:1]),
        *((heading, 0.55) for heading in (own_lesser[:1] if knows_site or not titles.window else ())),
        *((line, 0.4) for line in (own(titles.makeshift) if knows_site and not bare else ())),
        *((heading, 0.35) for heading in main[:1]),
        (_without_home(titles.window), 0.35),
    ]
    found: dict[str, FieldCandidate] = {}
    for title, chance in ranked:
        if title := _tidied(title, titles):
            # The order has decided, so the others are only runners-up.
            found.setdefault(squeezed(title), FieldCandidate(title, 0.25 if found else chance, PageSign.HEADING))
    return list(found.values())


def titles_on_site(evidence: Evidence, profile: SiteProfile, work_title: str) -> list[FieldCandidate]:
    titles = evidence.titles or TitleEvidence()
    names = {*titles.site_keys, squeezed(work_title)} - {""}
    if (home := profile.page_at(evidence.home)) and home.titles and not evidence.is_home:
        names |= {squeezed(home.titles.window)} - {""}
    opening, *rest = TITLE_SEPARATOR.split(titles.window)[::2]
    is_prefix = len(" ".join(rest).split()) > len(opening.split()) + 1 and profile.repeats_in_titles(opening)
    if is_prefix and not profile.repeats_in_titles(rest[-1]):
        names.add(squeezed(opening))
    return title_candidates(titles, lambda text: is_among(text, names) or profile.repeats_name(text), profile)


def site_after(title: str, page: HtmlPage) -> str:
    """The site's name, if the window's title is the page's title and then that name."""
    *rest, last = TITLE_SEPARATOR.split(one_line(page.tree.title or ""))
    named = "".join(rest)
    is_title = squeezed(title) in {squeezed(named), squeezed(named.lstrip("0123456789. "))} - {""}
    return last if is_title and _looks_like_a_site(last) else ""


def _in_the_text(key: str) -> str:
    selectors = table("pages")
    return f":is({', '.join(selectors[key])}):not({', '.join(selectors['no_heading'])})"


def _headings(page: HtmlPage, selector: str) -> tuple[str, ...]:
    texts = (_heading_text(page, heading) for heading in page.select(selector)[:_MAX_HEADINGS] if not _is_logo(heading))
    stripped = (text if text.endswith(("C#", "F#")) else text.strip(_PERMALINK_MARKS) for text in texts)
    return tuple(filter(None, map(real_title, stripped)))


def _is_logo(heading: ElementNode) -> bool:
    return bool(_LOGO.search(f"{heading.getattr('class')} #{heading.getattr('id')}"))


def _heading_text(page: HtmlPage, heading: ElementNode) -> str:
    """Less any permalink or button in it, or nothing if it leads to the home page."""
    text = text_of(heading)
    if heading.first_element_child is None:
        return text
    if page.select("a[href='/'], a[rel=home]", heading):
        return ""
    if page.select("br", heading):
        return one_line(re.sub(r"<[^<>]*>", "", heading.inner_text)) or text
    for mark in page.select(", ".join([*table("pages")["never_text"], *table("pages")["after_a_heading"]]), heading):
        text = text.removesuffix(text_of(mark)).strip() or text
    return text


def _after_the_site(heading: str, site: str) -> str:
    """Unless the name is the subject of a sentence, as in "Sample Trust opens a mill"."""
    rest = heading.removeprefix(site + " ")
    return rest if is_chapter(rest) else heading


def _is_section(heading: str) -> bool:
    return bool(pattern("pages", "opening_section").fullmatch(heading))


def _confirmed(headings: list[str], stated: list[str], *, only_at_start: bool = False) -> str:
    """The heading that a stated title repeats, with at most other whole parts round it."""
    for title in stated:
        parts = [squeezed(part) for part in re.split(rf"{TITLE_SEPARATOR.pattern}|:\s", title) if part]
        parts = [part for part in parts if part]
        runs = {"".join(parts[start:end]): start for start in range(len(parts[:6])) for end in range(start + 1, 9)}
        matches = [heading for heading in headings if squeezed(heading) in runs]
        # A short heading that ends the title is more likely the site's name.
        matches = [
            heading
            for heading in matches
            if (runs[squeezed(heading)] == 0 and (not only_at_start or len(heading) * 3 > len(title)))
            or len(heading) * 2 > len(title)
        ]
        if matches:
            return max(matches, key=len)
    return ""


def _alike(heading: str, title: str) -> bool:
    """Whether a title written for search engines is this heading in other words."""
    ours, theirs = (set(re.findall(r"\w{3,}", text.lower())) for text in (heading, title))
    if squeezed(heading).endswith(squeezed(title)) and len(title) * 2 > len(heading):
        return True
    return len(ours) >= 3 and len(ours & theirs) * 2 >= min(len(ours), len(theirs)) > 1


def _without_site(title: str, is_site: TextTest, *, may_guess: bool) -> str:
    pieces = TITLE_SEPARATOR.split(title)  # parts, with the separators between them
    if len(pieces) == 1:
        site, colon, rest = title.partition(": ")
        return rest if colon and is_site(site) else title
    whole = len(pieces)
    for start in range(2, len(pieces), 2):
        if is_site(pieces[start]) or is_site("".join(pieces[start:])):
            del pieces[start - 1 :]
            break
    if len(pieces) > 3 and is_site("".join(pieces[:3])):
        del pieces[:4]
    elif len(pieces) > 1 and is_site(pieces[0]):
        del pieces[:2]
    if len(pieces) > 1 and "|" in pieces[-2]:
        return max("".join(pieces).split("|"), key=lambda part: min(len(part.split()), 3)).strip()
    if len(pieces) == whole and may_guess and _looks_like_a_site(pieces[-1]):
        del pieces[-2:]
    return "".join(pieces).strip()


def _looks_like_a_site(part: str) -> bool:
    named = [word for word in part.split() if len(word) > 3]
    is_named = all(not word[0].islower() for word in named) or any(map(str.isdigit, part))
    return len(part.split()) <= _MAX_SITE_WORDS and is_named


def _without_home(title: str) -> str:
    parts = TITLE_SEPARATOR.split(title)[::2]
    return next((part for part in parts if not pattern("pages", "home").fullmatch(part)), title)
