"""Finds the names of organisations in print, whether they stand alone or in a sentence."""

import re
from collections.abc import Iterator

from crawler.reading.names import is_organisation, is_organisation_name
from crawler.reading.wordlists import pattern, table, words

_MAX_WORDS = 12
_MAX_LINE_CHARS = 100
_BREAK = re.compile(
    r"[,;:|•·●©®()\[\]“”\"/]|(?<=\w{3})\.(?= |$)| [-–—] |[’']s\b(?<!en.s)"
    r"|\b(?:and|for|with) the\b|(?<!\S)\S{0,64}[\d@]\S*"
)
_BETWEEN_BODIES = re.compile(r" (?:and|of the|de la|da|do|der|van de|de l[’']) ?(?=[A-ZÉ])")
_LIST_OF_SUBJECTS = re.compile(
    r"( (?:of|for|de|für|voor) [A-ZÉ]\w+(?: [A-Z]\w+)?), ((?:[A-Z]\w+,? ){1,2}(?:and|&|y|e|et|und|en) [A-Z]\w+)"
)
_CAPITALISED = re.compile(r"[A-ZÀ-Þ]\w+(?: (?:of|d\w{0,2}|générale|régionale)\b)?")
_ARTICLE = re.compile(r"^ ?(?:[Ldl][’']|l[ea] )")
_ELIDED = re.compile(r"[dl][’'](?=\w)", re.IGNORECASE)


def organisations_in(text: str) -> Iterator[str]:
    """Each name that says what kind of body it is, such as "Sample Forest Service"."""
    yield from pattern("organisations", "ends_in_lower_case", r"\b(?-i:[A-ZÅÖØ]\w+ (?:{}))\b").findall(text)
    if is_company(text):
        yield text
        return
    # Searching only the words with capitals is several times quicker.
    for phrase in _phrases(text) if is_organisation(" ".join(_CAPITALISED.findall(text))) else ():
        # Some languages give a capital to the first word alone: "Institut national de santé publique".
        opening = pattern("organisations", "opens_in_sentence_case").match(phrase.strip())
        is_whole = bool(opening) and len(text) < _MAX_LINE_CHARS
        for run in [phrase.strip()] if is_whole and phrase.strip()[0].isupper() else capitalised_runs(phrase):
            for name in [run] if is_whole else map(_up_to_its_kind, _bodies(run)):
                is_named = is_whole or is_organisation_name(name)
                is_full = " " in name or pattern("organisations", "compound").fullmatch(name)
                if is_named and is_full and len(name.split()) <= _MAX_WORDS and is_a_body(name):
                    yield name


def name_at_start(text: str) -> str:
    """The name that opens a text, such as what follows "Published by". It need not say what kind of body it is."""
    phrase = next((phrase.strip() for phrase in _phrases(text) if phrase.strip(" .-–")), "")
    phrase = pattern("organisations", "after_a_name", r"\b(?:{})\b.*").sub("", phrase)
    name = next(organisations_in(phrase), "") or next(capitalised_runs(phrase), "")
    is_first = 0 <= phrase.find(name) <= len("by the ")
    return name if is_first and len(name) > 2 and len(name.split()) <= _MAX_WORDS and is_a_body(name) else ""


def capitalised_runs(phrase: str) -> Iterator[str]:
    """The stretches of words with capitals, with the small words between them."""
    run: list[str] = []
    for word in [*phrase.split(), ""]:
        if _ELIDED.sub("", word)[:1].isupper() or _is_link(word):
            run.append(word)
            continue
        while run and (
            _is_link(run[0]) or len(run[0]) == 1 or run[0].lower() in words("organisations", "before_a_name")
        ):
            del run[0]
        while run and _is_link(run[-1]):
            del run[-1]
        if run:
            yield _ARTICLE.sub("", " ".join(run))
        run = []


def is_a_body(name: str) -> bool:
    return not pattern("organisations", "not_a_body", "(?:{})").fullmatch(name)


def is_company(text: str) -> bool:
    """Whether the text is no more than a name such as "Sample, Inc."."""
    return bool(pattern("organisations", "legal_form", r"(?-i:[A-Z])[\w&'’ -]{1,60}, (?:{})\.?").fullmatch(text))


def is_subunit(name: str) -> bool:
    """Whether it is the likes of a faculty or a committee, whose parent is the publisher."""
    return bool(pattern("organisations", "subunit").search(name)) and not pattern("organisations", "parent").search(
        name
    )


def known_body(initials: str) -> str:
    """The full name of a well-known body that goes by these initials, if there is one."""
    return str(table("known_bodies")["names"].get(initials, ""))


def is_well_known(name: str) -> bool:
    return name.endswith(tuple(table("known_bodies")["names"].values()))


def initials_of(name: str) -> str:
    return "".join(word[0] for word in _ELIDED.sub("", name).split() if not _is_link(word)).lower()


def _is_link(word: str) -> bool:
    return word.lower() in words("organisations", "links")


def _phrases(text: str) -> list[str]:
    """The text between punctuation, but for the comma in "Ministry of Land, Water and Forests"."""
    kept = _LIST_OF_SUBJECTS.sub(lambda m: m[0] if is_organisation(m[2]) else m[0].replace(",", "\0"), text)
    return [_ARTICLE.sub("", phrase.replace("\0", ",")) for phrase in _BREAK.split(kept)]


def _bodies(run: str) -> list[str]:
    """Parts "Faculty of Arts of the University of Sample" and "Sample Agency and Other Council"."""
    for link in _BETWEEN_BODIES.finditer(run):
        first, second = run[: link.start()], run[link.end() :]
        if (
            " " in first
            and " " in second
            and not second.startswith("United")
            and is_organisation_name(first)
            and is_organisation_name(second)
        ):
            return [first, *_bodies(second)]
    return [run]


def _up_to_its_kind(run: str) -> str:
    """ "Sample Forest Service" for "Sample Forest Service Research Paper"."""
    run = pattern("organisations", "after_a_name", r"\b(?:{})\b.*").sub("", run).strip()
    kinds = list(pattern("names", "organisation").finditer(run))
    return run if not kinds or is_organisation_name(run) else run[: kinds[-1].end()]
