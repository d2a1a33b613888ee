import json
from io import StringIO

import pytest
from django.core.management import call_command

from catalog.models import ModelDraft
from tests.language_model import ANSWER, REPORT
from tests.web import Response


@pytest.fixture
def inspect(topic, tmp_path):
    (path := tmp_path / "note.txt").write_text(REPORT)

    def run(*options, times=1):
        call_command("inspect", "wood", *[path] * times, *options, stdout=(said := StringIO()))
        return list(map(json.loads, said.getvalue().splitlines())) if "--json" in options else said.getvalue()

    return run


def test_the_record_has_the_draft_in_it_and_says_what_that_replaced(server, inspect):
    [ours], [record] = inspect("--json", "--no-draft"), inspect("--json")
    assert (record["title"], record["authors"], record["published"][:4]) == (ANSWER["title"], ANSWER["authors"], "2019")
    draft = record.pop("draft")
    assert (draft["model"], draft["replaced"]["title"]) == ("small-1", ours["title"])
    assert record | draft["replaced"] | {"doubtful": ours["doubtful"]} == ours
    assert (len(server.requests), ModelDraft.objects.count()) == (1, 0)


def test_plain_output_keeps_the_draft_apart(server, inspect):
    ours, draft = inspect().split("Suggested by the language model small-1")
    assert ANSWER["title"] in draft
    assert ANSWER["title"] not in ours


def test_a_server_that_is_down_is_asked_once_and_the_files_are_still_read(server, inspect, capsys):
    server.reply = Response(status=503)
    records = inspect("--json", times=2)
    assert [("status 503" in each["draft"]["error"], each["error"]) for each in records] == [(True, None)] * 2
    assert (len(server.requests), capsys.readouterr().err.count("has no draft")) == (1, 2)
