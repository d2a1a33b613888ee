"""A topic's vectors in this process's memory, which catch up with the database as the index does.

They may include resources that have since been withdrawn, so whatever is found here is looked up in the index.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from canon.encoder import packed
from catalog.models import Embedding, Topic
from catalog.search.semantic.model import Vector, model_key
from catalog.search.snapshot import Snapshot

SHORTLIST = 2000  # found by the signs of their dimensions alone, which is quick, and then compared exactly


@dataclass(frozen=True)
class Vectors:
    origin: str
    stamp: int
    ids: NDArray[np.int64]  # ascending
    rows: Vector
    signs: NDArray[np.uint64]  # a column for each row

    def of(self, pk: int) -> Vector | None:
        found = self.rows[self._positions([pk])]
        return found[0] if len(found) else None

    def similarities(self, vector: Vector, ids: Iterable[int]) -> dict[int, float]:
        """Cosines, for those that have a vector."""
        at = self._positions(ids)
        return dict(zip(self.ids[at].tolist(), _cosines(self.rows[at], vector).tolist(), strict=True))

    def centre(self, weights: Mapping[int, float]) -> Vector | None:
        """The weighted mean of those that have a vector, if any has."""
        at = self._positions(pk for pk, weight in weights.items() if weight > 0)
        if not len(at):
            return None
        rows = self.rows[at].astype(np.float32)
        mean = np.array([weights[pk] for pk in self.ids[at].tolist()]) @ (rows / np.linalg.norm(rows, axis=1)[:, None])
        return np.frombuffer(packed(mean), np.int8)

    def nearest(self, vector: Vector, limit: int) -> dict[int, float]:
        """Ids and cosines, the nearest first."""
        at = np.arange(len(self.ids))
        if len(at) > SHORTLIST:
            differences = np.bitwise_count(self.signs ^ _signs(vector[None])).sum(axis=0, dtype=np.uint16)
            at = np.argpartition(differences, SHORTLIST)[:SHORTLIST]
        cosines = _cosines(self.rows[at], vector)
        best = np.lexsort((at, -cosines))[:limit]
        return dict(zip(self.ids[at[best]].tolist(), cosines[best].tolist(), strict=True))

    def _positions(self, ids: Iterable[int]) -> NDArray[np.intp]:
        wanted = np.fromiter(ids, np.int64)
        at = np.searchsorted(self.ids, wanted).clip(max=len(self.ids) - 1)
        return np.asarray(at[self.ids[at] == wanted], dtype=np.intp)


_held: dict[tuple[int, int], Vectors] = {}


def current_vectors(topic: Topic, index: Snapshot) -> Vectors | None:
    """None until some resource has one."""
    model = model_key()
    held = _held.get((topic.pk, model))
    if held and held.origin != index.seal.origin:
        held = None
    if held and held.stamp >= index.seal.stamp:
        return held
    stored = Embedding.objects.filter(resource__topic=topic, model=model, stamp__gt=held.stamp if held else 0)
    if fresh := dict(stored.values_list("pk", "vector")):
        ids = np.fromiter(fresh, np.int64)
        rows = np.frombuffer(b"".join(fresh.values()), np.int8).reshape(len(ids), -1)
        if held:
            ids, rows = np.concatenate([ids, held.ids]), np.concatenate([rows, held.rows])
        ids, first = np.unique(ids, return_index=True)
        rows = rows[first]
        held = Vectors(index.seal.origin, index.seal.stamp, ids, rows, _signs(rows))
    if held:
        _held[topic.pk, model] = replace(held, stamp=index.seal.stamp)
    return held


def _signs(rows: Vector) -> NDArray[np.uint64]:
    bits = np.packbits(rows > 0, axis=1)
    return np.ascontiguousarray(bits[:, : bits.shape[1] // 8 * 8]).view(np.uint64).T.copy()


def _cosines(rows: Vector, vector: Vector) -> NDArray[np.float32]:
    many, one = rows.astype(np.float32), vector.astype(np.float32)
    return np.asarray(many @ one / np.sqrt(np.einsum("ij,ij->i", many, many) * (one @ one)), dtype=np.float32)
