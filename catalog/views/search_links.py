"""The links on the search page. Each leads to a whole address, so every state can be shared and needs no script."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from django.core.paginator import Paginator

from catalog.search.options import Sort

if TYPE_CHECKING:
    from catalog.search.results import Results

SHOWN_VALUES = 6  # of each facet, before "more"
SHOWN_CATEGORIES = 12


@dataclass(frozen=True, slots=True)
class Control:
    label: str
    link: str = ""
    chosen: bool = False
    count: int = 0
    is_subcategory: bool = False


@dataclass(frozen=True, slots=True)
class FacetPanel:
    title: str
    shown: list[Control]
    more: list[Control]
    modes: list[Control]  # "any" and "all"
    limit: int = 0  # how many values are listed, if the results have more

    @property
    def chosen(self) -> list[Control]:
        return [control for control in self.shown if control.chosen]


def facet_panels(results: "Results") -> list[FacetPanel]:
    search = results.search
    panels = []
    for facet, choices in results.facets.items():
        controls = [
            Control(c.label, search.toggle_link(facet, c.value), c.chosen, c.count, c.is_subcategory) for c in choices
        ]
        room = SHOWN_CATEGORIES if facet == "category" else SHOWN_VALUES
        room += len(controls) == room + 1  # "1 more" would take the room that it saves
        shown = controls[:room] + [control for control in controls[room:] if control.chosen]
        more = [control for control in controls[room:] if not control.chosen]
        modes = [
            Control(name, search.link(all_categories=needs_all), search.all_categories == needs_all)
            for name, needs_all in (("any", False), ("all", True))
            if facet == "category" and facet in search.chosen
        ]
        if controls:
            panels.append(FacetPanel(choices.title, shown, more, modes, len(controls) if choices.is_cut else 0))
    return panels


def work_controls(results: "Results") -> list[Control]:
    """The work that the search keeps to, if any, with the link that lifts that."""
    search = results.search
    return [Control(f"Parts of {results.work_title}", search.link(part_of=""))] if search.part_of else []


def sort_controls(results: "Results") -> list[Control]:
    search = results.search
    offered = [sort for sort in Sort if results.origin or sort != Sort.DISTANCE]
    return [Control(str(sort.label), search.link(sort=sort), sort == search.sort) for sort in offered]


def page_controls(results: "Results") -> list[Control]:
    """A gap in the numbers has no link."""
    search = results.search
    numbers = Paginator(range(results.pages), 1).get_elided_page_range(search.page, on_each_side=1, on_ends=1)
    return [
        Control(f"{number:,}", search.link(page=number), number == search.page)
        if isinstance(number, int)
        else Control("…")
        for number in numbers
    ]
