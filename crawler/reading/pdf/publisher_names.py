"""Brings together the names by which a PDF calls one body, and chooses between a body and its parts."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from crawler.reading.candidates import FieldCandidate, as_runners_up
from crawler.reading.lexicon import is_only_a_word
from crawler.reading.names import is_organisation
from crawler.reading.organisations import capitalised_runs, initials_of, is_subunit, known_body
from crawler.reading.record import choose, ranked
from crawler.reading.text import squeezed
from crawler.reading.titles import in_title_case
from crawler.reading.wordlists import pattern

MAX_NAMES = 60


def short_name(name: str, text: str) -> str:
    """As the text gives it in brackets, or else the initials."""
    given = re.search(rf"{re.escape(name)}(?:[’']s)? \((\w{{2,12}})\)", text)
    return given[1].lower() if given else initials_of(name)


def under_one_name(found: list[FieldCandidate], text: str) -> list[FieldCandidate]:
    """ "FOREST SERVICE" and "Sample Forest Service" are one body, which goes by its better supported full name."""
    support = support_of(found)
    names = [name for name, _ in support.most_common(MAX_NAMES)]
    keys = {name: squeezed(name.replace("&", "and")) for name in names}
    spelt = {}
    for name in names:
        same = [other for other in names if keys[other].endswith(keys[name]) and support[other] >= 0.4 * support[name]]
        same += [
            other
            for other in names
            if keys[other] == keys[name] or (" " not in name and short_name(other, text) == keys[name])
        ]
        spelt[name] = max(same, key=lambda other: (keys[other] != keys[name], not other.isupper(), support[other]))
    spelt |= _governments_in(names)
    return [replace(each, value=in_title_case(spelt[spelt[str(each.value)]])) for each in found if each.value in spelt]


def _governments_in(names: list[str]) -> dict[str, str]:
    """ "City of Sample" for headings that run on past it, as "City of Sample Energy Plan" does."""
    towns = [name for name in names if pattern("organisations", "government").match(name) and not name.isupper()]
    return {
        name: town
        for town in sorted(towns, key=len, reverse=True)
        for name in names
        if name.casefold().startswith(f"{town.casefold()} ")
        and not is_organisation(name[len(town) :])
        and names.index(town) < names.index(name)
    }


def spelt_out(found: list[FieldCandidate], text: str) -> list[FieldCandidate]:
    """Puts "Sample Water Watch" for "SWW", if the text has it, and the initials are known or follow in brackets."""
    full = {}
    for short in {str(each.value) for each in found if " " not in each.value}:
        if (known := known_body(short)) and squeezed(known) in squeezed(text):
            full[short] = known
        before = re.search(rf"([^.,;:()|]{{5,120}}) \({re.escape(short)}\)", text)
        runs = list(capitalised_runs(before[1])) if before else []
        if before and runs and before[1].endswith(runs[-1]) and " " in runs[-1]:
            full[short] = runs[-1]
    return [replace(each, value=full.get(str(each.value), each.value)) for each in found]


def weighed_by_rank(found: list[FieldCandidate]) -> list[FieldCandidate]:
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


def support_of(found: Sequence[FieldCandidate]) -> Counter[str]:
    """The hundredths of chance that each name has, counting each kind of evidence once."""
    chances: dict[str, dict[str, float]] = defaultdict(dict)
    for each in sorted(found, key=lambda each: each.chance):
        chances[str(each.value)][each.evidence] = each.chance
    return Counter({name: round(100 * sum(each.values())) for name, each in chances.items()})


def with_its_unit(found: list[FieldCandidate], displayed: Sequence[str]) -> list[FieldCandidate]:
    """Where a cover has a body over one of its units, and either may be meant, a catalogue names both.

    `displayed` is the names on the cover, in order.
    """
    if not choose(found).is_doubtful:
        return found
    leaders = {squeezed(str(each.value)): each for each in ranked(found)[:3] if each.chance > 0.5}
    shown = [each for name in displayed for key, each in leaders.items() if key.endswith(squeezed(name))]
    for parent, unit in pairwise(dict.fromkeys(shown)):
        if pattern("organisations", "has_units").search(str(parent.value)) and _is_unit(str(unit.value)):
            both = FieldCandidate(f"{parent.value}, {unit.value}", max(parent.chance, unit.chance), "body and unit")
            return [both, *as_runners_up(ranked(found))]
    return found


def _is_unit(name: str) -> bool:
    return bool(
        pattern("organisations", "unit").search(name) and not pattern("organisations", "has_units").search(name)
    )
