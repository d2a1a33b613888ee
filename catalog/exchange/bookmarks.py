"""The HTML file to which every browser exports its bookmarks."""

import html
import re
from collections.abc import Iterator

from catalog.exchange.rows import Row

# The format is only like HTML: few of its tags close, and each bookmark is written in the same way.
_BOOKMARK = re.compile(
    r"""<a\s(?P<attributes>(?:[^<>"']|"[^"]*+"|'[^'<]*+')*+)>(?P<title>[^<]*+)(?:</a>\s*+<dd>(?P<note>[^<]*+))?""",
    re.IGNORECASE,
)
_ATTRIBUTE = re.compile(r"""(?<![\w-])([\w-]++)\s*+=\s*+(?:"([^"]*)"|'([^']*)'|([^\s"']+))""")
_THE_BROWSERS_OWN = ("place:", "javascript:", "about:", "chrome:", "edge:")


def is_bookmarks(text: str) -> bool:
    return bool(re.match(r"\s*<(!doctype|!--|\?xml[^>]*>\s*<!doctype|html|meta|dl)", text, re.IGNORECASE))


def read(text: str) -> Iterator[Row]:
    line, position = 1, 0
    for found in _BOOKMARK.finditer(text):
        line += text.count("\n", position, found.start())
        position = found.start()
        given = {name.lower(): html.unescape("".join(ways)) for name, *ways in _ATTRIBUTE.findall(found["attributes"])}
        if "href" in given and not given["href"].startswith(_THE_BROWSERS_OWN):
            title, note = (" ".join(html.unescape(found[part] or "").split()) for part in ("title", "note"))
            tags = given.get("tags", "").split(",")
            yield Row(line, {"url": given["href"], "title": title, "synopsis": note, "author_keywords": tags})
