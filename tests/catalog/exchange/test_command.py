import json

import pytest
from django.core.management import CommandError, call_command

from tests.factories import make_resource


def test_good_rows_load_and_bad_ones_are_listed_and_fail_the_command(topic, tmp_path, capsys):
    path = tmp_path / "list.csv"
    path.write_text("url,title\nexample.org/a,Oak\n\x1b[2Joak,Elm\n")
    with pytest.raises(CommandError, match="1 of 2 rows did not load"):
        call_command("records", "import", "wood", path, "--status", "approved")
    out, err = capsys.readouterr()
    assert out == "1 added, 0 updated, 0 unchanged, 1 bad.\n"
    assert err.startswith("Row 3: “[2Joak” is not a web address")
    assert topic.resources.public().get().title == "Oak"


def test_a_missing_or_unreadable_file_is_named_in_one_line(topic, tmp_path):
    path = tmp_path / "list.csv"
    with pytest.raises(CommandError, match=r"list\.csv: No such file"):
        call_command("records", "import", "wood", path)
    path.write_text("Oak")
    with pytest.raises(CommandError, match=r"list\.csv: It has no header row"):
        call_command("records", "import", "wood", path)


def test_export_prints_approved_resources_unless_asked_for_the_queue(topic, capsys):
    def titles(*options):
        call_command("records", "export", "wood", *options)
        return [json.loads(line)["title"] for line in capsys.readouterr().out.splitlines()]

    make_resource(topic, "Public", status="approved")
    make_resource(topic, "Aside", aside="gate", score=1)
    make_resource(topic, "Fair", score=0.6)
    make_resource(topic, "Best", score=0.9)
    assert titles() == ["Public"]
    assert titles("--status", "pending") == ["Best", "Fair", "Aside"]
