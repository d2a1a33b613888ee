"""The background job. The whole installation asks about one find at a time, so a slow server ties up one worker."""

import logging
import time
from dataclasses import asdict

from django.conf import settings
from django.db import IntegrityError
from django.db.models import F
from django.utils import timezone

from catalog.models import ModelDraft
from crawler.drafting.answers import ask, configured_model
from crawler.drafting.waiting import WaitingFind, next_find
from crawler.fetching.services.chat import MAX_REQUESTS, ChatModel, UnusableAnswer, is_outage
from crawler.fetching.services.service import ServiceError
from crawler.frontier import leased_queue
from crawler.models import DraftingTurn

ROUND_SECONDS = 300  # no find is begun after this
REST_SECONDS = (60, 120, 300, 900)  # after the server's first failure in a row, its second, and so on
MAX_REST_SECONDS = 24 * 3600  # that a server may ask for

log = logging.getLogger(__name__)


def draft_likeliest() -> None:
    """One round. It returns at once if another is under way, the server is being left alone, or the budget is spent."""
    if not (model := configured_model()):
        return
    DraftingTurn.objects.get_or_create(pk=1, defaults={"due_at": 0})
    deadline = time.monotonic() + ROUND_SECONDS
    while time.monotonic() < deadline and (turn := _take_turn()):
        try:
            find = next_find(model.name)
        except Exception:
            leased_queue.release(turn, time.time())
            raise
        if not find:
            leased_queue.release(turn, time.time())
            break
        _draft(turn, model, find)


def asked_today(turn: DraftingTurn) -> int:
    return turn.asked if turn.day == timezone.localdate() else 0


def _take_turn() -> DraftingTurn | None:
    turn = leased_queue.due(DraftingTurn.objects.all()).first()
    if not turn or asked_today(turn) >= settings.KB_LLM_DAILY_FINDS:
        return None
    return (
        turn if leased_queue.claim(turn, MAX_REQUESTS * settings.KB_LLM_SECONDS + leased_queue.LEASE_SECONDS) else None
    )


def _draft(turn: DraftingTurn, model: ChatModel, find: WaitingFind) -> None:
    if not _begin(turn, find):
        leased_queue.release(turn, time.time())
        return
    draft = ModelDraft.objects.filter(pk=find.resource.pk)
    try:
        answer = ask(model, find.brief, find.resource, find.text)
    except UnusableAnswer as error:
        leased_queue.release(turn, time.time(), failures=0, trouble=str(error))
    except ServiceError as error:
        if _rest(turn, error) and is_outage(error):
            draft.filter(failures__gt=0).update(failures=F("failures") - 1)
    else:
        if leased_queue.unchanged(turn).exists():
            made_with = {"model": model.name, "criteria": find.brief.criteria, "answered_with": find.brief_key}
            draft.update(**asdict(answer), **made_with, failures=0)
            leased_queue.release(turn, time.time(), failures=0, trouble="")


def _begin(turn: DraftingTurn, find: WaitingFind) -> bool:
    """Count the request, and a failure of the find, beforehand. Both then stand if this worker dies."""
    try:
        draft, _ = ModelDraft.objects.get_or_create(resource=find.resource)
    except IntegrityError:  # the find has just been deleted
        return False
    ModelDraft.objects.filter(pk=draft.pk).update(asked_at=time.time(), failures=F("failures") + 1)
    turn.asked, turn.day = asked_today(turn) + 1, timezone.localdate()
    return bool(leased_queue.unchanged(turn).update(day=turn.day, asked=turn.asked))


def _rest(turn: DraftingTurn, error: ServiceError) -> bool:
    """Leave the server alone for a while. A request that never reached it is given back to the budget."""
    if str(error) != turn.trouble:
        log.warning("No draft was made. %s", error)
    failures = min(turn.failures + 1, len(REST_SECONDS))
    seconds = max(REST_SECONDS[failures - 1], min(error.retry_after or 0, MAX_REST_SECONDS))
    asked = turn.asked - error.unreachable
    return leased_queue.release(turn, time.time() + seconds, asked=asked, failures=failures, trouble=str(error))
