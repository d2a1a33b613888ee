"""What a detector reports."""

from dataclasses import dataclass

from crawler.judging.assessment import DetectedCamera, Signal

MAX_EVIDENCE_CHARS = 200


@dataclass(frozen=True, slots=True)
class Detection:
    """Of the findings that share a name, only the strongest counts, but the cameras of all are kept."""

    name: str
    points: int
    evidence: str
    cameras: tuple[DetectedCamera, ...] = ()

    @property
    def signal(self) -> Signal:
        return Signal(self.name, self.points, self.evidence[:MAX_EVIDENCE_CHARS])
