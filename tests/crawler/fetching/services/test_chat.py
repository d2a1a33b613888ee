import json
from itertools import repeat

import pytest

from crawler.fetching.services.chat import ChatModel, UnusableAnswer, is_outage
from crawler.fetching.services.service import ServiceError
from tests.language_model import KEY, completion
from tests.web import Response, Site

SCHEMA = {"properties": {"title": {"type": "string"}}}
OAK = completion({"title": "Oak"})


def title_from(site, handler, path="/v1", seconds=10):
    site.handle("/", handler)
    return ChatModel(site.url(path), "small-1", KEY, seconds).answer("Describe it.", "Oak", SCHEMA)["title"].text


@pytest.mark.parametrize(
    ("given", "asked"),
    [
        *((path, "/v1/chat/completions") for path in ("", "/v1/", "/v1/chat/completions")),
        ("/openai/x?api-version=1", "/openai/x/chat/completions?api-version=1"),
    ],
)
def test_the_question_is_posted_with_the_key_however_the_address_is_written(site, given, asked):
    assert title_from(site, lambda _: OAK, given) == "Oak"
    [request] = site.requests
    assert (request.method, request.path, request.headers["Authorization"]) == ("POST", asked, f"Bearer {KEY}")
    assert json.loads(request.body)["model"] == "small-1"


@pytest.mark.parametrize(
    "content",
    [
        '```json\n{"title": "Oak"}\n```',
        'Here is {the} record, as {"asked": 1}:\n{\n "title": "Oak"\n} Anything else?',
        '<think>Perhaps {"title": "Ash"}?</think>{"title": "Oak"}',
        '{"record": {"title": "Oak"}}',
        [{"type": "text", "text": '{"title": "Oak"}'}],
    ],
)
def test_an_answer_is_found_whatever_it_is_wrapped_in(site, content):
    assert title_from(site, lambda _: completion(content)) == "Oak"


@pytest.mark.parametrize("content", ["I cannot.", None, '{"title": "Oa', pytest.param('{"a":' * 9999, id="deep")])
def test_anything_else_is_an_unusable_answer(site, content):
    with pytest.raises(UnusableAnswer):
        title_from(site, lambda _: completion(content))


@pytest.mark.parametrize(
    "refused", [{"response_format"}, {"max_tokens", "temperature"}, {"response_format", "max_tokens"}]
)
def test_options_that_a_server_refuses_are_left_out_from_then_on(site, refused):
    site.handle("/", lambda request: Response(status=400) if refused & json.loads(request.body).keys() else OAK)
    model = ChatModel(site.url(), "small-1", "", 10)
    assert model.answer("Describe it.", "Oak", SCHEMA)["title"].text == "Oak"
    site.requests.clear()
    model.answer("Describe it.", "Oak", SCHEMA)
    assert len(site.requests) == 1


@pytest.mark.parametrize(("status", "outage"), [(400, False), (401, True), (429, True), (307, True)])
def test_a_refusal_is_explained_without_the_key_that_it_repeats(site, status, outage):
    with pytest.raises(ServiceError, match=f"status {status}") as caught:
        title_from(site, lambda _: Response(f"Bad key {KEY}", status, {"Location": f"/{KEY}"}))
    assert KEY not in str(caught.value)
    assert is_outage(caught.value) == outage


def test_a_key_that_is_repeated_in_an_answer_is_taken_out(site):
    assert title_from(site, lambda _: completion({"title": f"Oak {KEY}"})) == "Oak …"


@pytest.mark.parametrize(
    ("piece", "pause", "why"),
    [(b" ", 0.02, "raise KB_LLM_SECONDS"), (b" " * 99_999, 0, "limit")],
    ids=["drip", "flood"],
)
def test_a_reply_that_never_ends_is_given_up(site, piece, pause, why):
    def endless(_):
        yield b"HTTP/1.1 200 OK\r\n\r\n"
        for each in repeat(piece):
            site.pause(pause)
            yield each

    with pytest.raises(ServiceError, match=why):
        title_from(site, endless, seconds=0.2 if pause else 10)


def test_a_server_on_another_host_is_asked_through_the_proxy(site, monkeypatch):
    monkeypatch.setenv("KB_PROXY_URL", site.url())
    monkeypatch.setenv("no_proxy", "localhost")
    site.handle("http://", lambda _: OAK)
    with Site("127.0.0.2") as elsewhere:
        assert title_from(elsewhere, lambda _: completion({"title": "Direct"})) == "Oak"
        assert site.paths == [elsewhere.url("/v1/chat/completions")]
