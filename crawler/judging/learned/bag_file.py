"""Keeps a training's bags in a file. Together they are as large as the matrix that is made of them."""

import os
from dataclasses import dataclass
from typing import IO

import numpy as np

from crawler.judging.learned.features import FeatureBag, Features, Floats


@dataclass(frozen=True, slots=True)
class StoredBag:
    """It is read each time that it is used, so the file must still be open."""

    file: IO[bytes]
    start: int
    size: int  # in bytes, of the features and of the weights alike

    @property
    def features(self) -> Features:
        return np.frombuffer(self._read(self.start), np.uint32)

    @property
    def weights(self) -> Floats:
        return np.frombuffer(self._read(self.start + self.size), np.float32)

    def _read(self, start: int) -> bytes:
        self.file.seek(start)
        return self.file.read(self.size)


AnyBag = FeatureBag | StoredBag


def store_bag(bag: AnyBag, file: IO[bytes]) -> StoredBag:
    features, weights = bag.features.astype(np.uint32).tobytes(), bag.weights.astype(np.float32).tobytes()
    start = file.seek(0, os.SEEK_END)
    file.write(features + weights)
    return StoredBag(file, start, len(features))
