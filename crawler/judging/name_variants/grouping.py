"""Groups the forms of a name, leaving out any form that could belong to two different names."""

from collections.abc import Callable, Collection, Hashable, Iterator, Mapping
from itertools import combinations
from typing import TypeVar

from canon.normalise import STOP, spaced

MAX_COMPARISONS = 200  # for one form. With more look-alikes than this it is too common to place, and time stays linear

Form = TypeVar("Form", bound=Hashable)


def words_in(text: str) -> list[str]:
    """In their own case, without accents and punctuation."""
    return [word for word in spaced(text).split() if word != STOP]


def unambiguous_groups(
    candidates: Mapping[Form, Collection[Form]], agree: Callable[[Form, Form], bool]
) -> Iterator[list[Form]]:
    """Every form is in one group, and any two in a group agree. A form's candidates hold all that may agree with it."""
    clear: dict[Form, list[Form]] = {}
    for form, others in candidates.items():
        if len(others) <= MAX_COMPARISONS:
            agreeing = [other for other in others if other != form and agree(form, other)]
            if all(agree(*pair) for pair in combinations(agreeing, 2)):
                clear[form] = agreeing
    placed: set[Form] = set()
    for form in candidates:
        if form not in placed:
            group = [form, *(other for other in clear.get(form, ()) if other in clear)]
            placed.update(group)
            yield group
