"""Gathers the bodies that may have published a PDF, from its imprint, cover, letterhead and addresses."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import filterfalse, islice, pairwise

from crawler.reading.candidates import FieldCandidate, scaled
from crawler.reading.lexicon import is_ordinary, is_place
from crawler.reading.names import is_organisation, is_surely_person, people
from crawler.reading.organisations import (
    initials_of,
    is_a_body,
    is_subunit,
    is_well_known,
    known_body,
    name_at_start,
    organisations_in,
)
from crawler.reading.pdf.display import contents_of
from crawler.reading.pdf.front_matter import FrontMatter, is_prose
from crawler.reading.pdf.imprint import COPYRIGHT, in_margin
from crawler.reading.pdf.layout import Block, Sheet
from crawler.reading.pdf.prose import Dehyphenator
from crawler.reading.pdf.publisher_names import (
    MAX_NAMES,
    short_name,
    spelt_out,
    support_of,
    under_one_name,
    weighed_by_rank,
    with_its_unit,
)
from crawler.reading.pdf.title import COVER_WORDS
from crawler.reading.text import squeezed
from crawler.reading.wordlists import pattern, words

_MAX_OFFERED = 6
_MAX_LATER_LINES = 200
_SEARCHED_CHARS = 15_000
_HEAD = 0.33  # of the page's height
_STACKED_WORDS = 3
_EVENT_LINES = 5
_SHORT_LINE_WORDS = 9
_HOST = re.compile(r"(?:@|www\.|https?://)((?:[a-z\d-]{1,40}\.){1,5})[a-z]{2,6}\b", re.IGNORECASE)
_CITED_PAGE = re.compile(r"(?:https?://|www\.)[^\s/]{1,100}/+[^\s/]{1,100}/\S+")
_TWO_CAPITALS = re.compile(r"[A-ZÉ]\w+ (?:[a-z]{1,3} ){0,2}[A-ZÉ]\w")
_SENTENCE_END = re.compile(r"(?<=[a-z)]{3})\. ")
_INITIALS_OF_A_BODY = re.compile(r"\b(?:U\.?S\.? )?(?P<initials>[A-Z]{3}[A-Za-z]{0,4})\b")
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
        *_known_by_initials(front, text),
        *_governments(front, text),
    ]
    found = under_one_name(_less_hosts([each for each in found if each.value], front), text)
    found += _borne_out_by_addresses(list(dict.fromkeys(str(each.value) for each in found)), text, url)
    found += _by_short_name(found, front, text)
    found = weighed_by_rank(spelt_out(_less_its_subject(found, front), text))
    found = with_its_unit(found, [name for name, _ in _display_names(front.title_page, front)])
    best = {name for name, _ in support_of(found).most_common(_MAX_OFFERED)}
    return tuple(dict.fromkeys(each for each in found if each.value in best))


def _stated(front: FrontMatter) -> Iterator[FieldCandidate]:
    for line, following in pairwise([*front.opening, *front.back, ""]):
        for label, chance in (("published_by", 0.8), ("made_by", 0.4)):
            if match := pattern("organisations", label, r"\b(?:{})(?!\w)\s?:?").search(line):
                name = _body_after(line[match.end() :], following)
                is_label = match.start() == 0 or line[: match.start()].lower().startswith(("this ", "©"))
                if is_organisation(name) or (
                    is_label and (label == "published_by" or name.partition(" ")[0].isupper())
                ):
                    yield FieldCandidate(name, chance if is_label else chance / 2, label.replace("_", " "))
    if front.citation:
        for name in organisations_in(front.citation.source):
            yield FieldCandidate(name, 0.55, "suggested citation")
    for author in front.properties.authors:
        for name in organisations_in(author):
            yield FieldCandidate(name, 0.4, "file's properties")


def _rights_holders(front: FrontMatter) -> Iterator[FieldCandidate]:
    for line, following in pairwise([*front.opening, *front.back, ""]):
        if match := COPYRIGHT.search(line):
            name = _body_after(line[match.end() :], following)
            is_dated = re.search(r"\d{4}", line)
            # Without a year, the sign may be a picture's credit, or a bullet misread by OCR.
            if is_dated or (not front.is_scan and name):
                chance = 0.75 if is_dated else 0.55 if is_organisation(name) else 0.25
                yield FieldCandidate(name, chance, "copyright line")


def _body_after(rest: str, following: str) -> str:
    name = name_at_start(f"{rest} {following}" if not rest.strip() or _goes_on(rest, following) else rest)
    return "" if _is_person(name) else name


def _is_person(text: str) -> bool:
    return any(map(is_surely_person, people(text)))


def _displayed(front: FrontMatter) -> Iterator[FieldCandidate]:
    for sheet in front.sheets:
        is_first = sheet is front.title_page
        place = 0
        for name, is_prominent in _display_names(sheet, front):
            chance = (0.72 if is_prominent else 0.3) if is_first else (0.3 if is_prominent else 0.12)
            yield FieldCandidate(name, chance * 0.9 ** min(place, 5), "first page" if is_first else "inner page")
            place += not is_subunit(name)
            if is_first and is_prominent and is_well_known(name):
                yield FieldCandidate(name, 0.3, "well-known body")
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


def _less_its_subject(found: list[FieldCandidate], front: FrontMatter) -> list[FieldCandidate]:
    """A manual keeps naming its program, and gives the program's address. That does not make it a body."""
    title = squeezed(front.title.text) if front.title else ""

    def is_subject(each: FieldCandidate) -> bool:
        name = str(each.value)
        is_in_passing = each.evidence.startswith(("address in", "initials in"))
        return is_in_passing and squeezed(name) in title and not (is_organisation(name) or known_body(name))

    return [scaled(each, 0.4) if is_subject(each) else each for each in found]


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
        is_begun = is_narrow and texts and not any(organisations_in(texts[-1])) and not _is_person(texts[-1])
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
    for place, name in enumerate(list(dict.fromkeys(_names_in(paragraphs)))[:MAX_NAMES]):
        times = max(1, text.count(name)) + short_names[short_name(name, text)]
        yield FieldCandidate(name, min(0.4, 0.17 + 0.07 * math.log2(times)) + 0.1 / (place + 1), "text")


