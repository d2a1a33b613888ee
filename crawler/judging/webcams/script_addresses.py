"""The addresses that scripts and JSON hold, read without running anything.

An address that a script joins from pieces is filled in from the script's own constants and lists, and never guessed.
"""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice, product

from canon.cameras import MAX_CAMERAS, without_cache_buster
from crawler.judging.webcams.references import YOUTUBE_PLAYER, Reference, label_of

MAX_TEMPLATES = 40
MAX_HOLES = 3  # in one address
MAX_LINE_CHARS = 1_000  # a longer line is minified, and only its whole addresses are read
NEAR_CHARS = 300
LOOP_CHARS = 600  # from the head of a loop to an address in it

_Q = "[\"'`]"
_VALUE = r"(?:new\s)?[\w$]{1,30}(?:\.\w{1,30}|\([\w.]{0,30}\)|\[\w{1,20}\]){0,4}"
_PLUS = r"\s{0,9}\+\s{0,9}"
# Each turns one way of joining strings into a template: "a" + b + "c" becomes "a${b}c".
_JOINS = (
    (re.compile(rf"{_Q}{_PLUS}{_Q}"), ""),
    (re.compile(rf"{_Q}{_PLUS}({_VALUE}){_PLUS}{_Q}"), r"${\1}"),
    (re.compile(rf"(?<![\w$.])({_VALUE}){_PLUS}({_Q})"), r"\2${\1}"),
    (re.compile(rf"({_Q}){_PLUS}({_VALUE})"), r"${\2}\1"),
    (re.compile(rf"(?<=\.src)\s?=\s?({_VALUE}){_PLUS}({_VALUE})"), r' = "${\1}${\2}"'),
)
_HOLE = re.compile(r"\$\{([^{}]{1,80})\}")
_LAST_PARAMETER = re.compile(r"([?&]\w{0,20}=?)\$\{([^{}]{1,80})\}$")
_CLOCK = re.compile(r"date|time|stamp|now|rand|bust|uniq|math|^(ts?|d)$", re.IGNORECASE)
_QUOTED = re.compile(rf"{_Q}((?:\$\{{[^{{}}]{{1,80}}\}}|[^\"'`\s<>\\]){{1,600}}+)(?=[\"'`\\])")
_LIKE_AN_ADDRESS = re.compile(r"://|^/\w|\.(jpe?g|png|webp|m3u8|mjpe?g|cgi|php|as[hp]x|json|js)\b", re.IGNORECASE)
_KEY = re.compile(rf"(\w{{1,40}}){_Q}?\s{{0,3}}[:=(]\s{{0,9}}\[?\s{{0,20}}\\?$")
_LABEL = re.compile(
    rf"\b(?:name|title|label|caption|nom|nombre|nome|navn|namn|naam|titel){_Q}?\s?:\s?({_Q})(.{{1,200}}?)\1",
    re.IGNORECASE,
)
_VIDEO_ID = re.compile(rf"\b(?:video_?id|youtube(?:_?id)?|yt_?id){_Q}?\s?[:=]\s?{_Q}([\w-]{{11}}){_Q}", re.IGNORECASE)
_LIST = r"\b\w{1,40}|\[[^\[\]{]{1,500}\]"
_LITERAL = rf"(?:{_Q}([^\"'`\s<>]{{1,300}}){_Q}|(\d{{1,12}})\b)"


def addresses_in(code: str) -> Iterator[Reference]:
    code = "\n".join(
        map(_with_templates, code.replace("\\/", "/").replace("\\u0026", "&").replace("&amp;", "&").split("\n"))
    )
    quoted = list(_QUOTED.finditer(code))
    templates = (match for match in quoted if "${" in match[1] and re.search(r"^\$|[/.?]", _HOLE.sub("$", match[1])))
    pieces: set[str] = set()
    for match in islice(templates, MAX_TEMPLATES):
        for written, values in _filled(match[1], code, match.start()):
            if _LIKE_AN_ADDRESS.search(written):
                pieces.update(value[0] for value in values if not written.startswith(value[0]) or value[0][-1] in "/=")
                label = next(filter(None, (_label_near(code, at) for _, at in reversed(values))), "")
                yield Reference("script", written, label, _key_before(code, match.start()))
    for match in quoted:
        if "${" not in match[1] and match[1] not in pieces and _LIKE_AN_ADDRESS.search(match[1]):
            yield Reference("script", match[1], _label_near(code, match.start()), _key_before(code, match.start()))
    for match in _VIDEO_ID.finditer(code):
        yield Reference("script", YOUTUBE_PLAYER.format(match[1]), _label_near(code, match.start()))


