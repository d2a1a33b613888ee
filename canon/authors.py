"""Takes an author's name apart for citing, whichever way round it was written."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from canon.data_files import read_table

MAX_NAME_WORDS = 7

_WORD = re.compile(r"[^\W\d_](?:[^\W\d_]|[-‐‑'’.\u0300-\u036f])*+")
_INITIALS = re.compile(r"(?:[^\W\d_]\.-?){1,4}|[A-Z]{1,2}")
_NICKNAME = re.compile(r""" [("“][^\W\d_]+[)"”](?= )""")


@dataclass(frozen=True, slots=True)
class Author:
    """With no given name, `family` is the whole name of an organisation, or any other that must not be split."""

    family: str
    given: str = ""
    particle: str = ""  # "van der"
    suffix: str = ""  # "Jr."

    @property
    def surname(self) -> str:
        return f"{self.particle} {self.family}".strip()

    @property
    def inverted(self) -> str:
        """Such as "van Dijk, Pieter, Jr."."""
        return ", ".join(filter(None, [self.surname, self.given, self.suffix]))


@cache
def author_words() -> dict[str, Any]:
    return read_table(Path(__file__).parent / "data" / "authors.toml")


@lru_cache(maxsize=4096)
def parse_author(name: str, is_organisation: bool = False) -> Author:
    """Whatever does not have the shape of a person's name is kept whole, since many organisations are not marked."""
    name = " ".join(name.split())
    person = None if is_organisation else _person(name)
    return person if person and not _is_organisation(name, person) else Author(name)


def _person(name: str) -> Author | None:
    parts = [words for part in _NICKNAME.sub("", name).split(",") if (words := part.split())]
    if sum(map(len, parts)) > MAX_NAME_WORDS + 2 or not all(_WORD.fullmatch(word) for part in parts for word in part):
        return None
    # In "Doe, MD" the letters are initials, since nothing else could be the given name.
    while len(parts) > 1 and sum(map(len, parts[:-1])) > 1 and _are_degrees(parts):
        parts.pop()
    suffix = _take_suffix(parts)
    parts = [part for part in parts if part]
    if not 1 <= len(parts) <= 2 or sum(map(len, parts)) > MAX_NAME_WORDS:
        return None
    while len(parts[-1]) > 3 - len(parts) and _is(parts[-1][0], "titles") and not parts[-1][0].isupper():
        del parts[-1][0]
    given, surname = _in_order(parts[0]) if len(parts) == 1 else _inverted(*parts)
    if not given or not surname:
        return None
    particles = next(place for place, word in enumerate(surname) if not _is_particle(word) or place == len(surname) - 1)
    return Author(" ".join(surname[particles:]), " ".join(given), " ".join(surname[:particles]), suffix)


def _are_degrees(parts: list[list[str]]) -> bool:
    """Whether the last part is letters after a name. In "van Dijk, M.A." and "García Márquez, J.D." it is initials."""
    could_be_initials = len(parts) == 2 and len(parts[1]) == 1 and bool(_INITIALS.fullmatch(parts[1][0]))
    if could_be_initials and ("." in parts[1][0] or _is(parts[0][0], "particles")):
        return any(map(_are_initials, parts[0]))
    return all(_is(word, "degrees") and sum(map(str.isupper, word)) > 1 for word in parts[-1])


def _take_suffix(parts: list[list[str]]) -> str:
    """It may end any part: "King, Martin, Jr.", "King, Jr., Martin" and "King Jr., Martin" are all in use."""
    for part in parts if sum(map(len, parts)) > 2 else ():
        is_initials = part[-1].upper() in ("JR", "SR") and part[-1].isupper() and len(parts) == 2 and len(part) == 1
        if _is(part[-1], "suffixes") and part[-1].count(".") < 2 and not is_initials and part[-1] != "Ii":
            return part.pop()
    return ""


def _in_order(words: list[str]) -> tuple[list[str], list[str]]:
    """The given names and the surname in a name with no comma."""
    named = [place for place, word in enumerate(words) if not _are_initials(word)]
    if named and named[-1] < len(words) - 1:  # "Doe JQ", as medical journals write it
        initials = words[named[-1] + 1 :]
        return [each if "." in each else ". ".join(each) + "." for each in initials], words[: named[-1] + 1]
    for place, word in enumerate(words[:-1]):
        if word == "y" and place > 1:  # "José Ortega y Gasset"
            return words[: place - 1], words[place - 1 :]
        if _is_particle(word) or (place and _is(word, "capitalised_particles") and not word.isupper()):
            return words[:place], words[place:]
    return (words[:-1], words[-1:]) if named else ([], [])


def _inverted(surname: list[str], given: list[str]) -> tuple[list[str], list[str]]:
    """Libraries put particles last: "Dijk, Pieter van"."""
    while len(given) > 1 and _is_particle(given[-1]):
        surname, given = [given[-1], *surname], given[:-1]
    return given, surname


def _is_organisation(name: str, person: Author) -> bool:
    words = name.replace(",", " ").split()
    if any(_is(word, "not_personal") and not ("." in word and _are_initials(word)) for word in words):
        return True
    if not name.islower() and any(
        word.islower() and len(word) > 1 and word.isalpha() and not _is_particle(word) for word in words[1:-1]
    ):
        return True
    # "USDA Rural" or "Ohio DNR", but not "DOE, Jane" or "JANE DOE".
    has_acronym = any(re.fullmatch("[A-Z]{3,}", word) for word in [*person.given.split(), person.family])
    if has_acronym and "," not in name and not name.isupper() and not _is_family_in_capitals(person):
        return True
    if _is(person.family, "also_family_names") and not _organisation_word().search(person.given):
        first, *others = person.given.split()
        return not ("," in name or (all(map(_are_initials, others)) and (others or len(first) == 2)))
    return bool(_organisation_word().search(name))


def _is_family_in_capitals(person: Author) -> bool:
    """As French has it: "Jean DUPONT"."""
    return len(person.family) > 4 and not re.search("[A-Z]{3}", person.given)


def _are_initials(word: str) -> bool:
    return word.isupper() and bool(_INITIALS.fullmatch(word))


def _is_particle(word: str) -> bool:
    return word.islower() and (_is(word, "particles") or _is(word, "rare_particles"))


def _is(word: str, kind: str) -> bool:
    return word.replace(".", "").lower() in _words(kind)


@cache
def _words(kind: str) -> frozenset[str]:
    return frozenset(author_words()[kind].split())


@cache
def _organisation_word() -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(author_words()['organisation'])})\b", re.IGNORECASE)