def _recurring(front: FrontMatter) -> Iterator[FieldCandidate]:
    """The bodies that the later pages keep naming. They are there to be offered if the first pages name none."""
    lines = (line for page in front.pages[len(front.sheets) :] for line in page if _TWO_CAPITALS.search(line))
    for name, times in Counter(_names_in(islice(lines, _MAX_LATER_LINES))).most_common(_MAX_OFFERED):
        yield FieldCandidate(name, min(0.32, 0.02 + 0.06 * times), "later pages")


def _known_by_initials(front: FrontMatter, text: str) -> Iterator[FieldCandidate]:
    """The well-known body that a work names most, if it does so from the first page on."""
    named = [match for match in _INITIALS_OF_A_BODY.finditer(text) if known_body(match["initials"])]
    for initials, times in Counter(match["initials"] for match in named).most_common(1):
        if any(initials in _SHORT_NAME.findall(line.text) for line in front.title_page.lines):
            printed = Counter(match[0] for match in named if match["initials"] == initials).most_common(1)[0][0]
            yield FieldCandidate(printed, min(0.45, 0.2 + 0.05 * times), "well-known initials")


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


def _borne_out_by_addresses(names: list[str], text: str, url: str) -> list[FieldCandidate]:
    """A body gives its own web and e-mail addresses. If only a logo names it in full, its short name must do."""
    found = []
    unlinked = _HOST.sub(" ", text)
    for evidence, place in (("address in the text", _CITED_PAGE.sub("", text)), ("address of the file", url)):
        labels = Counter(label for host in _HOST.findall(place) for label in host.lower().split(".") if len(label) > 2)
        for label in [label for label in labels if label not in words("organisations", "common_sites")][:MAX_NAMES]:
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
    names = {short_name(str(each.value), text): each.value for each in found} | {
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
    is_abbreviation = label == short_name(name, text) or (len(label) > 2 and initials_of(name).endswith(label))
    return is_abbreviation or label == key or (len(label) > 3 and not is_ordinary(label) and label in key)


def _names_in(texts: Iterable[str]) -> Iterator[str]:
    """The bodies in some lines or paragraphs, less those that are only thanked."""
    sentences = (sentence for text in texts for sentence in _SENTENCE_END.split(text))
    kept = filterfalse(pattern("organisations", "thanks").search, sentences)
    return (name for sentence in kept for name in organisations_in(sentence))
