"""Resources that are like a given one: by meaning if it has a vector, or else by the words that they share."""

from catalog.models import Resource
from catalog.search.index import current_index
from catalog.search.matching import all_of
from catalog.search.ranking import telling_words, weighted
from catalog.search.results import public_resources
from catalog.search.semantic.model import model_name
from catalog.search.snapshot import Snapshot, with_ids

MAX_RELATED = 5
TELLING_WORDS = 20
MIN_SHARED_WORDS = 2
MIN_COSINE = 0.3
CANDIDATES = 6 * MAX_RELATED  # some of the nearest may have been withdrawn


def related(resource: Resource) -> list[Resource]:
    index = current_index(resource.topic)
    ids = _by_meaning(index, resource) or _by_shared_words(index, resource)
    return public_resources(resource.topic, ids, resource.topic.categories.all())[:MAX_RELATED]


def _by_meaning(index: Snapshot, resource: Resource) -> list[int]:
    if not model_name():
        return []
    from catalog.search.semantic.vectors import current_vectors

    vectors = current_vectors(resource.topic, index)
    if not vectors or (vector := vectors.of(resource.pk)) is None:
        return []
    nearest = vectors.nearest(vector, CANDIDATES)
    return [pk for pk, cosine in nearest.items() if cosine >= MIN_COSINE and pk != resource.pk]


def _by_shared_words(index: Snapshot, resource: Resource) -> list[int]:
    words = telling_words(index, {resource.pk: 1}, TELLING_WORDS)
    if len(words) < MIN_SHARED_WORDS:
        return []
    others = all_of([weighted(words, MIN_SHARED_WORDS)], but_not=[with_ids([resource.pk])])
    return [pk for pk, _ in index.best(others, MAX_RELATED)]
