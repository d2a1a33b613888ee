"""Keeps the vectors by which resources of any status, and examples, are judged. No search reads them."""

from collections.abc import Iterator, Mapping
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.db.models.functions import Left

from canon.encoder import PAGE_CHARS, Encoder
from canon.kinds import KINDS
from canon.urls import text_key
from catalog.db.bulk import insert_rows
from catalog.db.chunks import chunks
from catalog.models import Example, Resource
from catalog.models.embedding import PageVector

PAGES_AT_ONCE = 50


def recall(encoder: Encoder | None, owner: type[Resource | Example], pages: Mapping[int, tuple[str, str]]) -> None:
    """Have the encoder remember the vectors of a few pages, given as a title and a text by their owners' ids.

    Those that are missing or out of date are worked out and stored, so hold no lock.
    """
    if not encoder:
        return
    field = owner.__name__.lower()
    stored = PageVector.objects.filter(**{f"{field}__in": pages}).values_list(field, "key", "vector")
    keys = {}
    for pk, key, vector in stored:
        keys[pk] = key
        encoder.remember(key, bytes(vector))
    rows = {
        pk: (pk, text_key(encoder.name), key, encoder.packed_page(*page))
        for pk, page in pages.items()
        if (key := encoder.page_key(*page)) != keys.get(pk)
    }
    if rows:
        with transaction.atomic():
            remaining = list(owner.objects.select_for_update().filter(pk__in=rows).values_list("pk", flat=True))
            PageVector.objects.filter(**{f"{field}__in": remaining}).delete()
            insert_rows(PageVector, [field, "model", "key", "vector"], [rows[pk] for pk in remaining])


def lacking(rows: QuerySet[Any], model_name: str) -> QuerySet[Any]:
    """Those of the resources or examples that have no vector from this model."""
    return rows.exclude(page_vector__model=text_key(model_name))


def all_lacking(model_name: str) -> tuple[QuerySet[Example], QuerySet[Resource]]:
    """Of all the topics that are judged by meaning."""
    kinds = [name for name, kind in KINDS.items() if kind.is_bibliographic]
    examples = lacking(Example.objects.filter(topic__kind__in=kinds), model_name)
    return examples, lacking(Resource.objects.filter(topic__kind__in=kinds, merged_into=None), model_name).order_by(
        "-pk"
    )


def embed_pages(encoder: Encoder) -> Iterator[int]:
    """Give a vector to all that lack one, saying how many each step has done. What training needs comes first."""
    examples, resources = all_lacking(encoder.name)
    for ids in chunks(list(examples.values_list("pk", flat=True)), PAGES_AT_ONCE):
        texts = Example.objects.filter(pk__in=ids).values_list("pk", "title", Left("text", PAGE_CHARS))
        recall(encoder, Example, {pk: (title, text) for pk, title, text in texts})
        yield len(ids)
    for some in (resources.exclude(status=Resource.Status.PENDING), resources.filter(status=Resource.Status.PENDING)):
        for ids in chunks(list(some.values_list("pk", flat=True)), PAGES_AT_ONCE):
            opening = Left("full_text__text", PAGE_CHARS)
            rows = Resource.objects.filter(pk__in=ids).values_list("pk", "title", opening, "synopsis")
            recall(encoder, Resource, {pk: (title, text or synopsis) for pk, title, text, synopsis in rows})
            yield len(ids)
