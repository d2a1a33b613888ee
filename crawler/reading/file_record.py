"""Chooses a file's record with hints from the link and the page that led to it, and from its site."""

import re
from dataclasses import replace

from crawler.reading.candidates import RECORD_FIELDS, FieldCandidate
from crawler.reading.document import Document, Source
from crawler.reading.evidence import Evidence, PageSign
from crawler.reading.html.gather import host_home
from crawler.reading.html.site_publisher import publishers_of
from crawler.reading.record import choose, with_record
from crawler.reading.site_profile import SiteProfile
from crawler.reading.titles import title_from_outside

_MIN_TITLE_WORDS = 3
_MIN_SHARED_WORDS = 0.7
_SURE = 0.8
_FROM_LINK = 0.35
_FROM_LANDING_PAGE = 0.55
_FROM_SITE = 0.45  # sites also hold copies of other publishers' files


def file_evidence(document: Document, source: Source) -> Evidence:
    """A field that was not chosen from candidates, such as one from GROBID, has its value as the only one."""
    candidates = {}
    for name in RECORD_FIELDS:
        offered, value = document.candidates.get(name, ()), getattr(document, name)
        if value and choose(offered).value != value:
            chance = _FROM_LINK if name in document.doubtful else _SURE
            offered = (FieldCandidate(value, chance, PageSign.FILE),)
        candidates[name] = offered
    anchor = title_from_outside(Source(b"", anchor=source.anchor), "")
    is_title = len(anchor.split()) >= _MIN_TITLE_WORDS
    return Evidence(document.url, host_home(document.url), candidates, anchor=anchor if is_title else "")


def with_hints(document: Document, evidence: Evidence, profile: SiteProfile, referrer: Document | None) -> Document:
    """A page that has the file's title is its landing page, and describes it. Any other only links to it."""
    candidates = {name: list(evidence.candidates.get(name, ())) for name in RECORD_FIELDS}
    if evidence.anchor:
        candidates["title"].append(FieldCandidate(evidence.anchor, _FROM_LINK, PageSign.LINK))
    if referrer and any(_is_same_title(referrer.title, str(each.value)) for each in candidates["title"]):
        for name in RECORD_FIELDS:
            if (value := getattr(referrer, name)) and name not in referrer.doubtful:
                chance = _FROM_SITE if name == "publisher" else _FROM_LANDING_PAGE
                candidates[name].append(FieldCandidate(value, chance, PageSign.SITE))
    for best in publishers_of(replace(evidence, candidates={}), profile)[:1]:
        candidates["publisher"].append(FieldCandidate(best.value, min(best.chance, _FROM_SITE), PageSign.SITE))
    return with_record(document, {name: tuple(offered) for name, offered in candidates.items()})


def _is_same_title(one: str, other: str) -> bool:
    ours, theirs = (set(re.findall(r"\w+", title.casefold())) for title in (one, other))
    return len(ours & theirs) >= max(2, _MIN_SHARED_WORDS * max(len(ours), len(theirs)))
