"""Reading what was typed in the search box. Any text is a valid query."""

import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

from canon.urls import BadUrl, site_of, typed_address
from catalog.search.request import MAX_QUERY_WORDS
from catalog.search.words import sentences, words_of

MAX_DEPTH = 10  # brackets inside so many others are ignored
MAX_TRUNCATIONS = 20  # later stars are ignored
MIN_TRUNCATED_CHARS = 3

_OPERATORS = ("AND", "OR", "NOT")
_SIGNS = str.maketrans(dict.fromkeys("“”„«»＂", '"') | dict(zip("（）＊", "()*", strict=True)))
_PIECE = re.compile(
    r'(?P<minus>(?<![^\s(])(?<!\w\()-(?=[^\W\d]|["(]))?(?:(?P<field>site|author): ?)?'
    r'(?:"(?P<quoted>[^"]*)"|(?P<open>\()|(?P<close>\))|(?P<bare>[^\s"()]+))',
    re.I,
)
_STAR = re.compile(r"(?<=\w)\*(?![\w*])")
_INITIALS = re.compile(r"(?<![\w.])[^\W\d](?:\.[^\W\d]){2,}(?!\.?\w)")  # "U.S.D.A." is one word
_CONTRACTION = re.compile(r"\b[a-z]{1,8}(?:n['’]t|['’](?:ll|re|ve|m))\b", re.I)


@dataclass(frozen=True, slots=True)
class Condition:
    """Something that every result must meet or, if it is excluded, must not."""

    kind: str  # "phrase", "site", "author", "words" in any order, or "all" or "any" of its parts
    words: tuple[str, ...]  # a truncated one ends in a star
    excluded: bool
    parts: tuple["Condition", ...] = ()


@dataclass(frozen=True, slots=True)
class ParsedQuery:
    words: tuple[str, ...]  # those that stand loose, in order
    conditions: tuple[Condition, ...]
    prose: str  # the loose and quoted words as they were typed


def parse(text: str) -> ParsedQuery:
    """Words past the limit are left out. A minus before a number, as in "-20 °C", excludes nothing.

    With AND, OR or NOT the whole query is one condition, and no word stands loose. Without them brackets are prose.
    """
    pieces = list(islice(_PIECE.finditer(text.translate(_SIGNS)), 4 * MAX_QUERY_WORDS))
    parser = _Parser(pieces)
    if _is_boolean(pieces):
        whole = parser.alternatives()
        return ParsedQuery((), (whole,) if whole else (), " ".join(parser.prose))
    found = [condition for piece in pieces if (condition := parser.operand(piece))]
    loose = tuple(word for condition in found if _is_loose(condition) for word in condition.words)
    conditions = dict.fromkeys(condition for condition in found if not _is_loose(condition))
    return ParsedQuery(loose, tuple(conditions), " ".join(parser.prose))


def wanted(condition: Condition, is_wanted: bool = True) -> Iterator[Condition]:
    """The words and phrases in it that a result has rather than lacks."""
    is_wanted = is_wanted != condition.excluded
    if is_wanted and condition.kind in ("phrase", "words"):
        yield condition
    for part in condition.parts:
        yield from wanted(part, is_wanted)


class _Parser:
    """NOT binds tightest, then AND, then OR. An operator with nothing to work on, or a stray bracket, is ignored."""

    def __init__(self, pieces: list[re.Match[str]]) -> None:
        self.prose: list[str] = []
        self._pieces = deque(pieces)
        self._room = MAX_QUERY_WORDS
        self._stars = MAX_TRUNCATIONS
        self._ignored_brackets = 0
        self._drops_contractions = any(words_of(_CONTRACTION.sub("", piece["bare"] or "")) for piece in pieces)

    def alternatives(self, depth: int = 0, field: str = "") -> Condition | None:
        """Reads up to the closing bracket."""
        branches: list[list[Condition]] = [[]]
        negated = follows_words = False
        while self._pieces:
            piece = self._pieces.popleft()
            if piece[0] in _OPERATORS:
                branches += [[]] if piece[0] == "OR" else []
                negated, follows_words = piece[0] == "NOT" and not negated, False
            elif piece["close"] and self._ignored_brackets:
                self._ignored_brackets -= 1
            elif piece["close"] and depth:
                break
            elif piece["open"] and depth == MAX_DEPTH:
                self._ignored_brackets += 1
            elif found := self._group_or_operand(piece, depth, field):
                found = replace(found, excluded=found.excluded != negated)
                is_words = _is_loose(found) and not piece["open"]
                if is_words and follows_words:  # together they may be a keyword, or hold stop words
                    found = replace(found, words=branches[-1].pop().words + found.words)
                branches[-1].append(found)
                negated, follows_words = False, is_words
        return _joined("any", [whole for branch in branches if (whole := _joined("all", branch))])

    def _group_or_operand(self, piece: re.Match[str], depth: int, field: str) -> Condition | None:
        if not piece["open"]:
            return self.operand(piece, field)
        group = self.alternatives(depth + 1, piece["field"] or field)
        return replace(group, excluded=not group.excluded) if group and piece["minus"] else group

    def operand(self, piece: re.Match[str], field: str = "") -> Condition | None:
        field, excluded = (piece["field"] or field).casefold(), bool(piece["minus"])
        value = piece["bare"] or piece["quoted"] or ""
        if field:
            return self._condition(field, [_site(value)] if field == "site" and value else self._words(value), excluded)
        if not excluded and words_of(value):
            self.prose.append(value)
        if piece["quoted"]:  # the index keeps sentences apart
            phrases = [self._condition("phrase", self._words(sentence)) for sentence in sentences(value)]
            whole = _joined("all", [phrase for phrase in phrases if phrase])
            return whole and replace(whole, excluded=excluded)
        value = _INITIALS.sub(lambda initials: initials[0].replace(".", ""), value)
        words = self._words(_CONTRACTION.sub("", value) if self._drops_contractions and not excluded else value)
        is_phrase = excluded or any(word.endswith("*") for word in words)
        return self._condition("phrase" if is_phrase else "words", words, excluded)

    def _condition(self, kind: str, words: list[str], excluded: bool = False) -> Condition | None:
        words = words[: self._room]
        self._room -= len(words)
        return Condition(kind, tuple(words), excluded) if words else None

    def _words(self, value: str) -> list[str]:
        *starred, rest = [value] if value.startswith("*") else _STAR.split(value)  # "*word*" is emphasis
        words: list[str] = []
        for some in map(words_of, starred):
            if some and len(some[-1]) >= MIN_TRUNCATED_CHARS and self._stars:
                some[-1] += "*"
                self._stars -= 1
            words += some
        return words + words_of(rest)


def _is_boolean(pieces: list[re.Match[str]]) -> bool:
    """An operator at the end, as in "Portland OR", is a word."""
    last = max((at for at, piece in enumerate(pieces) if piece[0] not in _OPERATORS), default=0)
    return any(
        piece[0] in _OPERATORS or (piece["open"] and (piece["minus"] or piece["field"])) for piece in pieces[:last]
    )


def _is_loose(condition: Condition) -> bool:
    return condition.kind == "words" and not condition.excluded


def _joined(kind: str, parts: list[Condition]) -> Condition | None:
    return Condition(kind, (), False, tuple(dict.fromkeys(parts))) if len(parts) > 1 else next(iter(parts), None)


def _site(value: str) -> str:
    name = value.strip("*.,;").lower()
    try:
        return site_of(typed_address(name))
    except BadUrl:
        return name  # an ending such as "edu"
