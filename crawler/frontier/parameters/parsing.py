"""Splits an address into its path and its parameters, which may be in the query or in the path."""

import re
from pathlib import Path
from typing import NamedTuple

from canon.data_files import read_table
from canon.urls import origin_of

_NAMES = read_table(Path(__file__).parent.parent / "data" / "parameter_names.toml")
IDENTIFYING, PAGING, SORTING = (frozenset(_NAMES[kind].split()) for kind in ("identifying", "paging", "sorting"))

_RUN = re.compile(r"[0-9A-Za-z]{8,}")
_MATRIX_PARAMETER = re.compile(r"(;[\w.-]+)=([^;/]*)")
# Never the last part of a path, where a token is more likely to name the work.
_TOKEN_FOLDER = re.compile(r"/((?=[A-Za-z]*\d)[0-9A-Za-z]{12,}|[0-9a-f]{8}-[0-9a-f-]{27})(?=/.)")
_INDEX = re.compile(r"(?:\[|%5B)\d*(?:\]|%5D)$", re.IGNORECASE)


class ParsedAddress(NamedTuple):
    path: str  # with the origin, and with "*" in place of a token
    values: dict[str, str]  # those of a repeated name are joined by commas


def has_parameters(url: str) -> bool:
    return "?" in url or ";" in url or bool(_TOKEN_FOLDER.search(url, len("https://")))


def parse(url: str) -> ParsedAddress:
    url, mark, route = url.partition("#")
    origin = origin_of(url)
    path, _, query = url.removeprefix(origin).partition("?")
    pairs = _MATRIX_PARAMETER.findall(path)
    path = _MATRIX_PARAMETER.sub("", path)
    if folder := _TOKEN_FOLDER.search(path):
        name = path[: folder.start()] + "/*"
        pairs.append((name, folder[1]))
        path = name + path[folder.end() :]
    pairs += [pair.partition("=")[::2] for pair in query.split("&") if pair]
    values: dict[str, str] = {}
    for indexed_name, value in pairs:
        name = _INDEX.sub("", indexed_name)
        values[name] = f"{values[name]},{value}" if name in values else value
    return ParsedAddress(origin + path + mark + route, values)


def differing_names(one: ParsedAddress, other: ParsedAddress) -> set[str]:
    return {name for name, _ in one.values.items() ^ other.values.items()}


def is_token(value: str) -> bool:
    """Whether it looks made by a machine, as a session's id or a time does."""
    return any(not (run.isalpha() and (run[1:].islower() or run.isupper())) for run in _RUN.findall(value))
