"""A stand-in for a language model's server."""

import json

from tests.web import Response, Site

KEY = "sk-very-secret-key"
REPORT = (
    "Technical Note 12\nDRYING OAK\nIN THE CITY\nMay 2019\nA field guide\nPrepared by Müller, José A. and Ann Lee\n"
    "Urban wood from the urban forest goes to a sawmill, and lumber to a kiln.\nPublished by the Sample Wood Council"
)
ANSWER = {
    "title": "Drying Oak in the City: A Field Guide",
    "authors": ["José A. Müller", "Ann Lee"],
    "year": 2019,
    "publisher": "Sample Wood Council",
    "type": "guide",
    "language": "en",
    "synopsis": "It explains how to dry oak. It covers kilns.",
    "category": "Milling",
    "reason": "It gives practical advice.",
    "meets_criteria": True,
}


def completion(content, finish_reason="stop"):
    text = json.dumps(content) if isinstance(content, dict) else content
    return Response(json.dumps({"choices": [{"message": {"content": text}, "finish_reason": finish_reason}]}))


class ModelServer(Site):
    """`reply` is a Response, or a function of the request's JSON."""

    def __init__(self, settings):
        super().__init__()
        self.reply = completion(ANSWER)
        settings.KB_LLM_URL, settings.KB_LLM_MODEL, settings.KB_LLM_KEY = self.url("/v1"), "small-1", KEY
        self.handle("/v1/chat/completions", self._complete)

    @property
    def questions(self):
        return [json.loads(request.body)["messages"][-1]["content"] for request in self.requests]

    def _complete(self, request):
        return self.reply(json.loads(request.body)) if callable(self.reply) else self.reply
