import csv
import sys
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from catalog.exchange.correction_sheet import sheet_columns, sheet_rows
from catalog.exchange.files import read_records
from catalog.exchange.resaved import is_resaved
from catalog.exchange.safe_csv import csv_lines
from catalog.exchange.updating import UpdatePlan, apply_update, begin_update, plan_update
from catalog.models import Decision, Resource
from catalog.moderation import decisions
from catalog.moderation.names import begin_merge
from catalog.moderation.undo_batch import undo_batch
from tests.catalog.collecting import collect
from tests.catalog.exchange.bringing import exported, file_of
from tests.factories import make_resource

URL = "https://example.org/kiln"


def plan_of(topic, content, name="sheet.csv"):
    return UpdatePlan.from_json(plan_update(topic, read_records(file_of(content), name), "pending").as_json())


def apply(topic, plan):
    batch = begin_update(topic, None, "sheet.csv")
    return batch, apply_update(plan, batch)


def sheet_of(topic):
    fields = list(topic.own_fields.all())
    return "".join(csv_lines(sheet_columns(fields), sheet_rows(topic.resources.values_list("pk", flat=True), fields)))


@pytest.fixture
def awkward(topic):
    values = {"published": "2021-08", "pages": "3-12", "volume": "007", "language": "eng", "doi": "doi:10.1234/x"}
    values |= {"place_lat": -45.123456789012, "place_lon": 7.0, "synopsis": "One\r\n- two\n", "status": "approved"}
    resource = make_resource(topic, "=Kilns", url=URL, authors=["-Ann; B", "FAO"], categories=["Pests"], **values)
    decisions.edit(resource, None, {"field_tags": ["1-2"], "corporate_authors": ["FAO"]})
    return resource


@pytest.mark.parametrize("kind", ["sheet", "csv", "jsonl", "ris", "bibtex"])
def test_an_untouched_export_changes_nothing(topic, awkward, kind):
    plan = plan_of(topic, sheet_of(topic) if kind == "sheet" else exported(topic, kind), f"file.{kind}")
    assert (plan.updates, plan.problems, plan.summary) == ([], [], "0 to change, 0 to add, 1 unchanged, 0 bad.")


def test_a_sheet_that_excel_saved_again_changes_only_what_was_typed(topic, awkward):
    [row] = csv.DictReader(StringIO(sheet_of(topic), newline=""))
    row |= {"published": "Aug-21", "pages": "12-Mar", "volume": "7", "field_tags": "2-Jan", "publisher": "Kew"}
    row |= {"place_lat": "-45,12345679", "place_lon": "7", "synopsis": "One\n'- two"}
    csv.writer(saved := StringIO(), delimiter=";").writerows([row, row.values()])
    plan = plan_of(topic, saved.getvalue())
    assert (plan.updates[0].changes, plan.problems) == ([["publisher", "", "Kew"]], [])


@pytest.mark.parametrize(
    ("written", "resaved", "corrected"),
    [
        ("2021-03-04", "3/4/2021 | 04.03.2021 | 3/4/21 | 44259 | 2021-03-04 00:00:00", "2021-04-03 | 2021-03 | 2021"),
        ("2021-10", "Oct-21 | Okt 21 | 2021-10-01 | 01/10/2021", "Nov-21 | 2021-10-02 | 2021-11 | Oct-22"),
        ("1-2", "2-Jan | 01-Feb | 2026-01-02", "2-1 | 1-3 | 1–2"),
        ("may 2020", "May-20", "May 2020"),
        ("1.10", "1.1 | 1,1", "1.2 | 1"),
        ("7", "7.0", "007 | 8"),
        ("9781234567897", "9.78123E+12", "9781234567890"),
        ("45.123456789", "45.12345679", "45.12"),
        ("Łódź", "?ód?", "Lodz"),
        ("a  b\nc", "a  b\r\nc | a  b_x000D_\nc", "a b\nc | a  b c"),
    ],
)
def test_a_spreadsheets_rewriting_is_told_from_a_correction(written, resaved, corrected):
    cells = f"{resaved} | {corrected}".split(" | ")
    assert [cell for cell in cells if is_resaved(written, cell)] == resaved.split(" | ")


def test_an_update_replaces_what_is_given_as_a_persons_edit_and_is_undone_as_one(topic):
    known = make_resource(topic, "Old", url=URL, publisher="Kew", categories=["Pests"], doubtful=["title"])
    before = Resource.objects.values().get()
    plan = plan_of(
        topic,
        "url,title,publisher,categories,field_tags,status\n"
        f"{URL},New,,Drying,a; b,approved\nhttps://example.org/new,Added,,,,\n",
    )
    assert [column for column, *_ in plan.updates[0].changes] == ["title", "categories", "field_tags", "status"]
    assert (Resource.objects.values().get(), topic.categories.count()) == (before, 3)
    batch, outcome = apply(topic, plan)
    known.refresh_from_db()
    assert (outcome.done, known.title, known.publisher, known.primary_category.name) == (2, "New", "Kew", "Drying")
    assert {"title", "primary_category", "field_tags"} <= set(known.edited_fields)
    assert undo_batch(batch, None).done == 2
    assert Resource.objects.values().get() | {"version": 1, "stamp": 0} == before


