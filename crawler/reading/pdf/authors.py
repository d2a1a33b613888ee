"""Finds the authors on the first pages of a PDF."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from crawler.reading.bibliography import after_label
from crawler.reading.names import credited, has_credit, is_organisation, is_organisation_name, people, without_credit
from crawler.reading.pdf.layout import Block, Line, Sheet
from crawler.reading.pdf.title import COVER_WORDS, Title
from crawler.reading.text import ends_sentence, squeezed
from crawler.reading.wordlists import pattern

_MAX_LINES_TO_BYLINE = 12
_MAX_ORGANISATION_WORDS = 12


def authors_on(sheets: Sequence[Sheet], title: Title, embedded: Sequence[str]) -> tuple[str, ...]:
    """Tries the surest places first. `embedded` often names whoever typed the file, so it must also be printed."""
    sheet = sheets[title.page]
    printed = squeezed(" ".join(line.text for sheet in sheets for line in sheet.lines))
    stated = credited(embedded)
    stated = stated if all(" " in name and squeezed(name.split()[-1]) in printed for name in stated) else ()
    is_cover = sheet.words <= COVER_WORDS
    places: list[Sequence[str]] = [
        _after_credit(sheet) if is_cover else [],
        _under(title.lines, sheet),
        stated,
        _after_credit(sheet),
        *(_on_inner_page(inner, title) for inner in sheets[title.page + 1 :] if is_cover),
        _over(title.lines, sheet),
    ]
    found = credited(next(filter(None, places), []))
    # A publisher's list knows where each name ends, and has those that the layout hid.
    return stated if len(stated) > max(1, len(found)) else found


def organisation_on(sheets: Sequence[Sheet], title: Title) -> str:
    """The body that issued a report: the most prominent that its cover names."""
    named = [
        (line.size, name)
        for sheet in sheets[title.page : title.page + 1]
        for block in sheet.blocks
        for number, line in enumerate(block[:4])
        if line not in title.lines and (name := _organisation(block[number:]))
    ]
    return max(named, key=lambda pair: pair[0], default=(0, ""))[1]


def _organisation(block: Block) -> str:
    text = block[0].text
    if len(block) > 1 and text.lower().endswith((" of", " and", " for", " the", "&")):
        text += " " + block[1].text
    text = pattern("names", "issued", r"^(?:{}):? (?:the )?").sub("", without_credit(text))
    name = next(
        (part.strip() for part in text.replace("|", ",").replace("•", ",").split(",") if is_organisation(part)), ""
    )
    name = name.removeprefix("and ").removeprefix("the ").rstrip("®.")
    is_in_prose = sum(len(word) > 3 and word.islower() for word in text.split()) > 2
    is_name = 1 < len(name.split()) <= _MAX_ORGANISATION_WORDS and is_organisation_name(name) and not is_in_prose
    is_name = is_name and not re.search(r"[\d:]|^(?:Also|Submitted|Masters?|Bachelor|Doctor\w*) ", name)
    return (name.title() if name.isupper() and len(name) > 20 else name) if is_name else ""


def _under(title: Block, sheet: Sheet) -> list[str]:
    """The first names under the title, and all that are set in the same type before the text begins."""
    left, right = min(line.left for line in title), max(line.right for line in title)
    lines = [line for line in sheet.lines if line.y > title[-1].y + 1 and line not in title]
    head = list(takewhile(lambda line: not (line.left < right and line.right > left and _opens_text(line)), lines))
    head += _in_margin(lines[len(head) :], head)
    near = [line for line in head if line.left < right and line.right > left][:_MAX_LINES_TO_BYLINE]
    bylines = [line for line in near if people(line.unmarked) and not _is_someone_else(line, sheet)]
    if not bylines:
        return []
    # A subtitle of two or three words can look like a name; a line with marks or initials leaves no doubt.
    first = next(
        (line for line in bylines[:2] if _is_surely_byline(line) and line.size > 0.6 * bylines[0].size), bylines[0]
    )
    if not _is_surely_byline(first) and first.size > 0.9 * title[0].size and sheet.words > COVER_WORDS:
        return []
    if (
        len(people(bylines[0].unmarked)) == 1
        and bylines[0].size >= first.size
        and not _could_be_subtitle(bylines[0], title)
    ):
        first = bylines[0]
    alike = [line for line in head if line.y >= first.y - 2 and line.is_sized_like(first) and line.bold == first.bold]
    return list(_names([line for line in alike if not _is_someone_else(line, sheet)], first))


def _in_margin(rest: Sequence[Line], head: Sequence[Line]) -> list[Line]:
    """Some journals list the authors down the margin, beside the abstract."""
    if not rest or any(people(line.unmarked) and line.right > rest[0].left for line in head):
        return []
    return list(takewhile(lambda line: not _opens_text(line), (line for line in rest if line.right < rest[0].left)))


def _could_be_subtitle(line: Line, title: Block) -> bool:
    return line.y - title[-1].y < 2.2 * title[-1].size and line.size >= 14


def _is_surely_byline(line: Line) -> bool:
    return has_credit(line.text) or any(mark in line.unmarked for mark in (",", ".", "*", "∗"))


def _is_someone_else(line: Line, sheet: Sheet) -> bool:
    """Whether the line is under a label such as "Supervisor" or "Prepared for"."""
    above = [other for other in sheet.lines if 0 < line.y - other.y < 3 * line.size and other.overlaps(line)]
    return any(pattern("names", "other_role", r"(?:{})\W*").fullmatch(other.text) for other in above[-1:])


def _opens_text(line: Line) -> bool:
    labels = ("abstract", "summary", "keywords", "opening")
    lower_case = [word for word in line.text.split() if len(word) > 3 and word.islower() and word.isalpha()]
    is_prose = len(lower_case) >= 7 and not is_organisation(line.text)
    return is_prose or any(after_label(line.text, label) is not None for label in labels)


def _names(lines: Sequence[Line], first: Line) -> Iterator[str]:
    """The names in a byline that wraps, or that is set out in rows with an address under each name."""
    groups: list[list[Line]] = []
    for line in lines:
        above = next((group for group in reversed(groups) if group[-1].overlaps(line)), None)
        if above and line.y - above[-1].y < 2.3 * line.size:
            above.append(line)
        elif line.y - max((group[-1].y for group in groups), default=line.y) < 7 * line.size and (
            line.overlaps(first)
            or any(abs(group[0].y - line.y) < 3 for group in groups)
            or line.y - first.y < 3
            or len(groups) > 1
        ):
            groups.append([line])
    for group in groups:
        yield from _names_in_group(group)


def _names_in_group(lines: Sequence[Line]) -> list[str]:
    byline = lines[0].unmarked
    for line in lines[1:]:
        last = byline.rstrip().rpartition(",")[2].rpartition(" and ")[2]
        opening = line.unmarked.partition(",")[0].partition(" and ")[0]
        # A name is broken across the lines if either half is no name by itself.
        is_broken = last.strip() and ("," in byline or " and " in byline) and not (people(last) and people(opening))
        longer = byline + ("" if byline.endswith("-") else " " if is_broken else ", ") + line.unmarked
        if is_organisation(opening) or (not people(line.unmarked) and people(longer) == people(byline)):
            break
        if line.unmarked.startswith(",") and not byline.endswith(("and", "&")) and len(people(line.unmarked)) < 2:
            break
        byline = longer
    return people(byline)


def _after_credit(sheet: Sheet) -> list[str]:
    """Whoever follows "Prepared by", on the same line or under it."""
    for line in sheet.lines:
        if not has_credit(line.text) or (ends_sentence(line.text) and len(line.text) > 80):
            continue
        first = line if without_credit(line.text) else next(sheet.below(line), None)
        if first is None:
            continue
        block = next(block[block.index(first) :] for block in sheet.blocks if first in block)
        following = [other for other in sheet.below(first) if other.is_sized_like(first) and other.bold == first.bold]
        following = list(takewhile(lambda other: not _is_someone_else(other, sheet), following))
        if people(first.unmarked):
            return list(_names([first, *following], first))
        if organisation := _organisation(block):
            return [organisation]
    return []


def _on_inner_page(sheet: Sheet, title: Title) -> list[str]:
    """Behind a cover there is often a title page, which repeats the title over the authors."""
    key = squeezed(title.text)
    again = (block for block in sheet.blocks if squeezed("".join(line.text for line in block)) == key)
    return _after_credit(sheet) or next((_under(block, sheet) for block in again), [])


def _over(title: Block, sheet: Sheet) -> list[str]:
    above = [line for line in sheet.lines if 0 < title[0].y - line.y < 6 * title[0].size and line.overlaps(title[0])]
    return next(
        (people(line.unmarked) for line in above[-1:] if _is_surely_byline(line) or sheet.words <= COVER_WORDS), []
    )
