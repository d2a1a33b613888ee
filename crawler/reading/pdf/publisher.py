"""Gathers the bodies that may have published a PDF, from its imprint, cover, letterhead and addresses."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice, pairwise

from crawler.reading.candidates import FieldCandidate
from crawler.reading.lexicon import is_only_a_word, is_ordinary, is_place
from crawler.reading.names import is_organisation, is_surely_person, people
from crawler.reading.organisations import (
    capitalised_runs,
    initials_of,
    is_a_body,
    is_subunit,
    name_at_start,
    organisations_in,
)
from crawler.reading.pdf.display import contents_of
from crawler.reading.pdf.front_matter import FrontMatter, is_prose
from crawler.reading.pdf.imprint import in_margin
from crawler.reading.pdf.layout import Block, Sheet
from crawler.reading.pdf.prose import Dehyphenator
from crawler.reading.pdf.title import COVER_WORDS
from crawler.reading.text import squeezed
from crawler.reading.titles import in_title_case
from crawler.reading.wordlists import pattern, words

_MAX_OFFERED = 6
_MAX_NAMES = 60
_MAX_LATER_LINES = 200
_SEARCHED_CHARS = 15_000
_HEAD = 0.33  # of the page's height
_STACKED_WORDS = 3
_EVENT_LINES = 5
_SHORT_LINE_WORDS = 9
_COPYRIGHT = re.compile(r"(?:©|ⓒ|\(c\)(?= ?\d{4})|\bcopyright\b(?= ?[©\d(]))(?:\W|\d|copyright|\(c\)|\bby\b)*", re.I)
_HOST = re.compile(r"(?:@|www\.|https?://)((?:[a-z\d-]{1,40}\.){1,5})[a-z]{2,6}\b", re.IGNORECASE)
_CITED_PAGE = re.compile(r"(?:https?://|www\.)[^\s/]{1,100}/+[^\s/]{1,100}/\S+")
_TWO_CAPITALS = re.compile(r"[A-ZÉ]\w+ (?:[a-z]{1,3} ){0,2}[A-ZÉ]\w")
_SHORT_NAME = re.compile(r"\b[A-Z][A-Za-z]*[A-Z][A-Za-z]*\b")


def publisher_candidates(front: FrontMatter, url: str) -> tuple[FieldCandidate, ...]:
    text = front.mender.joined(front.opening)[:_SEARCHED_CHARS] + " | " + front.mender.joined(front.back)
    found = [
        *_stated(front),
        *_rights_holders(front),
        *_displayed(front),
        *_over_an_address(front),
        *_mentioned(front, text),
        *_recurring(front),
        *_governments(front, text),
    ]
    found = _under_one_name(_less_hosts([each for each in found if each.value], front), text)
    found += _borne_out_by_addresses(list(dict.fromkeys(str(each.value) for each in found)), text, url)
    found += _by_short_name(found, front, text)
    found = _weighed_by_rank(_spelt_out(found, text))
    best = {name for name, _ in _support(found).most_common(_MAX_OFFERED)}
    return tuple(dict.fromkeys(each for each in found if each.value in best))


def _stated(front: FrontMatter) -> Iterator[FieldCandidate]:
    for line, following in pairwise([*front.opening, *front.back, ""]):
        for label, chance in (("published_by", 0.8), ("made_by", 0.4)):
            if match := pattern("organisations", label, r"\b(?:{})(?!\w)\s?:?").search(line):
                name = _body_after(line[match.end() :], following)
                is_label = match.start() == 0 or line[: match.start()].lower().startswith(("this ", "©"))
                if is_organisation(name) or (is_label and (label == "published_by" or name.isupper())):
                    yield FieldCandidate(name, chance if is_label else chance / 2, label.replace("_", " "))
    if front.citation:
        for name in organisations_in(front.citation.source):
            yield FieldCandidate(name, 0.55, "suggested citation")
    for author in front.properties.authors:
        for name in organisations_in(author):
            yield FieldCandidate(name, 0.4, "file's properties")


def _rights_holders(front: FrontMatter) -> Iterator[FieldCandidate]:
    for line, following in pairwise([*front.opening, *front.back, ""]):
        if match := _COPYRIGHT.search(line):
            name = _body_after(line[match.end() :], following)
            is_dated = re.search(r"\d{4}", line)
            # Without a year, the sign may be a picture's credit, or a bullet misread by OCR.
            if is_dated or (not front.is_scan and name):
                chance = 0.75 if is_dated else 0.55 if is_organisation(name) else 0.25
                yield FieldCandidate(name, chance, "copyright line")


def _body_after(rest: str, following: str) -> str:
    name = name_at_start(f"{rest} {following}" if not rest.strip() or _goes_on(rest, following) else rest)
    return "" if any(map(is_surely_person, people(name))) else name


def _displayed(front: FrontMatter) -> Iterator[FieldCandidate]:
    for sheet in front.sheets:
        is_first = sheet is front.title_page
        place = 0
        for name, is_prominent in _display_names(sheet, front):
            chance = (0.72 if is_prominent else 0.3) if is_first else (0.3 if is_prominent else 0.12)
            yield FieldCandidate(name, chance * 0.9 ** min(place, 5), "first page" if is_first else "inner page")
            place += not is_subunit(name)
    for name in _names_in(front.running_heads):
        yield FieldCandidate(name, 0.45, "running head")
    for name in _names_in(line for line in front.back if len(line.split()) <= _SHORT_LINE_WORDS):
        yield FieldCandidate(name, 0.3, "last page")


def _over_an_address(front: FrontMatter) -> Iterator[FieldCandidate]:
    """A name that does not say what kind of body it is may yet show itself by the address under it."""
    is_address = pattern("organisations", "address", "(?:{})").match
    title = squeezed(front.title.text) if front.title else ""
    for line, following in pairwise([*front.opening, "", *front.back]):
        if (
            is_address(following)
            and not is_address(line)
            and _body_after(line, "") == line
            and squeezed(line) not in title
        ):
            yield FieldCandidate("" if people(line) or is_place(line) else line, 0.33, "postal address")


def _less_hosts(found: list[FieldCandidate], front: FrontMatter) -> list[FieldCandidate]:
    """A body that is named with a conference was the host of a talk, and did not issue it."""
    blocks = (" ".join(line.text for line in block) for block in front.title_page.blocks if len(block) <= _EVENT_LINES)
    events = " ".join(filter(pattern("organisations", "event").search, blocks))
    return [
        FieldCandidate(c.value, 0.35, "host of an event") if str(c.value) in events and c.chance > 0.2 else c
        for c in found
    ]


def _display_names(sheet: Sheet, front: FrontMatter) -> Iterator[tuple[str, bool]]:
    """The names that stand apart from the text, and whether each is on a cover, in a letterhead or at the foot."""
    skipped = contents_of(sheet).union(front.title.lines if front.title else ())
    for block in sheet.blocks:
        lines = [line for line in block if line not in skipped]
        is_cover = sheet.words <= COVER_WORDS
        if lines and (is_cover or not is_prose(lines)):
            is_prominent = is_cover or lines[0].y < _HEAD * sheet.height or in_margin(lines[-1], sheet)
            yield from ((name, is_prominent) for name in _names_in(_unstacked(lines, front.mender)))


def _unstacked(block: Block, mender: Dehyphenator) -> list[str]:
    """A block's lines, with a name that is broken over several of them put together."""
    texts: list[str] = []
    is_narrow = all(len(line.text.split()) <= _STACKED_WORDS or line.text[-1].isdigit() for line in block)
    for line in block:
        text = re.sub(r"^\d(?=[A-Z])", "", line.text)
        is_begun = is_narrow and texts and not any(organisations_in(texts[-1])) and not people(texts[-1])
        if texts and (is_begun or _goes_on(texts[-1], text)):
            texts[-1] = mender.joined([texts[-1], text])
        else:
            texts.append(text)
    return texts


