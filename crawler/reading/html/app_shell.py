"""Recognises a page that is empty until its scripts run.

It scans the bytes and builds no tree, and stops as soon as it has seen a fair amount of text.
"""

import re
from functools import cache

from crawler.reading.wordlists import table

MAX_BLANK_CHARS = 30
MAX_CHARS_BY_NOTICE = 120
MAX_CHARS_BY_MOUNT = 400
MAX_SHORT_CHARS = 1500
MAX_TAGS = 3000
MAX_SCANNED_BYTES = 2_000_000

_UNSEEN = rb"title|script|style|noscript|template|svg|select|nav|header|footer"
_MARKUP = re.compile(
    rb"<!--.*?(?:-->|\Z)|<(" + _UNSEEN + rb")(?=[\s>])[^<]*+(?:<(?!/\1)[^<]*+)*+(?:<[^<>]*+>)?|<[a-z/!?][^>]*+>?",
    re.IGNORECASE | re.DOTALL,
)
_LINK = re.compile(rb"<a\s[^<>]*href", re.IGNORECASE)


class StaticContent:
    """What a page shows as it stands, less its menus, header and footer."""

    def __init__(self, body: bytes) -> None:
        self._body = body = body[:MAX_SCANNED_BYTES]
        self._tags: list[bytes] = []
        self._scripts: list[bytes] = []
        words: list[bytes] = []
        position = size = 0
        self.is_short = False
        for count, markup in enumerate(_MARKUP.finditer(body)):
            if between := body[position : markup.start()].strip():
                words.append(between := b" ".join(between.split()))
                size += len(between)
            if size > MAX_SHORT_CHARS or count > MAX_TAGS:
                break
            position = markup.end()
            if not markup[1]:
                self._tags.append(markup[0])
            elif markup[1].lower() == b"script":
                self._scripts.append(markup[0])
        else:
            words.append(body[position:].strip())
            self.is_short = size + len(words[-1]) <= MAX_SHORT_CHARS
        self._text = _sign("placeholders").sub(b"", b" ".join(words)).strip() if self.is_short else b""

    @property
    def is_blank(self) -> bool:
        return self.is_short and len(self._text) <= MAX_BLANK_CHARS and not self._has_media and not self._is_redirect

    @property
    def may_be_shell(self) -> bool:
        """Whether it is short and runs scripts of its own. A check for robots is not ours to pass."""
        if not self.is_short or self._is_redirect or _obstacles().search(self._body):
            return False
        return any(not _sign("idle_scripts").search(script[:2000]) for script in self._scripts)

    @property
    def is_shell(self) -> bool:
        if len(self._text) > MAX_CHARS_BY_MOUNT or not self.may_be_shell:
            return False
        if self._has_media and len(self._text) > MAX_BLANK_CHARS:
            return False
        if _sign("mounts").search(self._body):
            return True
        if self._has_media or _sign("consent").search(self._text):
            return False
        if len(self._text) <= MAX_CHARS_BY_NOTICE and _sign("notices").search(self._body):
            return True
        return not self._text and not any(map(_LINK.match, self._tags))

    @property
    def _has_media(self) -> bool:
        return any(_sign("media").match(tag) and not _sign("decorations").search(tag) for tag in self._tags)

    @property
    def _is_redirect(self) -> bool:
        return any(map(_sign("redirects").match, self._tags))


@cache
def _sign(name: str) -> re.Pattern[bytes]:
    return re.compile("|".join(table("app_shells")[name]).encode(), re.IGNORECASE)


@cache
def _obstacles() -> re.Pattern[bytes]:
    markup = [sign for kind in ("challenge", "parked") for sign in table("obstacles")[kind].get("markup", [])]
    return re.compile("|".join(markup).encode(), re.IGNORECASE)
