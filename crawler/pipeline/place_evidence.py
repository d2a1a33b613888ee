"""Keeps what pages say about where they are, so that finds can be placed later, and by their site's other pages."""

from collections.abc import Iterable
from dataclasses import replace

from canon.places.mentions import Passage
from canon.urls import site_of, url_key
from catalog.models import Resource, ResourceText, Topic
from crawler.judging.places.clues import TEXT, PlaceClues, clues_of
from crawler.judging.places.sites import is_about_site
from crawler.models import PlaceEvidence
from crawler.reading.document import Document


def add_place_evidence(topic: Topic, pages: Iterable[PlaceClues | None]) -> None:
    """A topic without places may never want them, so it does not keep a find's text a second time."""
    rows = []
    for clues in filter(None, pages):
        kept = clues if topic.has_places else replace(clues, passages=_less_text(clues))
        where = {"key": url_key(clues.url), "site": site_of(clues.url), "is_about_site": is_about_site(clues.url)}
        rows.append(PlaceEvidence(topic=topic, clues=kept.as_json(), **where))
    PlaceEvidence.objects.bulk_create(rows, ignore_conflicts=True)


def stored_clues(resource: Resource) -> PlaceClues:
    """One that was imported, or is no web page, has only its title, text and address to go by."""
    rows = PlaceEvidence.objects.filter(topic=resource.topic_id, key=url_key(resource.url))
    kept = next(map(PlaceClues.from_json, rows.values_list("clues", flat=True)), None)
    if kept and _less_text(kept) != kept.passages:
        return kept
    text = ResourceText.objects.filter(resource=resource).values_list("text", flat=True).first() or ""
    read = clues_of(Document(resource.url, "text", resource.title, text, language=resource.language))
    return replace(kept, passages=(*kept.passages, *(p for p in read.passages if p.source == TEXT))) if kept else read


def _less_text(clues: PlaceClues) -> tuple[Passage, ...]:
    return tuple(passage for passage in clues.passages if passage.source != TEXT)
