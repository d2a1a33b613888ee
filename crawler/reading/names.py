"""Finds the names of people and organisations in bylines and in metadata."""

import re
from collections.abc import Iterable
from itertools import takewhile

from crawler.reading.lexicon import is_given_name, is_only_a_word, is_ordinary, is_place
from crawler.reading.limits import MAX_AUTHORS, MAX_NAME_CHARS
from crawler.reading.text import one_line, squeezed
from crawler.reading.wordlists import pattern, words

_MAX_BYLINE_CHARS = 5000
_MAX_NAME_WORDS = 6
_MIN_VAGUE_WORDS = 3
_CONTACT = re.compile(r"(?<!\S)(?:\S{0,64}@\S+|https?://\S+)")
_BRACKETED = re.compile(
    r"\([^()]{0,200}\)|<[^<>]{0,200}>|\[[^\[\]]{0,200}\]| ['’]\d\d\b|(?<=\w )[“\"]\w{1,20}[”\"](?= \w)"
)
_BETWEEN_NAMES = re.compile(
    r"[,;·•|&，、]|\s(?:and|AND|und|et|en|och|og|with|on behalf of|\+)\s|"
    r"(?<=\w\w)\s[ey]\s(?=\w+\.? \w)|^(?:and|AND)\s|\s(?:and|AND)$|\s[/–—-]\s"
)
_FOOTNOTE_MARK = re.compile(r"[\d*∗⁎†‡§¶#✉⋆☯¹²³⁴⁵⁶⁷⁸⁹]+")
_NAME_WORD = re.compile(r"(?:(?:[dl]['’]|[ae]l-))?[^\W\d_](?:[^\W\d_]|[-‐‑'’.])*")
_OF = re.compile(r" (?:of|for|on|at|de|der|des|di|für|voor) |,", re.IGNORECASE)
_UNLISTED_DEGREE = re.compile(r"[BDFM](?:\.?[A-Z][a-z]{0,3}){1,5}\.?")
_FAMILY_FIRST = re.compile(
    r"((?:(?:van|von|der?|da|di) ){0,2}\b[^\W\d_][\w'’-]{1,30})[\d*]?, ((?:[A-ZÀ-Þ]\.[ -]?){1,3})"
)
_INITIALS = re.compile(r"(?:[^\W\d_]\.[ -]?){1,4}|[A-Z]{1,2}")


def people(byline: str) -> list[str]:
    """The people named in a line of print, or none if it is mostly something else, such as an address."""
    parts = _parts(_FOOTNOTE_MARK.sub(",", _uninverted(without_asides(without_credit(byline)))))
    names = list(map(_person, parts))
    if sum(map(bool, names)) > 1:
        names = [name or _person(part, in_company=True) for name, part in zip(names, parts, strict=True)]
    found = list(filter(None, names))
    if found and names[0] and len(found) * 3 > len(parts) * 2 and not any(map(is_organisation, parts)):
        return found
    # "Ann Example, Forester, Sample Institute, New York" names one person.
    return list(takewhile(bool, names))


def credited(values: Iterable[str]) -> tuple[str, ...]:
    """The authors in fields that are meant to hold them, where any name will do but a placeholder or a phrase."""
    names: dict[str, str] = {}
    for value in values:
        for entry in without_asides(without_credit(value)).split(";"):
            for name in _names_in_entry(entry.strip(" ,:|-–—")):
                if len(name) <= MAX_NAME_CHARS and not _is_placeholder(name):
                    names.setdefault(squeezed(name), name)
    return tuple(name for key, name in names.items() if key)[:MAX_AUTHORS]


def without_credit(byline: str) -> str:
    """A byline less its "Prepared by"."""
    return _credit().sub("", one_line(byline[:_MAX_BYLINE_CHARS]), count=1)


def has_credit(line: str) -> bool:
    return bool(_credit().match(line))


def is_surely_person(name: str) -> bool:
    """Whether a name that `people` found has a known given name or an initial, and so can hardly be anything else."""
    *given, family = name.split()
    return any(_is_initial(word) or (is_given_name(word) and not is_ordinary(word)) for word in given) or (
        any(map(is_given_name, given)) and not is_only_a_word(family)
    )


def is_organisation(name: str) -> bool:
    return bool(pattern("names", "organisation").search(name))


def is_organisation_name(text: str) -> bool:
    """Whether the text is no more than a name such as "Department of Forestry" or "Sample University"."""
    small = words("language", "joining_words") | words("organisations", "links")
    names = [word for word in text.split() if word.lower() not in small]
    if not names or not names[0][0].isupper() or any(word.islower() and len(word) > 3 for word in names):
        return False
    if len(names) < _MIN_VAGUE_WORDS and is_ordinary(names[0]) and pattern("names", "vague").fullmatch(names[-1]):
        return False
    before_of = _OF.split(text)[0]
    is_closed_so = pattern("names", "organisation", r"\b(?:{})\W*$").search
    # An adjective may come first, as in "Technische Universität München".
    is_opened_so = pattern("names", "opens_organisation", r"(?:\w+(?:sche|[iy]a|ie|al|ale) )?(?:{})\b").match
    return bool(is_closed_so(text) or is_closed_so(before_of) or is_opened_so(text))


def _uninverted(byline: str) -> str:
    """ "A.B. Example, C. Sample" for "Example, A.B. and Sample, C."."""
    if not _FAMILY_FIRST.match(byline):
        return byline
    rest = _FOOTNOTE_MARK.sub("", _FAMILY_FIRST.sub("", byline))
    return byline if len(squeezed(rest)) > len("and") else _FAMILY_FIRST.sub(r"\2 \1, ", byline)


