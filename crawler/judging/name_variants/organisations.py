"""Which spellings may be one organisation's or one journal's."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cache, partial
from pathlib import Path

from canon.data_files import read_table
from crawler.judging.name_variants.grouping import MAX_COMPARISONS, unambiguous_groups, words_in
from crawler.reading.wordlists import words

MAX_ACRONYM_LETTERS = 8
MAX_WORDS = 30

_DOTTED = re.compile(r"\b(?:[A-Z]\. ?){2,}")
_INVERTED = re.compile(r"(.+), ([^,]+ (?:of|for)(?: the)?|the)", re.IGNORECASE)  # "Forestry, Department of"
_WITH_ACRONYM = re.compile(r"(.+) \(([A-Z][A-Za-z.&]{0,12}[A-Z]\.?)\)")

Words = tuple[str, ...]


def group_organisations(spellings: Collection[str]) -> Iterator[list[str]]:
    forms: dict[Words, list[str]] = defaultdict(list)
    acronyms: dict[Words, set[str]] = defaultdict(set)  # those of a form's words that some spelling gives as one
    initials: dict[Words, set[str]] = defaultdict(set)  # the acronyms that a whole form may have
    for spelling in spellings:
        name, stated = found.groups() if (found := _WITH_ACRONYM.fullmatch(spelling)) else (spelling, "")
        written = _words(name)
        if not (form := _form(written)) or len(form) > MAX_WORDS:
            continue
        stated = "".join(words_in(stated)).casefold()
        if stated and not _is_made_from(stated, "".join(written).casefold()):  # such as "(UK)", which sets it apart
            form, stated = (*form, stated), ""
        forms[form].append(spelling)
        if len(written) == 1 or not name.isupper():
            acronyms[form].update(word.casefold() for word in written if _is_acronym(word))
        with_links = "".join(word[0] for word in written if word.casefold() != "the").casefold()  # as in "DOE"
        initials[form].update(filter(None, [stated, with_links if len(form) > 1 else ""]))
    agree = partial(_agree, acronyms, initials)
    for group in unambiguous_groups(_candidates(forms, acronyms, initials), agree):
        yield [spelling for form in group for spelling in forms[form]]


def _candidates(
    forms: Collection[Words], acronyms: dict[Words, set[str]], initials: dict[Words, set[str]]
) -> dict[Words, Collection[Words]]:
    """Forms with the same initials, of which at least one holds an acronym."""
    blocks: dict[str, list[Words]] = defaultdict(list)
    for form in forms:
        for letters in {_letters(form, acronyms[form]), *initials[form]}:
            blocks[letters].append(form)
    candidates: dict[Words, set[Words]] = {form: set() for form in forms}
    for block in blocks.values():
        for short in (form for form in block if acronyms[form]) if len(block) <= MAX_COMPARISONS else ():
            candidates[short].update(block)
            for other in block:
                candidates[other].add(short)
    return dict(candidates)


def _agree(acronyms: dict[Words, set[str]], initials: dict[Words, set[str]], one: Words, other: Words) -> bool:
    for short, long in ((one, other), (other, one)):
        if len(short) == 1 and short[0] in acronyms[short] & initials[long]:
            return True
    return _align(one, other, acronyms[one] | acronyms[other])


def _align(one: Words, other: Words, acronyms: set[str]) -> bool:
    """Whether they are the same words, except where an acronym in one stands for several in the other."""
    if not (one and other):
        return one == other
    if one[0] == other[0]:
        return _align(one[1:], other[1:], acronyms)
    return any(
        _letters(long[:end], acronyms) == short[0] and _align(short[1:], long[end:], acronyms)
        for short, long in ((one, other), (other, one))
        if short[0] in acronyms
        for end in range(2, min(len(long), len(short[0])) + 1)
    )


def _letters(form: Words, acronyms: set[str]) -> str:
    return "".join(word if word in acronyms else word[0] for word in form)


def _words(name: str) -> list[str]:
    if inverted := _INVERTED.fullmatch(name):
        name = f"{inverted[2]} {inverted[1]}"
    return words_in(_DOTTED.sub(lambda dotted: re.sub("[. ]", "", dotted[0]) + " ", re.sub("['’]", "", name)))


def _form(written: list[str]) -> Words:
    """Without "The", "of" and "Ltd", and with "Dept" written out."""
    in_full, endings = _abbreviations()
    links = words("organisations", "links")
    kept = [
        in_full.get(word.casefold(), word.casefold())
        for word in written
        if word.casefold() not in links or len(written) == 1 or (len(word) == 1 and word.isupper())
    ]
    return tuple(kept[:-1] if len(kept) > 1 and kept[-1] in endings else kept)


def _is_acronym(word: str) -> bool:
    return word.isupper() and word.isalpha() and 2 <= len(word) <= MAX_ACRONYM_LETTERS


def _is_made_from(acronym: str, name: str) -> bool:
    letters = iter(name)
    return acronym[0] == name.removeprefix("the")[:1] and all(letter in letters for letter in acronym)


@cache
def _abbreviations() -> tuple[dict[str, str], list[str]]:
    table = read_table(Path(__file__).parent.parent / "data" / "abbreviations.toml")
    in_full = {short: word for word, others in table["words"].items() for short in others.split()}
    return in_full, table["endings"]["legal"].split()
