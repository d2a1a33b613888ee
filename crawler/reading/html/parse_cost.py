"""Tells, without parsing a page, whether parsing it is sure to be quick.

An HTML parser's work grows with the square of the depth of nesting, and of the number of attributes in one tag.
"""

import re

MAX_QUICK_BYTES = 600_000
MAX_QUICK_TAGS = 12_000
MAX_QUICK_DEPTH = 150
MAX_QUICK_ATTRIBUTES = 500

_TOO_FEW_TAGS_TO_MATTER = 400
_MANY_ATTRIBUTES = re.compile(rb"<[a-zA-Z](?:[^<>=]*+=){%d}" % MAX_QUICK_ATTRIBUTES)
_TAG = re.compile(rb"<!--.*?(?:-->|\Z)|<(/?)([a-z][a-z0-9-]*)[^>]*", re.DOTALL)
# These have no end tag, or are closed by the next of their kind.
_FLAT = frozenset(
    b"area base br circle col dd dt embed hr img input li line link meta option p param path polygon rect source stop "
    b"td th tr track use wbr".split()
)


def is_light(markup: bytes) -> bool:
    tags = markup.count(b"<")
    if len(markup) > MAX_QUICK_BYTES or tags > MAX_QUICK_TAGS or _MANY_ATTRIBUTES.search(markup):
        return False
    return tags <= _TOO_FEW_TAGS_TO_MATTER or (b"\0" not in markup and _is_shallow(markup))


def _is_shallow(markup: bytes) -> bool:
    """Errs towards too deep: an element stays open until an end tag of its own name."""
    still_open: dict[bytes, int] = {}
    depth = 0
    for slash, name in _TAG.findall(markup.lower()):
        if not name or name in _FLAT:
            continue
        if not slash:
            still_open[name] = still_open.get(name, 0) + 1
            depth += 1
            if depth > MAX_QUICK_DEPTH:
                return False
        elif still_open.get(name):
            still_open[name] -= 1
            depth -= 1
    return True
