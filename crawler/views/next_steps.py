"""What a curator should do next, the most pressing first."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from django.template.defaultfilters import pluralize
from django.urls import reverse

from canon.keywords import Role
from catalog.models import Keyword, Resource, Topic
from catalog.moderation.chances import outlook
from catalog.moderation.queue import flagged
from crawler.control.state import State, standing
from crawler.models import Site
from crawler.services import stats
from crawler.views.setup_wizard import lacks_keywords

PAGES_TO_JUDGE_BY = 200
POOR_YIELD = 0.01  # finds for each page
RESOURCES_TO_JUDGE_BY = 50  # before that, a keyword may only have been unlucky


class Advice(NamedTuple):
    text: str
    action: str
    address: str


@dataclass
class Overview:
    """A topic's figures, each worked out once."""

    topic: Topic

    def __post_init__(self) -> None:
        self.standing = standing(self.topic)
        self.activity = stats.activity(self.topic)
        self.queued = self.topic.resources.queued().count()
        self.public = self.topic.resources.public().count()

    @cached_property
    def set_aside(self) -> int:
        return self.topic.resources.filter(status=Resource.Status.PENDING, aside__in=Resource.Aside.values).count()

    @cached_property
    def barren_sites(self) -> list[Site]:
        return stats.barren_sites(self.topic)

    @cached_property
    def unmatched_keywords(self) -> list[Keyword]:
        return stats.unmatched_keywords(self.topic) if self.queued or self.public else []

    def advice(self) -> list[Advice]:
        return [*self._on_starting(), *self._on_reviewing(), *self._on_tuning()]

    def _on_starting(self) -> Iterator[Advice]:
        topic = self.topic
        if lacks_keywords(topic):
            yield Advice("The topic has no core keyword to know its pages by.", "Add keywords", self._page("keywords"))
        if (self.standing.state == State.OUT_OF_LINKS or not topic.urls.exists()) and not topic.sources.exists():
            yield Advice("The crawler has no link to follow.", "Add seeds", self._page("seeds"))
        if topic.has_places and not topic.find_places:
            text = "Places are turned off, so new finds get no pin on the map. Turn on “Find places”."
            yield Advice(text, "Open settings", self._page("settings"))
        if count := topic.sources.exclude(trouble="").count():
            text = f"{count:,} {pluralize(count, 'source,sources')} had trouble at the last check."
            yield Advice(text, "See sources", self._page("sources"))

    def _on_reviewing(self) -> Iterator[Advice]:
        resources = reverse("curate:resources", args=[self.topic.slug])
        if count := self.queued:
            text = f"{count:,} {pluralize(count, 'find awaits,finds await')} review."
            text += f" {outlook(self.topic) or 'Each decision teaches the crawler.'}"
            yield Advice(text, "Review", reverse("admin:review", args=[self.topic.slug]))
        if count := flagged(self.topic).count():
            text = f"{count:,} published {pluralize(count, 'resource needs,resources need')} another look."
            yield Advice(text, "See why", f"{resources}?status=approved&flagged=yes")
        if count := self.topic.resources.public().filter(health=Resource.Health.DEAD).count():
            text = f"{count:,} published {pluralize(count, 'link is,links are')} broken."
            yield Advice(text, "See which", f"{resources}?status=approved&health=dead")

    def _on_tuning(self) -> Iterator[Advice]:
        pages, finds = self.activity.total_pages, self.activity.total_finds
        if pages >= PAGES_TO_JUDGE_BY and finds < POOR_YIELD * pages:
            text = "Hardly any of the latest pages were kept. The near misses show which keywords the topic lacks."
            yield Advice(text, "See near misses", self._page("near-misses"))
        if self.barren_sites:
            site = self.barren_sites[0]
            text = f"{site} has given no find, and more of its pages are waiting."
            yield Advice(text, "See barren sites", "#barren")
        core = [keyword for keyword in self.unmatched_keywords if keyword.role == Role.CORE]
        if core and self.queued + self.public >= RESOURCES_TO_JUDGE_BY:
            text = f"No find holds the core keyword “{core[0]}”. Check its spelling, or add seeds on that subject."
            yield Advice(text, "See keywords", "#unmatched")

    def _page(self, name: str) -> str:
        return reverse(f"curate:{name}", args=[self.topic.slug])
