"""Gathers the titles that a PDF may have, and what bears each of them out."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile

from crawler.reading.bibliography import FRONT_CHARS, language_of
from crawler.reading.candidates import FieldCandidate
from crawler.reading.names import is_organisation
from crawler.reading.pdf.display import begins_open, ends_open, is_byline, is_detail, is_issuer
from crawler.reading.pdf.front_matter import FrontMatter
from crawler.reading.pdf.layout import text_of
from crawler.reading.pdf.title import Title
from crawler.reading.text import squeezed, word_count
from crawler.reading.titles import as_heading, in_title_case, is_generic, is_label, real_title
from crawler.reading.wordlists import pattern

_CLEAR_LEAD = 1.12
_HEAD_LINES = 25
_DISPLAY_POINTS = 16
_SESSION_NUMBER = re.compile(r"^(?:\d{1,2}[A-Z]|[A-Z]{1,2}\d{1,2})\.\d{1,2} (?=[A-Z])")  # of a conference paper
_SEPARATOR = re.compile(r" [|•·–—-] ")


def title_candidates(front: FrontMatter, last_resort: str, text: str, *, is_paper: bool) -> tuple[FieldCandidate, ...]:
    # A paper's running head names its journal or its authors.
    heads = [] if is_paper else [head for head in map(_less_details, front.running_heads) if _could_name_the_work(head)]
    found = [*_stated(front, last_resort), *_printed(front)]
    found += [FieldCandidate(head, _chance_of_head(head, found), "running head") for head in heads]
    return tuple(_recased(each, text) for each in [*found, *_completions(front, heads)])


def _stated(front: FrontMatter, last_resort: str) -> Iterator[FieldCandidate]:
    if stated := front.properties.title:
        is_printed = squeezed(stated) in squeezed(" ".join(front.opening))
        is_whole = is_printed and word_count(stated) > 1 and not is_organisation(stated) and not is_label(stated)
        yield FieldCandidate(stated, 0.5 if is_whole else 0.35, "file's properties")
    else:
        yield FieldCandidate(last_resort, 0.12, "link or file name")
    if front.citation:
        yield FieldCandidate(front.citation.title, 0.6, "suggested citation")


def _printed(front: FrontMatter) -> Iterator[FieldCandidate]:
    if labelled := _labelled_title(front):
        yield FieldCandidate(labelled, 0.75, "subject line")
    if not (title := front.title):
        return
    is_heading = word_count(title.text) < 3 or title.lines[0].size < _DISPLAY_POINTS
    chance = 0.3 if labelled and is_heading else _chance_of(title, front)
    yield FieldCandidate(_less_details(title.text), chance, "first page")
    yield from (FieldCandidate(run, 0.22, "more or fewer lines") for run in title.other_runs)
    yield from (FieldCandidate(rival, 0.2, "other large type") for rival in title.rivals)
    later = (squeezed(" ".join(page[:12])) for page in front.pages[title.page + 1 : 5])
    is_repeated = front.quotes(title.text) or any(squeezed(title.text) in page for page in later)
    if is_repeated and chance > 0.3 and word_count(title.text) > 1 and not is_generic(title.text):
        yield FieldCandidate(_less_details(title.text), 0.35, "repeated inside")


def _chance_of(title: Title, front: FrontMatter) -> float:
    first = max(title.lines, key=lambda line: line.size)
    others = [line for line in front.title_page.lines if line not in title.lines]
    is_small = first.size < _DISPLAY_POINTS
    if (front.has_picture_cover or title.page > 0) and is_small:
        return 0.3  # more likely the heading of a section
    if (others or is_small) and all(line.size >= first.size and line.bold == first.bold for line in others):
        # Nothing on the page is set apart.
        return 0.65 if front.has_cover and not front.properties.title else 0.33
    if is_generic(title.text):
        return 0.5  # the rest may be a picture
    doubts = (
        title.lead < _CLEAR_LEAD,
        word_count(title.text) < 2 or begins_open(title.text) or title.text.endswith((":", ",", ".", "!")),
        front.is_scan and not front.has_cover,
        front.has_picture_cover or title.page > 0,
        any(line.size > 1.1 * first.size and word_count(line.text) > 0 for line in others) and not front.has_cover,
    )
    return max(0.36, 0.8 - 0.15 * sum(doubts))


def _could_name_the_work(head: str) -> bool:
    is_other = is_detail(head) or is_issuer(head) or is_byline(head) or begins_open(head) or ends_open(head)
    is_notice = pattern("headings", "small_print", "(?:{})").match(head) or pattern("headings", "notice").search(head)
    return bool(as_heading(head)) and head[0].isalnum() and len(squeezed(head)) > 5 and not (is_other or is_notice)


def _chance_of_head(head: str, found: list[FieldCandidate]) -> float:
    agreeing = max((each.chance for each in found if squeezed(head) == squeezed(str(each.value))), default=0)
    if agreeing >= 0.2:
        return 0.65 if agreeing >= 0.5 else 0.5
    return 0.33 if word_count(head) > 2 else 0.1


def _completions(front: FrontMatter, heads: list[str]) -> Iterator[FieldCandidate]:
    """Where a cover has only "User guide" in type, the properties or a running head may say of what."""
    if front.title and is_generic(front.title.text):
        for fuller in (front.properties.title, *heads):
            if squeezed(front.title.text) in squeezed(fuller) and not is_generic(fuller):
                yield FieldCandidate(fuller, 0.4, "completes the cover")


def _less_details(text: str) -> str:
    """ "Sample News" for "Sample News • May 2005 • Vol 31"."""
    text = _SESSION_NUMBER.sub("", text)
    parts = _SEPARATOR.split(text)
    is_kept = [not (is_detail(part) or is_label(part) or part.isdigit()) for part in parts]
    return parts[is_kept.index(True)] if sum(is_kept) == 1 and not is_generic(parts[is_kept.index(True)]) else text


def _labelled_title(front: FrontMatter) -> str:
    """A memorandum or a form gives its title after "Subject:" or "Title:", on the same line or beside it."""
    lines = front.title_page.lines[:_HEAD_LINES]
    for line in lines:
        if label := pattern("headings", "subject", r"(?:{}) ?: ?").match(line.text):
            beside = (other for other in lines if abs(other.y - line.y) < 2 and other.left > line.right)
            first = line if line.text[label.end() :] else next(beside, line)
            block = next(block[block.index(first) :] for block in front.title_page.blocks if first in block)
            wrapped = takewhile(lambda other: ":" not in other.text, block[1:] if len(block) <= 3 else [])
            return real_title(text_of([first, *wrapped], front.mender).removeprefix(label[0]))
    return ""


def _recased(title: FieldCandidate, text: str) -> FieldCandidate:
    """Only English has a rule for a title's capitals that needs no knowledge of which words are names."""
    is_shouted = str(title.value).isupper() and language_of(text) == "en"
    return replace(title, value=in_title_case(str(title.value), text[:FRONT_CHARS])) if is_shouted else title
