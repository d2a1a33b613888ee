"""Adds a language model's draft to what `inspect` prints, so that a host can measure their model. Nothing is stored."""

from copy import copy
from dataclasses import asdict

from catalog.models import ModelDraft, Topic
from catalog.record import Record, record_of
from crawler.drafting.answers import CheckedAnswer, ask
from crawler.drafting.question import Brief
from crawler.fetching.services.chat import ChatModel, UnusableAnswer, is_outage
from crawler.fetching.services.service import ServiceError
from crawler.services.inspection import Inspection


class InspectionDrafter:
    def __init__(self, model: ChatModel, topic: Topic) -> None:
        self._model, self._brief = model, Brief.of(topic)
        self._outage = ""  # once the server is down or hangs, the other inputs do not wait for it

    def record(self, inspection: Inspection) -> Record:
        """The record as it would be with the draft accepted. Under `draft` is what the model said and replaced."""
        record = inspection.as_record()
        if not (inspection.resource and (record["text"] or "").strip()):
            return record | {"draft": None}
        answer, error = CheckedAnswer(), self._outage
        try:
            if not error:
                answer = ask(self._model, self._brief, inspection.resource, record["text"])
        except ServiceError as failure:
            error = str(failure)
            if is_outage(failure) or (failure.status is None and not isinstance(failure, UnusableAnswer)):
                self._outage = error
        accepted = copy(inspection.resource)
        for name, value in ModelDraft(resource=inspection.resource, values=answer.values).suggestions().items():
            setattr(accepted, name, value)
        before, after = (record_of(each, (), ()) for each in (inspection.resource, accepted))
        changes = {name: value for name, value in after.items() if value != before[name]}
        draft = {"model": self._model.name or None, **asdict(answer), "error": error or None}
        draft["replaced"] = {name: record[name] for name in changes}
        doubtful = [name for name in record["doubtful"] if name not in changes]
        return record | changes | {"doubtful": doubtful, "draft": draft}