def _goes_on(line: str, following: str) -> bool:
    ends = {line.rstrip().rpartition(" ")[2].lower(), following.partition(" ")[0].lower().removesuffix("the")}
    is_long = len(line.split()) > _SHORT_LINE_WORDS
    return is_long or following[:1].islower() or not ends.isdisjoint(words("organisations", "links"))


def _mentioned(front: FrontMatter, text: str) -> Iterator[FieldCandidate]:
    """A body speaks of itself early and often, in full and then by its initials."""
    paragraphs = (
        front.mender.joined([line.text for line in block])
        for sheet in front.sheets
        for block in sheet.blocks
        if is_prose(block)
    )
    short_names = Counter(map(str.lower, _SHORT_NAME.findall(text)))
    for place, name in enumerate(list(dict.fromkeys(_names_in(paragraphs)))[:_MAX_NAMES]):
        times = max(1, text.count(name)) + short_names[_short_name(name, text)]
        yield FieldCandidate(name, min(0.4, 0.17 + 0.07 * math.log2(times)) + 0.1 / (place + 1), "text")


def _recurring(front: FrontMatter) -> Iterator[FieldCandidate]:
    """The bodies that the later pages keep naming. They are there to be offered if the first pages name none."""
    lines = (line for page in front.pages[len(front.sheets) :] for line in page if _TWO_CAPITALS.search(line))
    for name, times in Counter(_names_in(islice(lines, _MAX_LATER_LINES))).most_common(_MAX_OFFERED):
        yield FieldCandidate(name, min(0.32, 0.02 + 0.06 * times), "later pages")


