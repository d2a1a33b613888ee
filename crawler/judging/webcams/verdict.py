"""From signals to a verdict."""

from collections.abc import Iterable
from math import exp

from canon.url_causes import UrlCause
from crawler.judging.assessment import Assessment, Signal, Verdict

POINTS_PER_NAT = 8  # how fast doubt fades on either side of the threshold
MAX_NATS = 30


def weigh(signals: Iterable[Signal], threshold: int) -> Assessment:
    """The verdict, reason and score that some signals come to."""
    counted = strongest(signals)
    points = total(counted)
    parts = ", ".join(f"{signal.name} {signal.points:+}" for signal in counted)
    opening = "It shows a webcam" if points >= threshold else "It shows too little sign of a webcam"
    return Assessment(
        verdict=Verdict.QUEUE if points >= threshold else Verdict.OFF_TOPIC,
        reason=f"{opening}: {points} points, where {threshold} are needed" + (f" ({parts})." if parts else "."),
        score=1 / (1 + exp(min(MAX_NATS, (threshold - points) / POINTS_PER_NAT))),
        signals=counted,
        url_cause=UrlCause.ON_TOPIC if points >= threshold else UrlCause.NO_WEBCAM,
    )


def strongest(signals: Iterable[Signal]) -> tuple[Signal, ...]:
    """Of the signals that share a name, only one counts."""
    by_name: dict[str, Signal] = {}
    for signal in sorted(signals, key=lambda signal: -abs(signal.points)):
        by_name.setdefault(signal.name, signal)
    return tuple(sorted(by_name.values(), key=lambda signal: -signal.points))


def total(signals: Iterable[Signal]) -> int:
    return sum(signal.points for signal in signals)
