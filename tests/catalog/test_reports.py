from datetime import UTC, date, datetime

import pytest
from django.core.management import CommandError, call_command

from catalog.reports import report
from tests.factories import make_resource


def approved(topic, when, **fields):
    return make_resource(topic, status="approved", decided_at=datetime(*when, tzinfo=UTC), **fields)


def test_each_table_has_counts_and_shares_of_the_approved(topic):
    approved(topic, (2024, 1, 1), categories=["Pests", "Milling"], type="report", keywords={"kiln": 9, "ash": 1})
    approved(topic, (2024, 1, 2), categories=["Pests"], keywords={"ash": 1})
    approved(topic, (2024, 1, 3), categories=["Milling"])
    make_resource(topic, categories=["Furniture"])
    make_resource(topic, status="rejected")
    assert report(topic).tables == {
        "Primary category": [("Pests", 2, 66.7), ("Milling", 1, 33.3), ("Furniture", 0, 0)],
        "Secondary category": [("Milling", 1, 33.3), ("Furniture", 0, 0), ("Pests", 0, 0), ("(none)", 2, 66.7)],
        "Type": [("Report", 1, 33.3), ("(none)", 2, 66.7)],
        "Keyword": [("ash", 2, 66.7), ("kiln", 1, 33.3)],
    }
    assert report(topic, with_queue=True).total == 4


def test_only_the_thirty_commonest_keywords_are_listed(topic):
    approved(topic, (2024, 1, 1), keywords={f"word {number}": 1 for number in range(40)})
    approved(topic, (2024, 1, 1), keywords={"word 39": 1})
    keywords = report(topic).tables["Keyword"]
    assert (len(keywords), keywords[0].name) == (30, "word 39")


def test_a_period_holds_both_its_days_in_the_local_time(topic, settings):
    settings.TIME_ZONE = "Asia/Tokyo"
    for when in [(2023, 12, 31, 14, 59), (2023, 12, 31, 15, 0), (2024, 1, 31, 14, 59), (2024, 1, 31, 15, 0)]:
        approved(topic, when)
    assert report(topic, date(2024, 1, 1), date(2024, 1, 31)).total == 2
    assert report(topic, date.min, date.max).total == 4


def test_the_command_and_the_page_give_the_same_csv_with_no_formula(topic, admin_client, capsys):
    approved(topic, (2024, 1, 1), keywords={"=1+1": 1})
    approved(topic, (2023, 1, 1))
    call_command("report", "wood", "--from", "2024-01-01")
    printed = capsys.readouterr().out
    assert "Keyword,'=1+1,1,100.0" in printed.splitlines()
    page = "/admin/topics/wood/reports/?first=2024-01-01"
    assert admin_client.get(page + "&csv=1").getvalue().decode("utf-8-sig") == printed
    assert "1 resource." in admin_client.get(page).text


def test_a_period_that_ends_before_it_begins_is_refused(topic, admin_client):
    with pytest.raises(CommandError, match="ends before it begins"):
        call_command("report", "wood", "--from", "2024-02-01", "--to", "2024-01-01")
    assert "ends before" in admin_client.get("/admin/topics/wood/reports/?first=2024-02-01&last=2024-01-01&csv=1").text
