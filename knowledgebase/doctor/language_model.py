"""Whether the language model answers, and how its drafts are going."""

from collections.abc import Iterator

from django.conf import settings

from catalog.models import Resource
from crawler.drafting.answers import ask, configured_model
from crawler.drafting.question import Brief
from crawler.drafting.rounds import asked_today
from crawler.models import DraftingTurn
from knowledgebase.doctor.result import CheckResult, ok, warning

SAMPLE = "Drying oak\nBy Ann Lee, 2020\nStack the boards in the shade, with sticks between them."


def ask_for_a_draft() -> None:
    """Raises ServiceError."""
    if model := configured_model():
        ask(model, Brief("Describe the work in JSON: its title, authors and year.", (), ""), Resource(), SAMPLE)


def examine_drafts() -> Iterator[CheckResult]:
    if not settings.KB_LLM_URL:
        return
    turn = DraftingTurn.objects.first() or DraftingTurn()
    yield ok(f"Finds sent to the language model today: {asked_today(turn):,} of {settings.KB_LLM_DAILY_FINDS:,}.")
    if turn.trouble:
        yield warning(f"The last try failed. {turn.trouble}")
