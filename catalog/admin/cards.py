"""What the review screen shows of one resource, and what it shows when there is none."""

from typing import Any, NamedTuple

from django.contrib.auth.models import User
from django.db.models.functions import Left
from django.forms import BoundField
from django.http import HttpRequest
from django.template.loader import render_to_string

from catalog.admin.access import user_of
from catalog.admin.excerpt import SEARCHED_CHARS, highlighted
from catalog.admin.forms import CardForm, ReviewForm
from catalog.admin.model_drafts import draft_panel
from catalog.fields import FIELDS
from catalog.models import Resource, ResourceText, Thumbnail, Topic
from catalog.moderation.assignments import held_by_others, hold
from catalog.moderation.chances import rating
from catalog.moderation.corrections import apply_corrections
from catalog.moderation.edits import PART_FIELDS
from catalog.moderation.merge import look_alikes
from catalog.moderation.queue import LEARNED_ASIDES
from catalog.moderation.snapshots import ResourceSnapshot, standing_of
from catalog.moderation.works import MAX_SHOWN_PARTS, inherit_edits, reviewed_with, work_of

NUMBERED_CATEGORIES = 9  # one for each digit key
MAX_KEYWORDS = 15
FOLDED_FIELDS = {  # one line, until they need attention
    *("doi", "language", "author_keywords", "volume", "issue", "pages", "reader_note", "superseded_by"),
    *PART_FIELDS,
}


class ShownPart(NamedTuple):
    resource: Resource
    token: str
    is_ticked: bool
    guesses: list[str]


def card(request: HttpRequest, resource: Resource, form: ReviewForm | None = None) -> str:
    """Also claims the parts that it shows."""
    form = form or CardForm(instance=resource)
    terms = resource.topic.terms()
    roles = {term.text: term.role.value for term in terms}
    text = ResourceText.objects.filter(resource=resource).values_list(Left("text", SEARCHED_CHARS + 1), flat=True)
    waiting = reviewed_with(resource)
    parts, unticked = _claim_parts(waiting[:MAX_SHOWN_PARTS], user_of(request)), form.unticked_parts()
    twins = [other for other in look_alikes(resource) if other not in parts]
    context = {
        "resource": resource,
        "topic": resource.topic,
        "form": form,
        "boxes": {box.name: _box(box, resource, form) for box in form},
        "categories": resource.topic.categories.all()[:NUMBERED_CATEGORIES],
        "pieces": highlighted(text.first() or "", terms),
        "keywords": [(found, roles.get(found.keyword, "")) for found in resource.found_keywords.all()[:MAX_KEYWORDS]],
        "other_addresses": resource.other_addresses,
        "look_alikes": twins,
        "model_draft": draft_panel(resource, form),
        "likelihood": rating(resource),
        "is_spot_check": resource.aside in LEARNED_ASIDES,
        "has_first_page": Thumbnail.objects.filter(resource=resource).exists(),
        "shows_more": not FOLDED_FIELDS.isdisjoint(
            [*resource.doubtful, *form.changed_meanwhile, *form.edited_names(), *form.errors]
        ),
        "work": work_of(resource),
        "parts": [
            ShownPart(part, ResourceSnapshot.of(part).token(), part.pk not in unticked, guesses_in(part, resource))
            for part in parts
        ],
        "has_sibling_parts": bool(parts) and parts[0].part_of_key == resource.part_of_key,
        "later_parts": len(waiting) - len(parts),
        "watched": " ".join(f"{each.pk}:{standing_of(each)}" for each in (resource, *twins, *parts)),
    }
    return render_to_string("moderating/card.html", context, request)


def catch_up(held: list[Resource], user: User) -> None:
    """Give resources what people corrected on their site, or on the work that they share, while they waited."""
    work = work_of(held[0]) if held else None
    for resource in held:
        apply_corrections(resource, user)
        if work:
            inherit_edits(resource, work)


def _claim_parts(ids: list[int], user: User) -> list[Resource]:
    held = hold(ids, user) if ids else []
    parts = Resource.objects.select_related("primary_category", "secondary_category").prefetch_related("flags")
    found = parts.in_bulk(held)
    catch_up(list(found.values()), user)
    return [found[pk] for pk in held if pk in found]


def guesses_in(resource: Resource, lead: Resource | None = None) -> list[str]:
    """What its guessed fields are called, less the guesses that it shares with the lead of its card."""
    names = set(resource.doubtful)
    if lead:
        names -= {name for name in lead.doubtful if getattr(resource, name, None) == getattr(lead, name, None)}
    return [field.noun or field.name.replace("_", " ") for field in FIELDS if field.name in names]


def _box(box: BoundField, resource: Resource, form: ReviewForm) -> dict[str, Any]:
    """A field, with what the card says about it."""
    others = resource.runners_up.get(box.name, ()) if box.name in resource.doubtful else ()
    return {
        "field": box,
        "is_guess": box.name in resource.doubtful,
        "is_changed": box.name in form.changed_meanwhile,
        "runners_up": [box.field.prepare_value(value) for value in others],
    }


def empty_card(topic: Topic, user: User) -> dict[str, Any]:
    pending = topic.resources.filter(status=Resource.Status.PENDING)
    return {
        "topic": topic,
        "waiting": Resource.objects.queued().filter(topic=topic).count(),
        "with_others": held_by_others(topic, user).count(),
        "set_aside": pending.exclude(aside="").count(),
        "public": Resource.objects.public().filter(topic=topic).count(),
        "has_finds": topic.resources.exists(),
    }
