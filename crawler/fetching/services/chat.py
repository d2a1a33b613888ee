"""Asks a language model for a JSON object, at any server that has OpenAI's chat completions API."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from itertools import islice
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from crawler.fetching.services.service import Service, ServiceError
from crawler.fetching.wary_json import Json

MAX_REPLY_BYTES = 200_000
MAX_REPLY_TOKENS = 3000  # a model that reasons spends most of them before it answers
MAX_BRACES_TRIED = 50

_USUAL = {"max_tokens": MAX_REPLY_TOKENS, "temperature": 0}
_REASONING = {"max_completion_tokens": 2 * MAX_REPLY_TOKENS}  # OpenAI's reasoning models refuse both the usual options
# Servers have no common way to say which option they refuse, so these are tried in turn: (with a schema, options).
_VARIANTS = ((True, _USUAL), (True, _REASONING), (False, _USUAL), (False, _REASONING))
MAX_REQUESTS = len(_VARIANTS)  # for one answer
_REFUSALS = (400, 422, 500, 501)  # some servers crash on an option that they do not know
_TOO_MUCH = (408, 413, 504)  # the question was too long, or took too long
_REFUSED = "Check KB_LLM_MODEL, and that the model's context holds 8,000 tokens. The server's log may say more."
_ADVICE = {
    **dict.fromkeys(_REFUSALS, _REFUSED),
    401: "Check KB_LLM_KEY.",
    402: "The account may have run out of credit.",
    403: "Check that KB_LLM_KEY may use this model.",
    404: "Check KB_LLM_MODEL, and KB_LLM_URL, which usually ends in /v1.",
    408: "If it is only slow, raise KB_LLM_SECONDS.",
    429: "It is busy, or the account's allowance is used up.",
}


class UnusableAnswer(ServiceError):
    """The server works, but the model wrote something else than what was asked for."""


class ChatModel:
    def __init__(self, url: str, name: str, key: str, seconds: float, contact_url: str = "") -> None:
        # People give the server's address, its API's, or the whole of this endpoint's.
        parts = urlsplit(url)
        path = parts.path.rstrip("/")
        base = parts._replace(path=path.removesuffix("/chat/completions") if path else "/v1").geturl()
        self.name = name
        self._parameters = dict(parse_qsl(parts.query))  # Azure wants its api-version
        self._service = Service("The language model", base, contact_url, _ADVICE, key, MAX_REPLY_BYTES, seconds)
        self._variants = list(_VARIANTS)

    def answer(self, instructions: str, question: str, schema: Mapping[str, Any]) -> Json:
        """An object with some of the schema's keys. Its values may be anything. Raises ServiceError."""
        messages = [{"role": "system", "content": instructions}, {"role": "user", "content": question}]
        choice = self._complete(messages, schema)["choices"][0]
        content = choice["message"]["content"]
        pieces = [piece["text"] for piece in content.elements] or [content]
        text = "".join(piece.value for piece in pieces if isinstance(piece.value, str))
        if found := _object_in(self._service.without_key(text), schema):
            return found
        if choice["finish_reason"].value == "length":
            raise UnusableAnswer("The language model ran out of room before it had answered.")
        raise UnusableAnswer("The language model did not answer with the JSON that was asked for.")

    def _complete(self, messages: list[dict[str, str]], schema: Mapping[str, Any]) -> Json:
        """The variant that works is tried first the next time."""
        refusals = []
        for variant in self._variants:
            has_schema, options = variant
            request: dict[str, object] = {"messages": messages, **options}
            if self.name:
                request["model"] = self.name
            if has_schema:
                wanted = {"name": "answer", "strict": True, "schema": schema}
                request["response_format"] = {"type": "json_schema", "json_schema": wanted}
            try:
                reply = self._service.ask("/chat/completions", self._parameters, expect="choices", body=request)
            except ServiceError as error:
                if error.status not in _REFUSALS:
                    raise
                refusals.append(error)
            else:
                self._variants.sort(key=lambda each: each != variant)
                return reply
        raise refusals[0]


def is_outage(error: ServiceError) -> bool:
    """Whether the server could not be reached or turned us away, whatever the question."""
    return error.unreachable or error.status not in (None, *_REFUSALS, *_TOO_MUCH)


def _object_in(text: str, schema: Mapping[str, Any]) -> Json | None:
    """Models wrap their answers in code fences or prose, and some think aloud first."""
    text = text.rpartition("</think>")[2].partition("<think>")[0]
    decoder = json.JSONDecoder(strict=False)
    for brace in islice(re.finditer(r'\{\s*"', text), MAX_BRACES_TRIED):
        with suppress(ValueError, RecursionError):
            if (found := decoder.raw_decode(text, brace.start())[0]).keys() & schema["properties"].keys():
                return Json(found)
    return None
