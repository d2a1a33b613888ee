"""Stores what a find's record was chosen from, and turns a choice into a resource's columns."""

from collections.abc import Iterable
from typing import Any

from canon.publications import PageRole
from canon.urls import url_key
from catalog.models import Resource
from crawler.models import FindEvidence
from crawler.pipeline.site_records.site_samples import site_key
from crawler.reading.candidates import RECORD_FIELDS
from crawler.reading.document import Document, LargerWork

CHOSEN_COLUMNS = (*RECORD_FIELDS, "synopsis", "part_of_url")
ROLE_REASONS: dict[str, str] = {
    PageRole.HOME: "It is the home page of a site, and not a work.",
    PageRole.CONTACT: "It is a contact page.",
    PageRole.STAFF: "It is a page about the people behind a site.",
    PageRole.LEGAL: "It is a legal notice.",
    PageRole.CONTENTS: "It lists or repeats other pages, and says little itself.",
    PageRole.REFERENCE: "It is a reference page, such as a bibliography or a glossary.",
    PageRole.SITE_PAGE: "It is about the site or its owner, and is not a work.",
}


def add_evidence(resource: Resource, document: Document) -> None:
    """Its site's profile is brought to bear a moment later, outside the frontier's lock: see rechoosing."""
    if (evidence := document.evidence) and evidence.home and resource.topic.traits.is_bibliographic:
        FindEvidence.objects.create(
            resource=resource,
            topic_id=resource.topic_id,
            site_key=site_key(evidence),
            evidence=evidence.as_json(),
            chosen=chosen_in(resource),
            role=document.page_role or "",
        )


def renew_evidence(resource: Resource, fresh: Resource, document: Document) -> None:
    """For a find that was read again, and has been given the fields of the draft `fresh`."""
    FindEvidence.objects.filter(resource=resource).delete()
    fresh.pk, fresh.part_of_url = resource.pk, resource.part_of_url
    add_evidence(fresh, document)


def chosen_in(resource: Resource) -> dict[str, Any]:
    return {name: getattr(resource, name) for name in CHOSEN_COLUMNS}


def part_columns(work: LargerWork | None) -> dict[str, Any]:
    return {
        "part_of_title": work.title if work else "",
        "part_of_url": work.url if work else "",
        "part_of_key": url_key(work.url) if work else None,
        "part_position": work.position if work else 0,
    }


def doubt_columns(resource: Resource, document: Document, taken: Iterable[str]) -> dict[str, Any]:
    """The columns that go with a resource's fields, once those that are `taken` have the document's values."""
    taken = set(taken)
    doubts = {name: (document if name in taken else resource) for name in (*resource.doubtful, *document.doubtful)}
    doubtful = [name for name, source in doubts.items() if name in source.doubtful]
    offered = {name: doubts[name].runners_up.get(name, ()) for name in doubtful}
    return {
        "doubtful": doubtful,
        "runners_up": {
            name: [each if isinstance(each, str) else list(each) for each in values]
            for name, values in offered.items()
            if values
        },
        "corporate_authors": list((document if "authors" in taken else resource).corporate_authors),
    }
