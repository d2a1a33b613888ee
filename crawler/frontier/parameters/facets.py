"""Finds the filters that a page offers, in its links to itself."""

import re
from collections import defaultdict
from collections.abc import Iterable

from crawler.frontier.parameters.parsing import IDENTIFYING, PAGING, differing_names, has_parameters, is_token, parse

MIN_FACETS = 2
MIN_CHOICES = 2
MIN_CHECKBOXES = 4  # filters that are only on or off

VALUE_SEPARATOR = re.compile(r",|\||%2C|%7C", re.IGNORECASE)


def facets_of(url: str, links: Iterable[str]) -> list[str]:
    """The names of the parameters that its links change one at a time. Empty unless those choices multiply."""
    own = parse(url)
    choices = defaultdict[str, set[str]](set)
    for link in map(parse, filter(has_parameters, links)):
        if link.path != own.path:
            continue
        names = {name for name in differing_names(own, link) if not is_token(link.values.get(name, ""))}
        if len(names) > 1:  # a new filter usually leads back to the first page
            names = {name for name in names if name.lower() not in PAGING}
        if len(names) == 1 and (name := names.pop()).lower() not in IDENTIFYING:
            choices[name].add(link.values.get(name, ""))
    facets = [name for name in choices if len(choices[name]) >= MIN_CHOICES or len(choices) >= MIN_CHECKBOXES]
    takes_several = any(VALUE_SEPARATOR.search(value) for name in facets for value in choices[name])
    return sorted(facets) if len(facets) >= MIN_FACETS or takes_several else []
