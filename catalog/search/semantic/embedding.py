"""Gives resources their vectors, in the background, so that no search or decision waits for the model."""

import time
from collections.abc import Iterator, Sequence
from itertools import chain

from django.db import transaction
from django.db.models import F, QuerySet
from django.db.models.functions import Left

from canon.urls import text_key
from catalog.db.change_log import next_stamp
from catalog.db.chunks import chunks
from catalog.models import Embedding, Resource
from catalog.search.semantic.model import (
    MAX_READ_CHARS,
    Model,
    current_encoder,
    is_missing,
    load_model,
    model_key,
    model_name,
)
from catalog.search.semantic.pages import all_lacking, embed_pages

TASK_SECONDS = 45  # of each minute
CHUNK_RESOURCES = 50


def awaiting_vectors() -> QuerySet[Resource]:
    """Those that have none from this model, or have changed since."""
    done = Embedding.objects.filter(model=model_key(), resource_stamp=F("resource__stamp"))
    return Resource.objects.public().exclude(pk__in=done.values("pk"))


def embed() -> Iterator[int]:
    """Work through them, latest change first, saying how many each step has done. Raises ModelUnavailable."""
    for ids in chunks(awaiting_vectors().order_by("-stamp", "pk").values_list("pk", flat=True), CHUNK_RESOURCES):
        _embed(load_model(), ids)
        yield len(ids)


def keep_embedding() -> None:
    """The task that runs by the clock."""
    deadline = time.monotonic() + TASK_SECONDS
    encoder = current_encoder() if _has_work() else None  # loading it is slow, and takes memory
    for _ in chain(embed(), embed_pages(encoder)) if encoder else ():
        if time.monotonic() > deadline:
            return


def _has_work() -> bool:
    """Downloading the model, or trying it again, counts as work."""
    if not (name := model_name()):
        return False
    return is_missing() or any(rows.exists() for rows in (awaiting_vectors(), *all_lacking(name)))


def _embed(model: Model, ids: Sequence[int]) -> None:
    known = {key: bytes(vector) for key, vector in Embedding.objects.filter(pk__in=ids).values_list("key", "vector")}
    opening = Left("full_text__text", MAX_READ_CHARS)
    rows = Resource.objects.filter(pk__in=ids).values_list("pk", "stamp", "title", "synopsis", "place_name", opening)
    embeddings, which = [], text_key(model.name)
    for pk, stamp, *parts in rows:
        text = _without_repeats(parts)
        key = text_key(f"{which} {text}")
        vector = known.get(key) or model.vector(text).tobytes()
        embeddings.append(Embedding(resource_id=pk, key=key, model=which, vector=vector, resource_stamp=stamp))
    with transaction.atomic():
        # Resources are locked before the counter, as a decision locks them.
        remaining = set(Resource.objects.select_for_update().filter(pk__in=ids).values_list("pk", flat=True))
        stamp = next_stamp()
        for embedding in embeddings:
            embedding.stamp = stamp
        Embedding.objects.filter(pk__in=remaining).delete()
        Embedding.objects.bulk_create(embedding for embedding in embeddings if embedding.pk in remaining)


def _without_repeats(parts: Sequence[str | None]) -> str:
    """A text often opens with its title and synopsis."""
    kept: list[str] = []
    for part in filter(None, parts):
        kept = [earlier for earlier in kept if earlier not in part] + [part] * all(part not in k for k in kept)
    return "\n".join(kept)
