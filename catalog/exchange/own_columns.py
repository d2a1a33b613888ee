"""Finds the columns of a sheet that are headed with the name of one of the topic's own fields."""

from collections.abc import Iterable, Mapping, Sequence

from catalog.models import OwnField


def with_own_columns(
    headings: Sequence[str], columns: Mapping[str, Sequence[int]], own_fields: Iterable[OwnField]
) -> dict[str, list[int]]:
    """A field's name wins over another meaning of its heading, so that nothing private lands in a public field.

    A column of public tags also gives the author's keywords, as in release 1.0, unless the sheet has those too.
    """
    found = {name: list(places) for name, places in columns.items()}
    for own in own_fields:
        for place in (place for place, text in enumerate(headings) if text.strip().casefold() == own.name.casefold()):
            for name, places in found.items():
                is_shared = own.is_public and name == "author_keywords" and places == [place]
                if place in places and not is_shared:
                    places.remove(place)
            found.setdefault(own.key, []).append(place)
    return {name: places for name, places in found.items() if places}
