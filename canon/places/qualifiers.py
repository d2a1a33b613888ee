"""A region or country that is stated after a name settles which namesake is meant, however large the others are."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from canon.places.entries import GazetteerEntry, Kind, Naming
from canon.places.mentions import Mention

_SEPARATORS = (",", "(", "-", "–", "/")


def narrowed(mentions: Sequence[Mention]) -> list[Mention]:
    """After "Perth, Scotland", every Perth among the mentions is the Scottish one."""
    stated: dict[str, set[GazetteerEntry]] = {}
    # From the end, so that the country in "Perth, Ontario, Canada" narrows the region before that narrows the town.
    for area, name in pairwise(reversed([mention for mention in mentions if not mention.is_nested])):
        if not _qualifies(area, name):
            continue
        areas = [entry for entry, _ in area.meanings if entry.kind <= Kind.DISTRICT]
        areas = [entry for entry in areas if entry in stated.get(area.key, areas)] or areas
        if inside := {entry for entry, _ in name.meanings if any(each.holds(entry) for each in areas)}:
            stated.setdefault(name.key, set()).update(inside)
    return [
        replace(mention, meanings=tuple(m for m in mention.meanings if m[0] in wanted), is_qualified=True)
        if (wanted := stated.get(mention.key)) and any(entry in wanted for entry, _ in mention.meanings)
        else mention
        for mention in mentions
    ]


def _qualifies(area: Mention, name: Mention) -> bool:
    if area.passage is not name.passage or area.key == name.key:
        return False
    between, gap = name.words[name.end : area.start], area.words[area.start].gap
    if all(naming is Naming.ABBREVIATION for _, naming in area.meanings):
        return not between and gap.strip() == ","
    if between:
        return [word.key for word in between] == ["in"]
    return gap == " " or gap.strip(" ") in _SEPARATORS