def _governments(front: FrontMatter, text: str) -> Iterator[FieldCandidate]:
    """A town that a work names in its title, or keeps naming, is usually the one that issued it."""
    named = pattern("organisations", "government", r"\b((?:{}) (?-i:[A-ZÉ][\w-]+))((?-i: [A-Z][a-z]+)?)").findall(text)
    for start, times in Counter(start for start, _ in named).most_common(1):
        # A second word is part of the name if it always follows.
        endings = {ending for each, ending in named if each == start}
        name = start + endings.pop() if len(endings) == 1 else start
        if times > 1 and is_a_body(name):
            is_in_title = front.title and squeezed(name) in squeezed(front.title.text)
            yield FieldCandidate(name, 0.45 if is_in_title else 0.35, "government named throughout")


def _short_name(name: str, text: str) -> str:
    """As the text gives it in brackets, or else the initials."""
    given = re.search(rf"{re.escape(name)}(?:[’']s)? \((\w{{2,12}})\)", text)
    return given[1].lower() if given else initials_of(name)


def _borne_out_by_addresses(names: list[str], text: str, url: str) -> list[FieldCandidate]:
    """A body gives its own web and e-mail addresses. If only a logo names it in full, its short name must do."""
    found = []
    unlinked = _HOST.sub(" ", text)
    for evidence, place in (("address in the text", _CITED_PAGE.sub("", text)), ("address of the file", url)):
        labels = Counter(label for host in _HOST.findall(place) for label in host.lower().split(".") if len(label) > 2)
        for label in [label for label in labels if label not in words("organisations", "common_sites")][:_MAX_NAMES]:
            owners = [name for name in names if _is_site_of(label, name, text)]
            found += [FieldCandidate(name, 0.35, evidence) for name in owners]
            if not owners and (printed := _as_printed(label, unlinked)):
                chance = 0.27 + 0.03 * (labels[label] + unlinked.count(printed)) + 0.1 * (" " in printed)
                found.append(FieldCandidate(printed, min(0.45, chance), evidence))
    return found


def _as_printed(label: str, text: str) -> str:
    """ "Sample Woods" for the site samplewoods.org, if the text has that name."""
    spaced = re.compile(rf"\b{' ?'.join(squeezed(label))}\b", re.IGNORECASE)
    names = (name for name in spaced.findall(text) if name[:1].isupper() and not name.split()[-1].islower())
    return next((name for name in names if " " in name or not is_ordinary(name)), "")


