"""Fits a topic's chances once its queue has been judged by the latest models."""

from canon.urls import text_key
from catalog.models import Topic
from catalog.models.calibration import Calibration
from crawler.frontier.locking import locked
from crawler.judging.learned import relevance
from crawler.judging.learned.calibration import calibrated
from crawler.learning.rescoring import awaits_rescoring
from crawler.learning.training_data import undecided


def calibrate(topic: Topic) -> None:
    basis = _basis(topic)
    if Calibration.objects.filter(topic=topic, basis=basis).exists() or awaits_rescoring(topic):
        return
    # A webcam's score is only partly the relevance model's.
    model = topic.trained_models.filter(name=relevance.NAME).first() if topic.traits.is_bibliographic else None
    curve = None
    if model and (arrays := model.arrays()):
        waiting = undecided(topic)
        curve = calibrated(arrays, list(waiting.exclude(scored_with=0).values_list("score", flat=True)))
    slope, offset = curve or (None, None)
    with locked(topic):
        topic.calibration = Calibration(topic=topic, slope=slope, offset=offset, basis=basis)
        topic.calibration.save()


def _basis(topic: Topic) -> int:
    """A curve fitted to the dregs of a queue misjudges new finds, so it is fitted again whenever those have doubled."""
    trained_at = topic.trained_models.filter(name=relevance.NAME).values_list("trained_at", flat=True).first()
    new_finds = undecided(topic).filter(found_at__gt=trained_at).count() if trained_at else 0
    return text_key(f"{topic.revision} {new_finds.bit_length()}")
