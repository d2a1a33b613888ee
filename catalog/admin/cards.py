"""What the review screen shows of one resource, and what it shows when there is none."""

from typing import Any

from django.contrib.auth.models import User
from django.db.models.functions import Left
from django.http import HttpRequest
from django.template.loader import render_to_string

from catalog.admin.excerpt import SEARCHED_CHARS, highlighted
from catalog.admin.forms import ReviewForm
from catalog.models import Resource, ResourceText, Topic
from catalog.moderation.assignments import held_by_others
from catalog.moderation.merge import look_alikes
from catalog.moderation.queue_order import EVEN_ODDS

NUMBERED_CATEGORIES = 9  # one for each digit key
MAX_KEYWORDS = 15
DOUBT = 0.15  # how near to even odds a score is called doubtful


def card(request: HttpRequest, resource: Resource, form: ReviewForm | None = None) -> str:
    terms = resource.topic.terms()
    roles = {term.text: term.role.value for term in terms}
    text = ResourceText.objects.filter(resource=resource).values_list(Left("text", SEARCHED_CHARS + 1), flat=True)
    context = {
        "resource": resource,
        "topic": resource.topic,
        "form": form or ReviewForm(instance=resource),
        "categories": resource.topic.categories.all()[:NUMBERED_CATEGORIES],
        "pieces": highlighted(text.first() or "", terms),
        "keywords": [(found, roles.get(found.keyword, "")) for found in resource.found_keywords.all()[:MAX_KEYWORDS]],
        "other_addresses": resource.other_addresses,
        "look_alikes": look_alikes(resource),
        "likelihood": _likelihood(resource.score),
    }
    return render_to_string("moderating/card.html", context, request)


def empty_card(topic: Topic, user: User) -> dict[str, Any]:
    pending = topic.resources.filter(status=Resource.Status.PENDING)
    return {
        "topic": topic,
        "with_others": held_by_others(topic, user).count(),
        "set_aside": pending.exclude(aside="").count(),
        "public": Resource.objects.public().filter(topic=topic).count(),
        "has_finds": topic.resources.exists(),
    }


def _likelihood(score: float) -> str:
    if abs(score - EVEN_ODDS) <= DOUBT:
        return "Doubtful"
    return "Likely" if score > EVEN_ODDS else "Unlikely"
