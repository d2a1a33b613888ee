"""The guided start: the steps from a topic's name to its first review, and which of them have been taken."""

from dataclasses import dataclass

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from canon.keywords import Role
from catalog.models import Resource, Topic
from catalog.search.semantic.model import model_name
from crawler.control import state
from crawler.control.described import goes_by_description
from crawler.pipeline.seeds import seeds_of
from crawler.views.base import CURATE, LOOK, address, may, topic_page

STEPS = {
    "curate:new": "Name",
    "curate:keywords": "Keywords",
    "curate:categories": "Categories",
    "curate:seeds": "Seeds",
    "curate:trial": "Trial crawl",
    "curate:near-misses": "Near misses",
    "admin:review": "First review",
}


@dataclass(frozen=True, slots=True)
class WizardStep:
    label: str
    url: str = ""
    is_done: bool = False
    is_current: bool = False


@dataclass(frozen=True, slots=True)
class Guide:
    steps: list[WizardStep]
    offers_model: bool = False

    @property
    def following(self) -> WizardStep:
        return self.steps[[step.is_current for step in self.steps].index(True) + 1]

    @property
    def first_open(self) -> WizardStep:
        """The one after the last that has been done, since a curator may skip some."""
        return self.steps[max(number for number, step in enumerate(self.steps) if step.is_done) + 1]


def before_naming() -> Guide:
    return Guide([WizardStep(label, is_current=name == "curate:new") for name, label in STEPS.items()])


def guide(topic: Topic, current: str = "") -> Guide | None:
    """None once the topic has been crawled and reviewed."""
    has_crawled = state.crawl_of(topic).pages > 0
    if has_crawled and topic.resources.filter(status__in=[Resource.Status.APPROVED, Resource.Status.REJECTED]).exists():
        return None
    done = {
        "curate:new": True,
        "curate:keywords": not _cannot_judge(topic),
        "curate:categories": topic.categories.exists(),
        "curate:seeds": has_seeds(topic),
        "curate:trial": has_crawled,
    }
    urls = {name: address("curate:settings" if name == "curate:new" else name, topic) for name in STEPS}
    return Guide(
        [WizardStep(label, urls[name], done.get(name, False), name == current) for name, label in STEPS.items()],
        offers_model=topic.traits.is_bibliographic and not model_name(),
    )


def lacks_keywords(topic: Topic) -> bool:
    return topic.traits.needs_keywords and not topic.keywords.filter(role=Role.CORE.value).exists()


def _cannot_judge(topic: Topic) -> bool:
    return lacks_keywords(topic) and not goes_by_description(topic)


def has_seeds(topic: Topic) -> bool:
    imported = topic.resources.filter(origin=Resource.Origin.IMPORTED)
    return seeds_of(topic).exists() or topic.sources.exists() or imported.exists()


def hindrance(topic: Topic) -> str:
    """Why a crawl would find nothing, if that is so."""
    if _cannot_judge(topic):
        return "The topic needs at least one core keyword before it can be crawled."
    return "" if topic.urls.exists() or has_seeds(topic) else "The topic needs a seed before it can be crawled."


@topic_page(LOOK)
def home(request: HttpRequest, topic: Topic) -> HttpResponse:
    """Where the curator left off, or the dashboard."""
    if not may(request, CURATE) or state.crawl_of(topic).running or not (steps := guide(topic)):
        return redirect(reverse("curate:dashboard", args=[topic.slug]))
    return redirect(address("curate:keywords", topic) if _cannot_judge(topic) else steps.first_open.url)
