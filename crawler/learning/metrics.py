"""How a topic's models stand, as a curator needs to know it. Every share comes from cross-validation."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from catalog.models import Resource, Topic
from catalog.moderation.queue import LEARNED_ASIDES

MIN_EXAMPLES_TO_TELL = 3  # with fewer, a category's shares would say nothing


@dataclass(frozen=True, slots=True)
class CategoryMetrics:
    name: str
    examples: int = 0
    precision: float | None = None
    recall: float | None = None
    needs_examples: bool = True

    @property
    def is_tested(self) -> bool:
        return self.examples >= MIN_EXAMPLES_TO_TELL


@dataclass(frozen=True, slots=True)
class ModelMetrics:
    trained_at: datetime | None
    relevance: dict[str, Any]  # each model's report, or nothing
    subject: dict[str, Any]
    categories: list[CategoryMetrics]
    set_aside: int
    meaning: dict[str, Any] = field(default_factory=dict)

    @property
    def is_trusted(self) -> bool:
        return bool(self.relevance.get("aside_below"))

    @property
    def wanted(self) -> str:
        """The decisions that relevance needs before it can be trusted, such as "3 more approvals"."""
        counts = zip(self.relevance.get("wanted", ()), ("approval", "rejection"), strict=False)
        return " and ".join(f"{count} more {kind}{'s' * (count > 1)}" for count, kind in counts if count)

    @property
    def needy(self) -> int:
        return sum(category.needs_examples for category in self.categories)


def standing_of(topic: Topic) -> ModelMetrics:
    models = list(topic.trained_models.filter(name__in=["relevance", "subject", "meaning"]).defer("packed"))
    reports = {model.name: model.report for model in models}
    tested = reports.get("subject", {}).get("categories", {})
    return ModelMetrics(
        trained_at=max((model.trained_at for model in models), default=None),
        relevance=reports.get("relevance", {}),
        subject=reports.get("subject", {}),
        categories=[CategoryMetrics(each.name, **tested.get(each.slug, {})) for each in topic.categories.all()],
        set_aside=topic.resources.filter(status=Resource.Status.PENDING, aside__in=LEARNED_ASIDES).count(),
        meaning=reports.get("meaning", {}),
    )
