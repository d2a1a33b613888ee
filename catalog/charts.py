"""Bar charts, which templates draw as SVG."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

AXIS_LABELS = 4  # more would collide on a phone


@dataclass(frozen=True, slots=True)
class Bar:
    label: str
    count: int
    percent: float  # of the longest
    value: str = ""
    on_axis: bool = False


@dataclass(frozen=True, slots=True)
class Chart:
    title: str
    bars: list[Bar]
    facet: str = ""

    @property
    def peak(self) -> int:
        return max(bar.count for bar in self.bars)


def timeline(title: str, counts: Mapping[str, int]) -> Chart:
    peak, every = max(counts.values()) or 1, -(-len(counts) // AXIS_LABELS)
    bars = [
        Bar(label, count, round(100 * count / peak, 1), on_axis=(len(counts) - 1 - at) % every == 0)
        for at, (label, count) in enumerate(counts.items())
    ]
    return Chart(title, bars)


def ranking(title: str, rows: Sequence[tuple[str, int, str]], facet: str = "") -> Chart:
    """Each row is a label, a count and a value to link by."""
    peak = max((count for _, count, _ in rows), default=0) or 1
    return Chart(title, [Bar(label, count, round(100 * count / peak, 1), value) for label, count, value in rows], facet)
