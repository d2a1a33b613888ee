"""Asks for a draft, and keeps only what the document and the topic bear out. The answer is as untrusted as the page."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from django.conf import settings

from canon.publications import PublicationType
from catalog.models import Resource
from crawler.drafting.grounding import DocumentWording
from crawler.drafting.question import Brief, guesses, question
from crawler.fetching.services.chat import ChatModel
from crawler.fetching.wary_json import Json
from crawler.reading.limits import MAX_AUTHORS, MAX_NAME_CHARS, MAX_TITLE_CHARS
from crawler.reading.names import credited
from crawler.reading.sentences import sentences
from crawler.reading.text import one_line, shortened

SYNOPSIS_SENTENCES = 2
MAX_SYNOPSIS_CHARS = 600
MAX_REASON_CHARS = 400
MAX_DOI_CHARS = 255

_YEAR = re.compile(r"(?<!\d)[12][0-9]{3}(?!\d)")
_DOI = re.compile(r"10\.[0-9]{4,9}/\S+")


@dataclass(slots=True)
class CheckedAnswer:
    """Its fields are columns of catalog.models.ModelDraft."""

    values: dict[str, Any] = field(default_factory=dict)
    dropped: list[str] = field(default_factory=list)
    meets_criteria: bool | None = None
    reason: str = ""

    def keep(self, name: str, value: str, is_in_document: Callable[[str], bool], most_chars: int) -> None:
        if value and len(value) <= most_chars and is_in_document(value):
            self.values[name] = value
        elif value:
            self.dropped.append(name)


def configured_model() -> ChatModel | None:
    if not settings.KB_LLM_URL:
        return None
    return ChatModel(
        settings.KB_LLM_URL,
        settings.KB_LLM_MODEL,
        settings.KB_LLM_KEY,
        settings.KB_LLM_SECONDS,
        settings.KB_CONTACT_URL,
    )


def ask(model: ChatModel, brief: Brief, resource: Resource, text: str) -> CheckedAnswer:
    """Raises ServiceError."""
    answer = model.answer(brief.instructions, question(resource, text), brief.schema)
    # A page's title and byline are often outside its main text, and a file's among its properties.
    outside = [value for values in guesses(resource).values() for value in values]
    checked = _record(answer, DocumentWording("\n".join([text, *outside])))
    checked.values |= _description(answer, brief)
    if brief.criteria:
        verdict = answer["meets_criteria"].value
        checked.meets_criteria = verdict if isinstance(verdict, bool) else None
        checked.reason = shortened(_line(answer["reason"]), MAX_REASON_CHARS)
    return checked


def _record(answer: Json, document: DocumentWording) -> CheckedAnswer:
    checked = CheckedAnswer()
    checked.keep("title", _line(answer["title"]), document.has_title, MAX_TITLE_CHARS)
    _keep_authors(checked, answer, document)
    checked.keep("published", _first(_YEAR, str(answer["year"].value)), document.has_year, len("YYYY"))
    checked.keep("publisher", _line(answer["publisher"]), document.has_organisation, MAX_TITLE_CHARS)
    checked.keep("doi", _first(_DOI, _line(answer["doi"])).rstrip(".").lower(), document.has_doi, MAX_DOI_CHARS)
    # To say that the work gives none is an answer too, unlike leaving the key out.
    for name, key in (("authors", "authors"), ("published", "year"), ("publisher", "publisher")):
        if key in answer.members and answer[key].value in (None, "", []):
            checked.values[name] = [] if name == "authors" else ""
    return checked


def _keep_authors(checked: CheckedAnswer, answer: Json, document: DocumentWording) -> None:
    organisations = set(_names(answer["corporate_authors"]))
    names: list[str] = []
    for name in _names(answer["authors"]):
        names += credited([name]) or [name] if "," in name and name not in organisations else [name]
    names = list(dict.fromkeys(names))[:MAX_AUTHORS]
    kept = [
        name
        for name in names
        if len(name) <= MAX_NAME_CHARS
        and (document.has_organisation(name) if name in organisations else document.has_person(name))
    ]
    if kept:
        checked.values |= {"authors": kept, "corporate_authors": [name for name in kept if name in organisations]}
    if kept != names:
        checked.dropped.append("authors")


def _description(answer: Json, brief: Brief) -> dict[str, str]:
    """The values that are the model's own judgement, and so cannot be looked for in the document."""
    synopsis = " ".join(list(sentences(_line(answer["synopsis"])))[:SYNOPSIS_SENTENCES])
    kind, language = _line(answer["type"]).lower(), _line(answer["language"]).lower()
    categories = {one_line(name).casefold(): name for name in brief.categories}
    values = {
        "synopsis": shortened(synopsis, MAX_SYNOPSIS_CHARS),
        "type": kind if kind in list(PublicationType) and kind != PublicationType.OTHER else "",
        "language": language if re.fullmatch("[a-z]{2}", language) else "",
        "category": categories.get(_line(answer["category"]).casefold(), ""),
    }
    return {name: value for name, value in values.items() if value}


def _names(given: Json) -> list[str]:
    return list(filter(None, map(_line, (given.elements or [given])[:MAX_AUTHORS])))


def _line(given: Json) -> str:
    return one_line(given.text)


def _first(pattern: re.Pattern[str], text: str) -> str:
    return found[0] if (found := pattern.search(text)) else ""
