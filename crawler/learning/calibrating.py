"""Fits a topic's chances once its queue has been judged by the latest models."""

from catalog.models import Topic
from catalog.models.calibration import Calibration
from crawler.frontier.locking import locked
from crawler.judging.learned import relevance
from crawler.judging.learned.calibration import calibrated
from crawler.learning.rescoring import awaits_rescoring
from crawler.learning.training_data import undecided


def calibrate(topic: Topic) -> None:
    fitted = Calibration.objects.filter(topic=topic, revision=topic.revision)
    if fitted.exists() or awaits_rescoring(topic):
        return
    # A webcam's score is only partly the relevance model's.
    model = topic.trained_models.filter(name=relevance.NAME).first() if topic.traits.is_bibliographic else None
    curve = None
    if model and (arrays := model.arrays()):
        waiting = undecided(topic)
        curve = calibrated(arrays, list(waiting.exclude(scored_with=0).values_list("score", flat=True)))
    slope, offset = curve or (None, None)
    with locked(topic):
        topic.calibration = Calibration(topic=topic, slope=slope, offset=offset, revision=topic.revision)
        topic.calibration.save()
