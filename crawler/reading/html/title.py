"""Finds a page's title, without the name of its site."""

import re

from crawler.reading.html.page import HtmlPage, text_of
from crawler.reading.text import one_line, squeezed
from crawler.reading.titles import real_title
from crawler.reading.wordlists import pattern, table

_MAX_HEADINGS = 12
_MAX_SITE_WORDS = 5
_SEPARATOR = re.compile(r"(\s(?:[-–—|·•»«›‹~/>]|::|--|\|\|)\s|\s?[|｜]\s?)")
_SECTION_NUMBER = re.compile(r"^\d{1,2}(?:\.\d{1,2})+\. (?=[^\W\d])")
_PERMALINK_MARKS = "¶§#🔗 "


def title_of(page: HtmlPage) -> str:
    title = _likeliest(page)
    for number in page.select("h1 > .section-number")[:1]:
        title = title.removeprefix(text_of(number) + " ")
    return _SECTION_NUMBER.sub("", title)


def site_after(title: str, page: HtmlPage) -> str:
    """The site's name, if the window's title is the page's title and then that name."""
    *rest, last = _SEPARATOR.split(one_line(page.tree.title or ""))
    named = "".join(rest)
    is_title = squeezed(title) in {squeezed(named), squeezed(named.lstrip("0123456789. "))} - {""}
    return last if is_title and _looks_like_a_site(last) else ""


def _likeliest(page: HtmlPage) -> str:
    if cited := real_title(page.meta("citation_title", "bepress_citation_title", "eprints.title")):
        return cited
    window = real_title(page.tree.title or "")
    shared = [page.meta("og:title"), *page.linked("headline")[:1], page.meta("dc.title"), page.meta("twitter:title")]
    stated = [title for title in map(real_title, [*shared, window]) if title and not page.is_site(title)]
    main, lesser = _headings(page, "h1"), _headings(page, "h2, h3")
    if confirmed := _confirmed(main, stated) or _confirmed(_headings(page, "h1 > *"), stated, only_at_start=True):
        return confirmed  # the second is a heading less its kicker or subtitle
    if confirmed := _confirmed(lesser, stated, only_at_start=True):
        return confirmed
    titles = [_without_site(title, page, is_window=title == window) for title in stated]
    if reworded := next((heading for heading in main[:2] if any(_alike(heading, title) for title in titles)), ""):
        return reworded
    titles = [title for title in titles if not pattern("pages", "home").fullmatch(title)]
    return next(iter([*titles, *main, *(lesser if not window else [])]), "") or _without_home(window)


def _headings(page: HtmlPage, selector: str) -> list[str]:
    found = []
    for heading in page.select(selector)[:_MAX_HEADINGS]:
        text = text_of(heading)
        for mark in page.select(", ".join(table("pages")["never_text"]), heading):
            text = text.removesuffix(text_of(mark))
        if page.select("br", heading):
            text = one_line(re.sub(r"<[^<>]*>", "", heading.inner_text)) or text
        text = real_title(text.strip(_PERMALINK_MARKS) if not text.endswith(("C#", "F#")) else text)
        is_logo = heading.matches("[class*=site-title], [class*=logo], [id*=logo], #site-title, #blog-title")
        if text and not is_logo and not page.select("a[href='/'], a[rel=home]", heading) and not page.is_site(text):
            found.append(text)
    return found


def _confirmed(headings: list[str], stated: list[str], *, only_at_start: bool = False) -> str:
    """The heading that a stated title repeats, with at most other whole parts round it."""
    for title in stated:
        parts = [squeezed(part) for part in re.split(rf"{_SEPARATOR.pattern}|:\s", title) if part]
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


def _without_site(title: str, page: HtmlPage, *, is_window: bool) -> str:
    pieces = _SEPARATOR.split(title)  # parts, with the separators between them
    if len(pieces) == 1:
        site, colon, rest = title.partition(": ")
        return rest if colon and page.is_site(site) else title
    whole = len(pieces)
    for start in range(2, len(pieces), 2):
        if page.is_site(pieces[start]) or page.is_site("".join(pieces[start:])):
            del pieces[start - 1 :]
            break
    if len(pieces) > 1 and page.is_site(pieces[0]):
        del pieces[:2]
    if len(pieces) > 1 and "|" in pieces[-2]:
        return max("".join(pieces).split("|"), key=lambda part: min(len(part.split()), 3)).strip()
    if len(pieces) == whole and is_window and _looks_like_a_site(pieces[-1]):
        del pieces[-2:]
    return "".join(pieces).strip()


def _looks_like_a_site(part: str) -> bool:
    named = [word for word in part.split() if len(word) > 3]
    is_named = all(not word[0].islower() for word in named) or any(map(str.isdigit, part))
    return len(part.split()) <= _MAX_SITE_WORDS and is_named


def _without_home(title: str) -> str:
    parts = _SEPARATOR.split(title)[::2]
    return next((part for part in parts if not pattern("pages", "home").fullmatch(part)), title)
