"""Which spellings may be one person's. Two different given names, if both are written out, never are."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import lru_cache

from crawler.judging.name_variants.grouping import MAX_COMPARISONS, unambiguous_groups, words_in
from crawler.reading.wordlists import words

MAX_JOINED_INITIALS = 3  # as in "Smith JQA"

_WORD = re.compile(r"[^\s.]+")
_APOSTROPHES = str.maketrans("", "", "'’ʼ`")
_WITHOUT_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})

GivenName = tuple[str, ...]  # its parts, such as ("jean", "pierre"). An initial is a part of one letter
GivenNames = tuple[GivenName, ...]


@dataclass(frozen=True, slots=True)
class PersonName:
    given: GivenNames
    family: str  # its last word, as it was written
    suffix: str


def group_people(spellings: Collection[str]) -> Iterator[list[str]]:
    names = {spelling: name for spelling in spellings if (name := _parsed(spelling))}
    families = {family: _folded(family) for family in {name.family for name in names.values()}}
    # "Mueller" counts as "Muller" only where there is a "Müller".
    umlauts = {
        _folded(plain): folded
        for family, folded in families.items()
        if (plain := family.lower().translate(_WITHOUT_UMLAUTS)) != family.lower()
    }
    blocks: dict[tuple[str, ...], dict[GivenNames, list[str]]] = defaultdict(lambda: defaultdict(list))
    for spelling, name in names.items():
        family = families[name.family]
        blocks[umlauts.get(family, family), name.suffix, name.given[0][0][0]][name.given].append(spelling)
    for forms in blocks.values():
        for group in unambiguous_groups(_candidates(forms), _agree) if len(forms) > 1 else [list(forms)]:
            yield [spelling for form in group for spelling in forms[form]]


def _candidates(forms: Collection[GivenNames]) -> dict[GivenNames, Collection[GivenNames]]:
    """A written first name can agree only with itself or with an initial."""
    initialled = [form for form in forms if _is_initial(form[0])][: MAX_COMPARISONS + 1]
    by_first: dict[str, list[GivenNames]] = defaultdict(initialled.copy)
    for form in forms:
        if not _is_initial(form[0]):
            by_first["".join(form[0])].append(form)
    return {form: forms if _is_initial(form[0]) else by_first["".join(form[0])] for form in forms}


def _agree(one: GivenNames, other: GivenNames) -> bool:
    """Either may lack the other's last middle names."""
    if not (one and other):
        return True
    if _is_initial(other[0]):
        one, other = other, one
    if not _is_initial(one[0]):
        return "".join(one[0]) == "".join(other[0]) and _agree(one[1:], other[1:])
    initials = tuple((part[0],) for part in other[0])
    if one[: len(initials)] == initials:  # "J.-P." for "Jean-Pierre"
        return _agree(one[len(initials) :], other[1:])
    return one[0] == initials[0] and _agree(one[1:], other[1:])


def _is_initial(name: GivenName) -> bool:
    return len(name) == 1 and len(name[0]) == 1 and name[0].isascii()


def _parsed(spelling: str) -> PersonName | None:
    """None unless it has the shape of one person's name."""
    suffixes, particles = words("names", "suffixes"), words("names", "particles")
    text = unicodedata.normalize("NFC", spelling).translate(_APOSTROPHES)
    first, *rest = [_WORD.findall(part) for part in text.split(",")]
    rest = [part for part in rest if not _is_degree(part, may_be_given=part is rest[0] and _is_family(first))]
    suffix = next((word.lower() for part in (first[1:], *rest) for word in part if word.lower() in suffixes), "")
    parts = [kept for part in (first, *rest) if (kept := [word for word in part if word.lower() != suffix])]
    if not 1 <= len(parts) <= 2:
        return None
    if len(parts) == 2:
        given, family = parts[1], parts[0]
    else:
        given, family = _split(parts[0])
    while len(given) > 1 and given[0].lower() in words("names", "titles") and not given[0].isupper():
        given = given[1:]
    if not given:
        return None
    # Where a family name begins cannot be told from "Gabriel García Márquez", so all but the last word count as given.
    is_shouted = text.isupper()
    names = _given_names(given[0], is_shouted)
    for word in (*given[1:], *family[:-1]):
        if (len(word) == 1 and word.isupper()) or word.lower() not in particles:
            names += _given_names(word, is_shouted)
    return PersonName(names, family[-1], suffix) if names and _folded(family[-1]) else None


def _is_degree(part: list[str], may_be_given: bool) -> bool:
    """As in "Ann Lee, M.D.", but not in "van Dyke, M.D."."""
    return not may_be_given and "".join(part).lower() in words("names", "degrees")


def _is_family(name: list[str]) -> bool:
    """Whether it is one word, after any particles."""
    return all(word.lower() in words("names", "particles") for word in name[:-1])


def _split(name: list[str]) -> tuple[list[str], list[str]]:
    """The given names and the family name, which comes first in "Smith JQ" and "SMITH John"."""
    end = len(name)
    while end > 1 and _are_initials(name[end - 1], is_shouted=name[0].isupper()):
        end -= 1
    if end < len(name) and (len(name[-1]) == 1 or _is_family(name[:end])):
        return name[end:], name[:end]
    if len(name[0]) > MAX_JOINED_INITIALS and name[0].isupper() and not name[-1].isupper():
        return name[1:], name[:1]
    return name[:-1], name[-1:]


def _are_initials(word: str, is_shouted: bool) -> bool:
    """In a name that is all in capitals, "JAN" is no initials, but "JQ" is."""
    letters = word.replace("-", "")
    if not letters.isupper() or len(letters) > MAX_JOINED_INITIALS:
        return False
    return len(letters) == 1 or not is_shouted or set(_folded(letters)).isdisjoint("aeiouy")


@lru_cache(maxsize=8192)
def _given_names(word: str, is_shouted: bool) -> GivenNames:
    if _are_initials(word, is_shouted):
        return tuple((letter,) for letter in _folded(word))
    parts = tuple(part for piece in re.split("[-‐‑–]", word) if (part := _folded(piece)))
    return (parts,) if parts else ()


def _folded(word: str) -> str:
    return word.lower() if word.isascii() and word.isalpha() else "".join(words_in(word)).casefold()
