"""The vectors by which pages are judged.

A fetched page gets its vector once, in `Judge.assess`, before any lock is taken. So only a page that is studied gets
one. It travels as `PageResult.find.assessment.vector`, and is stored with the find's text. Imports, examples and older
finds get theirs in the background.

To learn what the finds so far are about, call `latest_vectors`, or gather the assessments' vectors as they pass.
`catalog.search.semantic.model.current_encoder` gives the encoder itself, whose `phrases` is for links' texts.
"""

import numpy as np
from django.db.models import QuerySet

from canon.encoder import Floats, unpacked
from catalog.db.bulk import insert_rows
from catalog.models import Resource
from catalog.models.embedding import PageVector
from catalog.search.semantic.model import model_key
from crawler.judging.assessment import Assessment


def add_vector(resource: Resource, assessment: Assessment) -> None:
    if assessment.vector:
        row = (resource.pk, model_key(), assessment.vector_key, assessment.vector)
        insert_rows(PageVector, ["resource", "model", "key", "vector"], [row])


def latest_vectors(resources: QuerySet[Resource], most: int) -> Floats:
    """A row for each of the newest of these resources that have a vector. There may be none."""
    stored = resources.filter(page_vector__model=model_key()).order_by("-pk")
    return np.array([unpacked(bytes(each)) for each in stored.values_list("page_vector__vector", flat=True)[:most]])
