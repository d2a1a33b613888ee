"""Gathers a document's links."""

import re
from collections.abc import Container, Iterable, Iterator

from canon.urls import address
from crawler.reading.document import PageLink
from crawler.reading.limits import MAX_ANCHOR_CHARS, MAX_LINKS
from crawler.reading.text import one_line

_WRITTEN = re.compile(r"(?:https?://|www\.(?<![\w@./-]www\.))[^\s<>\"“”|]{4,2000}")


def gathered(
    targets: Iterable[tuple[str, str]], base: str, in_text: Container[str] | None = None
) -> tuple[PageLink, ...]:
    """Each web address among pairs of target and anchor text, once, with the fullest of its anchors.

    `in_text` is for a document with menus, and holds the targets that are outside them.
    """
    anchors: dict[str, str] = {}
    cited = set()
    for target, anchor in targets:
        if url := address(target, base):
            anchors[url] = max(anchors.get(url, ""), one_line(anchor)[:MAX_ANCHOR_CHARS], key=len)
            if in_text is None or target in in_text:
                cited.add(url)
            if len(anchors) == MAX_LINKS:
                break
    return tuple(PageLink(url, anchor, url not in cited) for url, anchor in anchors.items())


def written_out(text: str) -> Iterator[tuple[str, str]]:
    """The addresses that are typed in a text, as targets with no anchor."""
    for match in _WRITTEN.finditer(text):
        target = match[0].rstrip(".,;:!?'’]}")
        if target.count(")") > target.count("("):
            target = target[: target.rindex(")")].rstrip(".,;")
        if not target.endswith("-"):  # the rest is on the next line
            yield (target if target.startswith("http") else "https://" + target), ""
