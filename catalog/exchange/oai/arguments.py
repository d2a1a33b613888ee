"""Checks a harvester's request, and writes and reads resumption tokens."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

from catalog.exchange.rows import quoted

METADATA_PREFIX = "oai_dc"
MAX_ARGUMENT_CHARS = 500

_LIST_ARGUMENTS = ({"metadataPrefix"}, {"from", "until", "set", "resumptionToken"})
# For each verb, the arguments that it needs and those that it may have.
_VERBS: dict[str, tuple[set[str], set[str]]] = {
    "Identify": (set(), set()),
    "ListMetadataFormats": (set(), {"identifier"}),
    "ListSets": (set(), {"resumptionToken"}),
    "GetRecord": ({"identifier", "metadataPrefix"}, set()),
    "ListIdentifiers": _LIST_ARGUMENTS,
    "ListRecords": _LIST_ARGUMENTS,
}
_NAME = r"[A-Za-z0-9_.!~*'()-]+"
_DATE = r"[0-9]{4}-[0-9]{2}-[0-9]{2}(?:T[0-9]{2}:[0-9]{2}:[0-9]{2}Z)?"
_SET = rf"{_NAME}(?::{_NAME})*"
# The protocol's schema allows no other values, not even in the request that a reply repeats.
_SYNTAX = {"metadataPrefix": _NAME, "set": _SET, "from": _DATE, "until": _DATE}
_TOKEN = re.compile(rf"([0-9]{{1,18}}),({_DATE})?,({_DATE})?,({_SET})?")


class ProtocolError(Exception):
    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


@dataclass(frozen=True, slots=True)
class ListSelection:
    """Which items a list holds. A token is this, written out, so it never expires and any machine can take it."""

    start: datetime | None = None
    end: datetime | None = None  # like the start, a whole second that is included
    set_spec: str = ""
    resumes_at: int = 0  # the id of the next item

    def token_for(self, next_id: int) -> str:
        dates = (timestamp(moment) if moment else "" for moment in (self.start, self.end))
        return ",".join([str(next_id), *dates, self.set_spec])


def timestamp(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="seconds").replace("+00:00", "Z")


def checked(given: Iterable[tuple[str, list[str]]]) -> dict[str, str]:
    """The arguments, with the verb among them. Raises ProtocolError."""
    lists = dict(given)
    verbs = lists.pop("verb", [])
    if len(verbs) != 1 or verbs[0] not in _VERBS:
        raise ProtocolError("badVerb", f"Give one verb of these: {', '.join(_VERBS)}.")
    needed, optional = _VERBS[verbs[0]]
    for name, values in lists.items():
        if name not in needed | optional:
            raise ProtocolError("badArgument", f"{verbs[0]} takes no argument {quoted(name)}.")
        if len(values) > 1:
            raise ProtocolError("badArgument", f"The argument {name} is repeated.")
        if len(values[0]) > MAX_ARGUMENT_CHARS or not re.fullmatch(_SYNTAX.get(name, ".+"), values[0]):
            raise ProtocolError("badArgument", f"{quoted(values[0])} is not a valid value of {name}.")
    if "resumptionToken" in lists:
        if len(lists) > 1:
            raise ProtocolError("badArgument", "A resumptionToken must be the only argument.")
    elif missing := sorted(needed - lists.keys()):
        raise ProtocolError("badArgument", f"{verbs[0]} needs {' and '.join(missing)}.")
    return {"verb": verbs[0]} | {name: values[0] for name, values in lists.items()}


def require_known_format(arguments: Mapping[str, str]) -> None:
    if arguments["metadataPrefix"] != METADATA_PREFIX:
        raise ProtocolError("cannotDisseminateFormat", f"The only format is {METADATA_PREFIX}.")


def selection_of(arguments: Mapping[str, str]) -> ListSelection:
    """Raises ProtocolError."""
    if "resumptionToken" in arguments:
        return _resumed(arguments["resumptionToken"])
    try:
        selection = _selection(*(arguments.get(name, "") for name in ("from", "until", "set")))
    except ValueError as error:
        raise ProtocolError("badArgument", f"The dates cannot be used: {error}.") from None
    require_known_format(arguments)
    return selection


def _resumed(token: str) -> ListSelection:
    refusal = ProtocolError("badResumptionToken", "That token is not one of ours.")
    if not (found := _TOKEN.fullmatch(token)):
        raise refusal
    next_id, *parts = found.groups("")
    try:
        return replace(_selection(*parts), resumes_at=int(next_id))
    except ValueError:
        raise refusal from None


def _selection(first: str, last: str, set_spec: str) -> ListSelection:
    """Raises ValueError."""
    if first and last and (len(first) != len(last) or first > last):
        raise ValueError("from and until must both be days or both be times, and from must not be the later")
    start, end = (datetime.fromisoformat(text).replace(tzinfo=UTC) if text else None for text in (first, last))
    if end and "T" not in last:
        end += timedelta(days=1, seconds=-1)
    return ListSelection(start, end, set_spec)
