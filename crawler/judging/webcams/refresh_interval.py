"""How often a page reloads its camera's picture, or says that it does."""

import re
from collections.abc import Iterator, Mapping
from itertools import islice
from math import prod

from crawler.judging.webcams.page import WebcamPage
from crawler.judging.webcams.patterns import found

MIN_SECONDS = 1
MAX_SECONDS = 3_600
MAX_TIMERS = 20
MAX_CALL_CHARS = 2_000
MAX_NAMES = 8  # followed from one timer or delay

_TIMER = re.compile(r"\bset(?:Interval|Timeout)\s{0,3}\(")
_CALLED = re.compile(r"(?<![\w$])([A-Za-z_$][\w$]{0,40})\s{0,3}(?:\(|$)")
_FUNCTION = re.compile(
    r"\b(?:function (\w{1,40})|(\w{1,40}) ?= ?(?:async )?(?:function)?) ?\([^(){}]{0,80}\)\s{0,9}(?:=> ?)?\{"
)
_CONSTANT = re.compile(r"\b(\w{1,40})\s{0,9}[=:]\s{0,9}(\d[\d\t *._e]{0,40})")
_COUNTDOWN = re.compile(r"\w--|--\w|-=\s?1\b")
_NUMBER = re.compile(r"\d{1,9}(\.\d{1,9})?(e\d)?", re.ASCII)
_HEADER = re.compile(r"\s*(\d{1,6})[\s;,]*$", re.ASCII)
_STATED = re.compile(
    r"\b(?:updat|refresh|reload|new (?:image|picture))[^.!?]{0,40}?\b(?:every|each|once a|once per) "
    r"(?:([0-9]{1,4}) ?)?(sec|min)",
    re.IGNORECASE,
)


def refresh_seconds(page: WebcamPage) -> int | None:
    """From its quickest timer that replaces a picture, or else from its own reloading, or else from its words."""
    timers = sorted(_timers(page.scripts))
    header = [float(match[1])] if (match := _HEADER.match(page.headers.get("refresh", ""))) else []
    stated = [int(n or 1) * (60 if unit.lower() == "min" else 1) for n, unit in _STATED.findall(page.wording)]
    return next((round(each) for each in (*timers, *header, *stated) if MIN_SECONDS <= each <= MAX_SECONDS), None)


def _timers(code: str) -> Iterator[float]:
    """In seconds. A countdown ticks more often than it reloads, so it says nothing."""
    if not _TIMER.search(code):
        return
    bodies = {match[1] or match[2]: match.end() for match in _FUNCTION.finditer(code)}
    constants = dict(reversed(_CONSTANT.findall(code)))  # the first value of each
    for timer in islice(_TIMER.finditer(code), MAX_TIMERS):
        callback, *rest = _inside(code, timer.end())
        if rest and (milliseconds := _value(rest[0], constants)):
            called = [bodies[name] for name in _CALLED.findall(callback.strip()) if name in bodies]
            run = " ".join([callback, *(",".join(_inside(code, body)) for body in called[:MAX_NAMES])])
            if (found("sets_source", run) or "location.reload" in run) and not _COUNTDOWN.search(run):
                yield milliseconds / 1000


def _inside(code: str, start: int) -> list[str]:
    """What lies between the bracket before `start` and its partner, split at its own commas."""
    parts, depth = [""], 0
    for character in code[start : start + MAX_CALL_CHARS]:
        depth += (character in "([{") - (character in ")]}")
        if depth < 0:
            break
        if character == "," and not depth:
            parts.append("")
        else:
            parts[-1] += character
    return parts


def _value(expression: str, constants: Mapping[str, str]) -> float:
    """Of a product such as `60 * 1000` or `seconds * 1000`. Anything else is 0."""
    factors = [factor.strip("() \t\r\n") for factor in expression.split("*")]
    return prod(_factor(factor, constants) for factor in factors) if len(factors) <= MAX_NAMES else 0


def _factor(written: str, constants: Mapping[str, str]) -> float:
    if _NUMBER.fullmatch(digits := written.replace("_", "")):
        return float(digits)
    assigned = constants.get(written.rpartition(".")[2])
    return _value(assigned, {}) if assigned else 0