def _is_placeholder(name: str) -> bool:
    is_phrase = " " in name and all(map(is_only_a_word, name.split())) and not is_organisation_name(name)
    is_phrase = is_phrase and not pattern("names", "house").fullmatch(name)
    return is_phrase or bool(pattern("names", "placeholders").fullmatch(name))


def _credit() -> re.Pattern[str]:
    return pattern("names", "credit", r"^(?:{})(?:\s?:\s?|\s|$)")


def without_asides(byline: str) -> str:
    return one_line(_CONTACT.sub(",", _BRACKETED.sub(" ", byline)))


def _names_in_entry(entry: str) -> list[str]:
    if inverted := _inverted(entry):
        return [inverted]
    # Digits mark several authors' affiliations, or else show that it is an account's name.
    if (found := people(entry)) and (len(found) > 1 or not any(map(str.isdigit, entry))):
        return found
    halves = [_inverted(half) for half in entry.split(" and ")]
    return halves if all(halves) else [entry]


def _inverted(entry: str) -> str:
    """ "Ann B. Example" for "Example, Ann B.", which is how catalogues write one person."""
    family, _, given = (part.strip() for part in entry.partition(","))
    if not given or "," in given or is_organisation(entry) or (_is_degree(given) and " " in family):
        return ""
    plain_family = [word for word in family.split() if word.lower() not in words("names", "particles")]
    is_two_people = len(plain_family) > 1 and not _INITIALS.fullmatch(given) and bool(_person(given))
    is_two_people = is_two_people and not _INITIALS.fullmatch(given.split()[-1])
    return "" if is_two_people or _is_suffix(given) else _person(f"{given} {family}")


def _parts(byline: str) -> list[str]:
    parts = (part.strip(" :") for part in _BETWEEN_NAMES.split(byline))
    names = (part for part in parts if len(part.strip(". ")) > 1 and not _is_suffix(part))
    return [name for name in names if not all(map(_is_letters_after, name.split())) and not _is_degree(name)]


def _is_letters_after(word: str) -> bool:
    return _is_degree(word) or bool(_UNLISTED_DEGREE.fullmatch(word))


def _is_degree(text: str) -> bool:
    return sum(map(str.isupper, text)) > 1 and squeezed(text) in words("names", "degrees")


def _is_title(word: str) -> bool:
    """Several may be run together, as in "Ing.Agr." and "Dipl.-Ing."."""
    parts = re.findall(r"[^.ºª°-]+", word.lower())
    return bool(parts) and set(parts) <= words("names", "titles")


def _is_degree_before(word: str) -> bool:
    """ "M.Sc." and "Ph.D.", but not "M.A.", which is as often two initials."""
    return _is_degree(word) and not word.isupper()


def _is_suffix(text: str) -> bool:
    return squeezed(text) in words("names", "suffixes")


def _person(text: str, *, in_company: bool = False) -> str:
    """The name, tidied, if the text has the shape of one. Among other names, "In Ho Kim" and "Ann Case" have."""
    name = [word for word in text.split() if word != "."]
    if name[1:] and name[0] in ("el", "la", "o", "a", "le") and _is_title(name[1]):
        del name[0]
    while name and (_is_title(name[0]) or (len(name) > 2 and _is_degree_before(name[0]))):
        del name[0]
    while len(name) > 2 and (
        (_is_degree(name[-1]) and not text.isupper()) or (len(name[-1]) == 1 and name[-1].islower())
    ):
        del name[-1]
    doubted = [word for word in name if not (in_company and word.lower() in words("names", "seldom_names"))]
    if not 2 <= len(name) <= _MAX_NAME_WORDS or is_organisation(text) or not all(map(_fits_a_name, doubted)):
        return ""
    if name[-1].islower() or name[0].islower() or all(len(word.rstrip(".")) == 1 for word in name):
        return ""
    # A family name in capitals is usual in French, but then a given name goes with it.
    has_acronym = not text.isupper() and len(name[0]) > 3 and name[0].isupper() and "." not in name[0]
    has_acronym = has_acronym and any(map(is_ordinary, name[1:])) and not any(map(is_given_name, name))
    if has_acronym or is_place(" ".join(name)) or _is_phrase(name, in_company=in_company):
        return ""
    if not _INITIALS.fullmatch(name[-1]) and not _is_suffix(name[-1]):
        name[-1] = name[-1].rstrip(".")
    return " ".join(word.title() if text.isupper() else word for word in name)


def _is_phrase(name: list[str], *, in_company: bool) -> bool:
    """Whether capitalised words are only words, as "Fiscal Year" and "Wildland Fire" are."""
    plain = [is_only_a_word(word) for word in name if word.lower() not in words("names", "particles")]
    if is_given_name(name[0]) or any(map(_is_initial, name)):
        return len(plain) > 2 and all(plain[-2:])
    if in_company:
        return all(plain)
    return any(plain) or (all(map(is_ordinary, name)) and not any(map(is_given_name, name)) and len(name[-1]) > 4)


def _is_initial(word: str) -> bool:
    return "." in word and bool(_INITIALS.fullmatch(word))


def _fits_a_name(word: str) -> bool:
    if word.lower() in words("names", "particles") or word == "An":
        return True
    is_capitalised = word[0].isupper() or (word[1:2] in "'’l" and not word.islower())
    return is_capitalised and bool(_NAME_WORD.fullmatch(word)) and word.lower() not in words("names", "not_in_names")
