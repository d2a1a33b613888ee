"""What people are told of the chance that finds are good. They are told nothing until the topic is calibrated."""

from canon.chances import ChanceCurve
from catalog.models import Resource, Topic
from catalog.models.calibration import Calibration

DOUBT = 0.15  # how near to even odds a chance is called doubtful
NO_CHANCE = 0.0001  # finds below this are not counted, which spares reading the tail of a long queue


def curve_of(topic: Topic) -> ChanceCurve | None:
    try:
        stored = topic.calibration
    except Calibration.DoesNotExist:
        return None
    return None if stored.slope is None or stored.offset is None else ChanceCurve(stored.slope, stored.offset)


def chance_of(resource: Resource) -> float | None:
    """None for what is decided, was set aside by a rule, or has never been scored."""
    is_scored = resource.status == Resource.Status.PENDING and resource.scored_with
    is_judged = resource.aside in ("", Resource.Aside.OTHER_SUBJECT, Resource.Aside.UNLIKELY)
    curve = curve_of(resource.topic) if is_scored and is_judged else None
    return curve.chance(resource.score) if curve else None


def percentage(chance: float) -> str:
    """To the nearest 5%, and never certain, since the curve rests on few decisions."""
    rounded = 5 * round(20 * chance)
    return "under 5%" if rounded < 5 else "over 95%" if rounded > 95 else f"{rounded}%"


def rating(resource: Resource) -> dict[str, str] | None:
    if (chance := chance_of(resource)) is None:
        return None
    word = "Doubtful" if abs(chance - 0.5) <= DOUBT else "Likely" if chance > 0.5 else "Unlikely"
    return {"word": word, "percentage": percentage(chance)}


def good_finds_left(topic: Topic) -> float | None:
    if not (curve := curve_of(topic)):
        return None
    hopeful = topic.resources.queued().filter(score__gte=curve.score(NO_CHANCE))
    scores = hopeful.exclude(scored_with=0).values_list("score", flat=True)
    return sum(map(curve.chance, scores.iterator()))


def outlook(topic: Topic) -> str:
    """A sentence on the good finds that remain in the queue, or nothing."""
    if (left := good_finds_left(topic)) is None:
        return ""
    if left < 1.5:
        return "Few good finds seem to remain in the queue, if any."
    return f"About {int(float(f'{round(left):.2g}')):,} good finds remain in the queue."