def _with_templates(line: str) -> str:
    if "+" in line and len(line) <= MAX_LINE_CHARS:
        for join, template in _JOINS:
            line = join.sub(template, line)
    return line


def _filled(template: str, code: str, at: int) -> Iterator[tuple[str, tuple[tuple[str, int], ...]]]:
    """Each address that a template gives, with the values in it and where they stand. Or else the template itself."""
    if last := _LAST_PARAMETER.search(template):
        bare = template[: last.end(1)]
        is_a_file = re.search(r"\.jpe?g\?", bare) and without_cache_buster(bare) != bare
        if _CLOCK.search(last[2]) or (is_a_file and "." not in last[2]):
            template = template[: last.start() + 1]
    holes = list(dict.fromkeys(_HOLE.findall(template)))
    choices = [_values(hole, code, at) for hole in holes[:MAX_HOLES]]
    # Values from two lists could be paired wrongly.
    if len(holes) > MAX_HOLES or not all(choices) or sum(len(values) > 1 for values in choices) > 1:
        yield template, ()
        return
    for values in product(*choices):
        written = template
        for hole, (value, _) in zip(holes, values, strict=True):
            written = written.replace(f"${{{hole}}}", value)
        yield written, values


def _values(expression: str, code: str, at: int) -> list[tuple[str, int]]:
    """Those of a property in a list of objects, of an item in a list, of a loop's variable, or of a constant."""
    parts = re.fullmatch(r"(?:encodeURI\w*\()?(.*\.)?(\w+)(\[\w+\])?\)?", expression.strip())
    if not parts:
        return []
    owner, name, index = parts.groups()
    before = code[max(0, at - LOOP_CHARS) : at]
    if owner:
        return _literals(re.finditer(rf"{name}(?<!\w{name}){_Q}?\s?:\s?{_LITERAL}", code))
    if index:
        return _items(name, code)
    if loop := re.search(rf"({_LIST})\.(?:forEach|map)\(\s?(?:function\s?)?\(?{name}\b|\b{name} of ({_LIST})", before):
        return _items(loop[1] or loop[2], code)
    if count := re.search(rf"\b{name}\s?=\s?(\d{{1,3}});\s?{name}\s?<(=?)\s?(\d{{1,3}});\s?{name}\+\+", before):
        return [(str(number), 0) for number in range(int(count[1]), int(count[3]) + bool(count[2]))][:MAX_CAMERAS]
    constant = re.search(rf"{name}(?<![\w.]{name})\s?=\s?{_LITERAL}", code)
    return _literals([constant]) if constant and constant[1] else []  # a number is where a counter starts


def _items(array: str, code: str) -> list[tuple[str, int]]:
    """Those of a list that is written out, or named."""
    if not array.startswith("["):
        named = re.search(rf"{array}(?<!\w{array})\s?=\s?(\[[^\]{{]{{1,5000}})\]", code)
        array = named[1] if named else ""
    return [(value, 0) for value, _ in _literals(re.finditer(_LITERAL, array))]


def _literals(matches: Iterable[re.Match[str]]) -> list[tuple[str, int]]:
    return list({match[1] or match[2]: match.start() for match in islice(matches, MAX_CAMERAS)}.items())


def _key_before(code: str, at: int) -> str:
    before = code[max(0, at - 60) : at]
    key = _KEY.search(before)
    return ("iframe " if "<iframe" in before else "") + (key[1] if key else "")


def _label_near(code: str, at: int) -> str:
    """The name in the same object."""
    start, end = code.rfind("{", max(0, at - NEAR_CHARS), at), code.find("}", at, at + 2 * NEAR_CHARS)
    if start < 0 or end < 0 or "}" in code[start:at] or not (label := _LABEL.search(code, start, end)):
        return ""
    with suppress(ValueError):
        return label_of(json.loads(f'"{label[2]}"').encode(errors="replace").decode().replace("\0", ""))
    return label_of(label[2])
