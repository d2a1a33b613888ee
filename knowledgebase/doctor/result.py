from enum import StrEnum
from typing import NamedTuple


class Level(StrEnum):
    OK = "ok"
    WARNING = "warning"
    FAULT = "FAULT"


class CheckResult(NamedTuple):
    level: Level
    text: str  # how things stand and, unless all is well, what to do


def ok(text: str) -> CheckResult:
    return CheckResult(Level.OK, text)


def warning(text: str) -> CheckResult:
    return CheckResult(Level.WARNING, text)


def fault(text: str) -> CheckResult:
    return CheckResult(Level.FAULT, text)
