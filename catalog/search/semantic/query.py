"""Where a query's meaning lies among a topic's resources."""

from collections.abc import Iterable, Mapping
from functools import lru_cache

from catalog.models import Topic
from catalog.search.semantic.model import Model, Vector, model_at_hand
from catalog.search.semantic.vectors import Vectors, current_vectors
from catalog.search.snapshot import Snapshot

NEAREST = 50
CLOSE = 10  # at most this many are found by meaning alone
CLOSE_COSINE = 0.45


class QueryEmbedding:
    def __init__(self, vectors: Vectors, vector: Vector) -> None:
        self._vectors, self._vector = vectors, vector
        self.nearest = vectors.nearest(vector, NEAREST)
        self.close = [pk for pk, cosine in self.nearest.items() if cosine >= CLOSE_COSINE][:CLOSE]

    def similarities(self, ids: Iterable[int]) -> dict[int, float]:
        return self._vectors.similarities(self._vector, ids)

    def likeness(self, examples: Mapping[int, float], ids: Iterable[int]) -> dict[int, float]:
        centre = self._vectors.centre(examples)
        return {} if centre is None else self._vectors.similarities(centre, ids)


def sense_of(topic: Topic, index: Snapshot, text: str) -> QueryEmbedding | None:
    """None while there are no vectors, or no model."""
    if (vectors := current_vectors(topic, index)) and (model := model_at_hand()):
        return QueryEmbedding(vectors, _vector(model, text))
    return None


@lru_cache(maxsize=256)
def _vector(model: Model, text: str) -> Vector:
    """Paging and refining ask for the same text again."""
    return model.vector(text)
