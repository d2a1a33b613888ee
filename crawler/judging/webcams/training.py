"""Trains the one model that only webcam topics have."""

from collections.abc import Sequence

from crawler.judging.learned.dataset import Trained, TrainingExample
from crawler.judging.webcams.detectors import text


def train_text_model(examples: Sequence[TrainingExample]) -> dict[str, Trained]:
    arrays = text.train((example.opening, example.on_topic) for example in examples)
    return {text.MODEL_NAME: Trained(arrays, {"pages": len(examples)}, is_worse=False)}
