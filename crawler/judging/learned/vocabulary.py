"""The features that a model knows, and how rare each is: TF-IDF."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import numpy.typing as npt

from canon.allocator import return_free_memory
from crawler.judging.assessment import Arrays
from crawler.judging.learned.bag_file import AnyBag
from crawler.judging.learned.features import Features, Floats

BAGS_AT_ONCE = 250

Indices = npt.NDArray[np.intp]


@dataclass(frozen=True, slots=True)
class Vector:
    """The part of a bag that a vocabulary knows, with a length of one."""

    known: npt.NDArray[np.bool_]  # for each feature of the bag
    columns: Indices  # for each known feature
    values: Floats

    def effects(self, weights: Floats) -> Floats:
        """What each feature of the bag adds to a linear model's score."""
        effects = np.zeros(len(self.known))
        effects[self.known] = self.values * weights[self.columns]
        return effects


@dataclass(frozen=True, slots=True)
class Vocabulary:
    features: Features
    rarity: Floats

    @classmethod
    def learn(cls, bags: Sequence[AnyBag], min_documents: int, max_features: int) -> Self:
        # Feature 0, which no bag holds, keeps the vocabulary from being empty.
        features, documents = count_documents(bags)
        features, documents = np.insert(features, 0, 0), np.insert(documents, 0, min_documents)
        commonest = np.sort(np.argsort(-documents, kind="stable")[:max_features])
        kept = commonest[documents[commonest] >= min_documents]
        return cls(features[kept], (1 + np.log((len(bags) + 1) / (documents[kept] + 1))).astype(np.float32))

    @classmethod
    def load(cls, arrays: Arrays) -> Self:
        return cls(arrays["features"], arrays["rarity"])

    def arrays(self) -> Arrays:
        return {"features": self.features, "rarity": self.rarity}

    def vector(self, bag: AnyBag) -> Vector:
        columns = np.minimum(np.searchsorted(self.features, bag.features), len(self.features) - 1)
        known = self.features[columns] == bag.features
        values = bag.weights[known] * self.rarity[columns[known]]
        return Vector(known, columns[known], values / (np.linalg.norm(values) or 1))

    def matrix(self, bags: Sequence[AnyBag], beside: Floats | None = None) -> Any:
        """A sparse matrix with a row for each bag, and any further columns `beside` the features'.

        It is the largest thing in a training, so it is filled in place, in single precision.
        """
        from scipy.sparse import csr_matrix

        beside = np.zeros((len(bags), 0)) if beside is None else beside
        further = len(self.features) + np.arange(beside.shape[1])
        most = sum(len(bag.features) for bag in bags) + beside.size
        return_free_memory()  # these arrays are too large to reuse it
        values, columns = np.empty(most, np.float32), np.empty(most, np.int32)
        starts = [0]
        for bag, others in zip(bags, beside, strict=True):
            vector = self.vector(bag)
            row = slice(starts[-1], starts[-1] + len(vector.columns) + len(further))
            values[row], columns[row] = np.append(vector.values, others), np.append(vector.columns, further)
            starts.append(row.stop)
        shape = len(bags), len(self.features) + len(further)
        return csr_matrix((values[: starts[-1]], columns[: starts[-1]], np.array(starts, np.int32)), shape=shape)


def count_documents(bags: Sequence[AnyBag]) -> tuple[Features, Indices]:
    """Every feature, in order, and how many of the bags hold it. To sort them all at once would take two copies."""
    features, documents = np.zeros(0, np.uint32), np.zeros(0, np.intp)
    for start in range(0, len(bags), BAGS_AT_ONCE):
        batch = np.concatenate([bag.features for bag in bags[start : start + BAGS_AT_ONCE]])
        found, counts = np.unique(batch, return_counts=True)
        is_new = ~np.isin(found, features, assume_unique=True)
        places = np.searchsorted(features, found[is_new])
        features, documents = np.insert(features, places, found[is_new]), np.insert(documents, places, 0)
        documents[np.searchsorted(features, found)] += counts
    return features, documents