def test_what_changed_after_the_preview_is_left_alone(topic):
    edited, crawled = make_resource(topic, "A"), make_resource(topic, "B")
    plan = plan_of(topic, f"url,title\n{edited.url},X\n{crawled.url},Y\n{URL},Z\n")
    decisions.edit(edited, None, {"title": "Hers"})
    Resource.objects.filter(pk=crawled.pk).update(title="Read again")
    make_resource(topic, "", url=URL)
    _, outcome = apply(topic, plan)
    assert (outcome.done, outcome.skipped) == (0, 3)
    assert [each.title for each in topic.resources.order_by("pk")] == ["Hers", "Read again", ""]


def test_an_old_sheet_undoes_no_verdict_or_merge_and_an_unclear_date_is_not_guessed(topic):
    make_resource(topic, url=URL, status="approved", authors=["Ann Lee"], published="2019-05-20")
    begin_merge(topic, "authors", ["A. Lee"], "Ann Lee", None)
    plan = plan_of(topic, f"url,authors,status,published\n{URL},A. Lee,pending,03/04/2021\n")
    assert (len(plan), len(plan.problems)) == (0, 2)


def test_the_command_lists_each_change_and_applies_the_good_rows(topic, tmp_path):
    other, _ = make_resource(topic), make_resource(topic, "Old", url=URL)
    (file := tmp_path / "sheet.csv").write_text(f"url,title,published\n{URL},New\x1b,\n{other.url},,2021-13\n{URL},X,")
    for flags, title in ((["--dry-run"], "Old"), ([], "New\x1b")):
        with pytest.raises(CommandError, match="Rows left out: 2"):
            call_command("records", "import", "wood", file, "--update", *flags, stdout=(shown := StringIO()))
        assert "title: “Old” → “New\\x1b”" in shown.getvalue()
        assert Resource.objects.get(url=URL).title == title
    assert Decision.objects.get(action="batch").why == "Update from “sheet.csv”"


@pytest.mark.parametrize(("answer", "title"), [("\n", "Old"), ("y\n", "New")])
def test_a_person_is_asked_even_when_the_preview_goes_to_a_file(topic, tmp_path, monkeypatch, answer, title):
    class Terminal(StringIO):
        def isatty(self):
            return True

    make_resource(topic, "Old", url=URL)
    (file := tmp_path / "sheet.csv").write_text(f"url,title\n{URL},New\n")
    monkeypatch.setattr(sys, "stdin", Terminal(answer))
    monkeypatch.setattr(sys, "stderr", Terminal())
    call_command("records", "import", "wood", file, "--update", stdout=(saved := StringIO()))
    assert saved.getvalue().startswith("Row 2: “Old”\n  title: “Old” → “New”\n")
    assert "Apply this to 1 resource? [y/N]" in sys.stderr.getvalue()
    assert Resource.objects.get().title == title


def test_a_table_has_rows_and_other_files_have_lines(topic):
    table = plan_of(topic, f'url,title\n{URL},"Two\nlines"\n{URL},Again\n')
    assert (table.unit, table.problems) == ("Row", ["Row 3: Row 2 adds the same resource. Put both in one row."])
    lines = plan_of(topic, f'{{"url": "{URL}"}}\n' * 2, "file.jsonl")
    assert (lines.unit, lines.problems) == ("Line", ["Line 2: Line 1 adds the same resource. Put both in one row."])


@pytest.mark.parametrize("error", ["#N/A", "#NAME?", "#DIV/0!", "######"])
def test_a_spreadsheets_error_replaces_nothing(topic, error):
    make_resource(topic, "Old", url=URL, publisher="Kew")
    plan = plan_of(topic, f"url,title,publisher\n{URL},#1 Kilns,{error}\n")
    assert plan.updates[0].changes == [["title", "Old", "#1 Kilns"]]
    assert plan.problems == [f"Row 2: The cell “publisher” shows the error {error}, and was taken as empty."]


def test_undoing_spares_an_added_resource_that_has_been_collected(topic):
    batch, _ = apply(topic, plan_of(topic, f"url,title\n{URL},Kept\n{URL}/2,Dropped\n"))
    collection = collect(topic, Resource.objects.get(title="Kept"), note="Read this first.")
    assert undo_batch(batch, None).problems() == ["“Kept”: It has been added to a collection since."]
    assert (Resource.objects.get().title, collection.items.get().note) == ("Kept", "Read this first.")
