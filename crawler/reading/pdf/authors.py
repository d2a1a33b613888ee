"""Finds the authors on the first pages of a PDF."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, takewhile

from crawler.reading.bibliography import after_label
from crawler.reading.dates import date_in
from crawler.reading.lexicon import is_only_a_word
from crawler.reading.names import credited, has_credit, is_organisation, is_surely_person, people, without_credit
from crawler.reading.organisations import is_company, name_at_start
from crawler.reading.pdf.front_matter import FrontMatter
from crawler.reading.pdf.imprint import COPYRIGHT
from crawler.reading.pdf.layout import Block, Line, Sheet
from crawler.reading.pdf.title import COVER_WORDS, Title
from crawler.reading.text import ends_sentence, squeezed
from crawler.reading.wordlists import pattern, words

_MAX_LINES_TO_BYLINE = 12
_MAX_LISTED_LINES = 6
_MAX_WORDS_IN_A_ROW = 4
_HEAD_PARTS = re.compile(r" [|•·–—-] ")
_SENTENCE_END = re.compile(r"(?<=\w{3})\. ")


def authors_on(sheets: Sequence[Sheet], title: Title, embedded: Sequence[str]) -> tuple[str, ...]:
    """Tries the surest places first. `embedded` often names whoever typed the file, so it must also be printed."""
    sheet = sheets[title.page]
    printed = squeezed(" ".join(line.text for sheet in sheets for line in sheet.lines))
    stated = credited(embedded)
    is_printed = all(" " in name and squeezed(name.split()[-1]) in printed for name in stated)
    # One name is usually that of whoever saved the file, and who may be printed as a contact.
    stated = stated if is_printed and (len(stated) > 1 or _has_own_line(stated, sheet)) else ()
    stated = () if any("," in name or is_organisation(name) for name in stated) else stated
    is_cover = sheet.words <= COVER_WORDS
    places: list[Sequence[str]] = [
        _after_credit(sheet) if is_cover else [],
        _under(title.lines, sheet),
        stated,
        _after_credit(sheet),
        *(_on_inner_page(inner, title) for inner in sheets[title.page + 1 :] if is_cover),
        _over(title.lines, sheet),
        _anywhere(title.lines, sheet) if is_cover else [],
    ]
    named = [names for names in places if names]
    found = credited(next((names for names in named if len(names) > 1 or _is_sure(names[0])), next(iter(named), [])))
    # A publisher's list knows where each name ends, and has those that the layout hid.
    return stated if len(stated) > max(1, len(found)) else found


def _is_sure(name: str) -> bool:
    return " " in name and not is_organisation(name) and is_surely_person(name)


def _has_own_line(names: Sequence[str], sheet: Sheet) -> bool:
    lines = (line for line in sheet.lines if not _is_someone_else(line, sheet))
    return any(squeezed(without_credit(line.text)).startswith(squeezed(name)) for line in lines for name in names)


def _anywhere(title: Block, sheet: Sheet) -> list[str]:
    """A cover may have its authors in any corner."""
    lines = [line for line in sheet.lines if line not in title and not _is_someone_else(line, sheet)]
    first = next((line for line in lines if any(map(_is_sure, people(line.unmarked)))), None)
    return (
        list(_names([line for line in lines if line.y >= first.y and line.is_sized_like(first)], first))
        if first
        else []
    )


def credited_in(lines: Sequence[str]) -> tuple[str, ...]:
    """The people after a label such as "Authors:" or "Prepared by", as an imprint page or a colophon has them."""
    for number, line in enumerate(lines):
        rest = without_credit(line)
        if not has_credit(line) or not line[0].isupper() or len(line.removesuffix(rest).strip()) <= len("door"):
            continue
        listed = filter(None, [rest, *lines[number + 1 : number + _MAX_LINES_TO_BYLINE]])
        names = [name for names in takewhile(bool, map(people, listed)) for name in names]
        if any(map(is_surely_person, names)):
            return credited(names)
    return ()


def signed_by(front: FrontMatter) -> tuple[str, ...]:
    """A work that has no byline may name its author in its copyright line, or as a part of its running head."""
    notices = (line.text[sign.end() :] for line in front.title_page.lines if (sign := COPYRIGHT.match(line.text)))
    parts = (part for head in front.running_heads if len(parts := _HEAD_PARTS.split(head)) > 1 for part in parts)
    named = (people(_SENTENCE_END.split(text)[0]) for text in chain(notices, parts))
    return next((tuple(names) for names in named if names and all(map(_is_sure, names))), ())


def _organisation(block: Block) -> str:
    text = without_credit(block[0].text)
    if len(block) > 1 and text.lower().endswith((" of", " and", " for", " the", "&")):
        text += " " + block[1].text
    return name if is_organisation(name := name_at_start(text)) else ""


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


def _is_someone_else(line: Line, sheet: Sheet, reach: int = _MAX_LISTED_LINES) -> bool:
    """Whether the line is under or beside a label such as "Supervisor" or "Prepared for"."""
    above = [other for other in sheet.lines if 0 < line.y - other.y < 3 * line.size and other.overlaps(line)]
    before = [other for other in sheet.lines if abs(line.y - other.y) < 2 and other.right <= line.left]
    is_role = pattern("names", "other_role", r"(?:{})\W*").fullmatch
    if any(is_role(other.text) for other in [*above[-1:], *before[-1:]]):
        return True
    if has_credit(line.text) or any(has_credit(other.text) for other in before[-1:]):
        return False
    # A label holds for the whole of a list under it or after it.
    return any(
        line.y - other.y < 1.8 * line.size
        and (
            is_role(other.text.partition(":")[0])
            or (reach and people(other.unmarked) and _is_someone_else(other, sheet, reach - 1))
        )
        for other in above[-1:]
    )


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
    """A poster or a slide may follow each name with its institution."""
    byline = max(_wrapped_byline(lines), _column_of_names(lines), key=len)
    if len(byline) > 1 or not byline:
        return byline
    pieces = (piece for line in lines for piece in re.split(r"[|;•·]", line.unmarked))
    return max(byline, [name for piece in pieces for name in people(piece)[:1] if _is_sure(name)], key=len)


def _column_of_names(lines: Sequence[Line]) -> list[str]:
    """One name to a line. Read together, the known names vouch for those that no list has."""
    rows = list(takewhile(lambda row: 1 < len(row.split()) <= _MAX_WORDS_IN_A_ROW, (line.unmarked for line in lines)))
    names = people(", ".join(rows))
    return names if len(names) == len(rows) else []


def _wrapped_byline(lines: Sequence[Line]) -> list[str]:
    byline = lines[0].unmarked
    for line in lines[1:]:
        if byline.count("(") > byline.count(")"):
            byline += f" {line.unmarked}"
            continue
        if date_in(line.text) and not people(line.unmarked):
            break
        last = byline.rstrip().rpartition(",")[2].rpartition(" and ")[2]
        opening = line.unmarked.partition(",")[0].partition(" and ")[0]
        # A name is broken across the lines if either half is no name by itself.
        is_broken = last.strip() and ("," in byline or " and " in byline) and not (people(last) and people(opening))
        is_broken = is_broken and not (any(map(_is_sure, people(opening))) and _is_rank(last))
        longer = byline + ("" if byline.endswith("-") else " " if is_broken else ", ") + line.unmarked
        if (
            is_organisation(opening)
            or is_company(line.unmarked)
            or (not people(line.unmarked) and people(longer) == people(byline))
        ):
            break
        if len(people(longer)) < len(people(byline)):
            break
        if line.unmarked.startswith(",") and not byline.endswith(("and", "&")) and len(people(line.unmarked)) < 2:
            break
        byline = longer
    return people(byline)


def _is_rank(text: str) -> bool:
    """Whether what ends a line is a degree, a "Jr." or a job, and not the start of the next name."""
    is_after_a_name = squeezed(text) in words("names", "degrees") | words("names", "suffixes")
    return is_after_a_name or any(map(is_only_a_word, text.split()))


def _after_credit(sheet: Sheet) -> list[str]:
    """Whoever follows "Prepared by", on the same line or under it."""
    for line in sheet.lines:
        if not has_credit(line.text) or (ends_sentence(line.text) and len(line.text) > 80):
            continue
        if sheet.words > COVER_WORDS and line.y > sheet.height / 3 and all(line != block[0] for block in sheet.blocks):
            continue  # it credits something in the text
        first = line if without_credit(line.text) else next(sheet.below(line), None)
        if first is None:
            continue
        block = next(block[block.index(first) :] for block in sheet.blocks if first in block)
        following = [other for other in sheet.below(first) if other.is_sized_like(first) and other.bold == first.bold]
        following = list(takewhile(lambda other: not _is_someone_else(other, sheet), following))
        if people(first.unmarked):
            return list(_names([first, *following], first))
        is_publisher = pattern("organisations", "published_by", "(?:{})").match(line.text)
        if not is_publisher and (organisation := _organisation(block)):
            return [organisation]
    return []


def _on_inner_page(sheet: Sheet, title: Title) -> list[str]:
    """Behind a cover there is often a title page, which repeats the title over the authors."""
    key = squeezed(title.text)
    again = (block for block in sheet.blocks if squeezed("".join(line.text for line in block)) == key)
    return _after_credit(sheet) or next((_under(block, sheet) for block in again), [])


def _over(title: Block, sheet: Sheet) -> list[str]:
    above = [line for line in sheet.lines if 0 < title[0].y - line.y < 6 * title[0].size and line.overlaps(title[0])]
    if not above or not (_is_surely_byline(above[-1]) or sheet.words <= COVER_WORDS):
        return []
    block = next(block[: block.index(above[-1]) + 1] for block in sheet.blocks if above[-1] in block)
    rows = list(takewhile(bool, (people(line.unmarked) for line in reversed(block))))
    return [name for row in reversed(rows) for name in row]
