"""The links that choose cameras by their state, other than those of the facet."""

from dataclasses import replace
from typing import TYPE_CHECKING

from catalog.models import Camera
from catalog.search.request import PAGE_SIZE, Search
from catalog.views.search_links import Control

if TYPE_CHECKING:
    from catalog.search.results import Results

_LEGEND = (Camera.State.LIVE, Camera.State.STALE, Camera.State.OFFLINE, Camera.State.UNCHECKED)


def legend(results: "Results") -> list[tuple[str, Control]]:
    """Each state with its filter. One that would find nothing has no link."""
    search = replace(results.search, page_size=PAGE_SIZE)  # the home page lists only a few
    choices = {choice.value: choice for choice in results.facets["state"]}
    controls = []
    for state in _LEGEND:
        choice = choices.get(state)
        if state in results.camera_words.states:
            control = Control(state.label, _in_any_state(results).link(), True, choice.count if choice else 0)
        elif choice:
            control = Control(state.label, search.toggle_link("state", state), choice.chosen, choice.count)
        else:
            control = Control(state.label)
        controls.append((state.value, control))
    return controls


def any_state_control(results: "Results") -> Control | None:
    """For a query such as "live cams", the way to the other cameras. A player is never checked, and so never Live."""
    if not results.camera_words.states:
        return None
    search = _in_any_state(results)
    more = type(results)(results.topic, search).count - results.count
    return Control("Show those in any state", search.link(), count=more) if more > 0 else None


def _in_any_state(results: "Results") -> Search:
    from catalog.search.camera_words import without_states

    search, named = results.search, results.named
    words = without_states(results.topic, named.words if named else search.text)
    text = f"{words} {named.phrase}".strip() if named else words
    return replace(search, text=text, chosen={**search.chosen, "state": ()})