def _by_short_name(found: list[FieldCandidate], front: FrontMatter, text: str) -> list[FieldCandidate]:
    """A body's initials may be all that is printed, in a notice, a running head or the file's properties."""
    names = {_short_name(str(each.value), text): each.value for each in found} | {
        str(c.value).lower(): c.value for c in found
    }
    places = {
        "notice": (0.45, pattern("organisations", "notice", r"(\b(?-i:[A-Z]{3,8})) (?:{})").findall(text)),
        "initials in the text": (
            0.11,
            [short for short, times in Counter(_SHORT_NAME.findall(text)).most_common(2) if times > 1],
        ),
        "initials in the running head": (0.25, _SHORT_NAME.findall(" ".join(front.running_heads))),
        "initials in the file's properties": (0.3, _SHORT_NAME.findall(" ".join(front.properties.authors))),
    }
    return [
        FieldCandidate(names.get(short.lower(), short), chance, evidence)
        for evidence, (chance, shorts) in places.items()
        for short in shorts
        if short.lower() in names or (len(short) > 2 and not is_ordinary(short) and short in text)
    ]


def _is_site_of(label: str, name: str, text: str) -> bool:
    key, label = squeezed(name), squeezed(label)
    is_abbreviation = label == _short_name(name, text) or (len(label) > 2 and initials_of(name).endswith(label))
    return is_abbreviation or label == key or (len(label) > 3 and not is_ordinary(label) and label in key)


def _under_one_name(found: list[FieldCandidate], text: str) -> list[FieldCandidate]:
    """ "FOREST SERVICE" and "Sample Forest Service" are one body, which goes by its better supported full name."""
    support = _support(found)
    names = [name for name, _ in support.most_common(_MAX_NAMES)]
    keys = {name: squeezed(name.replace("&", "and")) for name in names}
    spelt = {}
    for name in names:
        same = [other for other in names if keys[other].endswith(keys[name]) and support[other] >= 0.4 * support[name]]
        same += [
            other
            for other in names
            if keys[other] == keys[name] or (" " not in name and _short_name(other, text) == keys[name])
        ]
        spelt[name] = max(same, key=lambda other: (keys[other] != keys[name], not other.isupper(), support[other]))
    return [replace(each, value=in_title_case(spelt[spelt[str(each.value)]])) for each in found if each.value in spelt]


def _spelt_out(found: list[FieldCandidate], text: str) -> list[FieldCandidate]:
    """Puts "Sample Water Watch" for "SWW", if the text gives the one with the other in brackets."""
    full = {}
    for short in {str(each.value) for each in found if " " not in each.value}:
        before = re.search(rf"([^.,;:()|]{{5,120}}) \({re.escape(short)}\)", text)
        runs = list(capitalised_runs(before[1])) if before else []
        if before and runs and before[1].endswith(runs[-1]) and " " in runs[-1]:
            full[short] = runs[-1]
    return [replace(each, value=full.get(str(each.value), each.value)) for each in found]


def _weighed_by_rank(found: list[FieldCandidate]) -> list[FieldCandidate]:
    """A division gives way to the body that it is a part of, and a name such as "Forest Service" to a fuller one."""
    has_parent = any(each.chance > 0.4 and not is_subunit(str(each.value)) for each in found)

    is_top_level = pattern("organisations", "top_level").search
    has_top_level = any(each.chance > 0.4 and is_top_level(str(each.value)) for each in found)

    def weight(name: str) -> float:
        if has_top_level and not is_top_level(name) and pattern("organisations", "in_a_larger_body").match(name):
            return 0.7
        if is_subunit(name):
            return 0.5 if has_parent else 0.85
        return 0.75 if len(name.split()) == 2 and all(map(is_only_a_word, name.split())) else 1

    return [replace(each, chance=each.chance * weight(str(each.value))) for each in found]


def _support(found: Sequence[FieldCandidate]) -> Counter[str]:
    """The hundredths of chance that each name has, counting each kind of evidence once."""
    chances: dict[str, dict[str, float]] = defaultdict(dict)
    for each in sorted(found, key=lambda each: each.chance):
        chances[str(each.value)][each.evidence] = each.chance
    return Counter({name: round(100 * sum(each.values())) for name, each in chances.items()})


def _names_in(texts: Iterable[str]) -> Iterator[str]:
    return (name for text in texts for name in organisations_in(text))
