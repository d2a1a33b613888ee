"""What the admin's first page shows of each topic."""

from dataclasses import dataclass

from django import template
from django.http import HttpRequest

from catalog.models import Topic
from crawler.control import state
from crawler.views.base import LOOK, may
from crawler.views.setup_wizard import Guide, guide

register = template.Library()

TONES = {state.State.RUNNING: "good", state.State.STALLED: "bad", state.State.PAUSED: ""}


@dataclass(frozen=True, slots=True)
class Card:
    topic: Topic
    standing: state.CrawlStatus
    is_running: bool
    queued: int
    published: int
    pages: int
    guide: Guide | None

    @property
    def tone(self) -> str:
        return TONES.get(self.standing.state, "warning")


@register.simple_tag
def topic_cards(request: HttpRequest) -> list[Card]:
    if not (may(request, LOOK) or request.user.has_perm("catalog.change_resource")):
        return []
    return [_card(topic) for topic in Topic.objects.defer("logo")]


def _card(topic: Topic) -> Card:
    crawl, resources = state.crawl_of(topic), topic.resources
    counts = resources.queued().count(), resources.public().count(), crawl.pages
    return Card(topic, state.standing(topic), state.is_active(topic), *counts, None if crawl.running else guide(topic))
