"""What a card shows of a language model's draft. Accepting it only fills the card's boxes, as typing would."""

import json
from typing import Any, NamedTuple

from catalog.admin.forms import ReviewForm
from catalog.fields import FIELDS
from catalog.models import ModelDraft, Resource
from catalog.moderation.edits import AUTHOR_FIELDS, CATEGORY_FIELDS


class SuggestedValue(NamedTuple):
    label: str
    shown: str
    boxes: str  # JSON: what to write in each box, by its name


def draft_panel(resource: Resource, form: ReviewForm) -> dict[str, Any] | None:
    draft = ModelDraft.objects.filter(resource=resource).exclude(answered_with=None).first()
    if not draft or resource.status != Resource.Status.PENDING:
        return None
    draft.resource = resource
    edits = draft.suggestions()
    order = [*(field.name for field in FIELDS), "primary_category"]
    return {
        "draft": draft,
        "suggested": [_suggested(name, edits, form) for name in order if name in edits and name != "corporate_authors"],
        "dropped": [field.noun or field.name for field in FIELDS if field.name in draft.dropped],
        "has_verdict": bool(draft.criteria) and draft.criteria == resource.topic.criteria.strip(),
    }


def _suggested(name: str, edits: dict[str, Any], form: ReviewForm) -> SuggestedValue:
    group = next((group for group in (AUTHOR_FIELDS, CATEGORY_FIELDS) if name in group), (name,))
    boxes = {each: str(form.fields[each].prepare_value(edits[each]) or "") for each in group if each in edits}
    if name == "primary_category":
        return SuggestedValue("Category", str(edits[name]), json.dumps(boxes))
    return SuggestedValue(str(form[name].label), boxes[name], json.dumps(boxes))
