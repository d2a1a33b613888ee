import pytest

from canon.publications import PublicationType
from catalog.exchange.rows import BadValue
from catalog.exchange.validate import entry_of


def entry(**values):
    return entry_of({"url": "https://example.org/"} | values, "pending")


@pytest.mark.parametrize(
    ("published", "spellings"),
    [
        ("2021", [2021, "2021///", "2021-00-00", "Spring 2021", "c. 2021"]),
        ("2021-08", ["2021-8", "2021/08//", "August 2021", "08/2021"]),
        ("2021-08-31", ["31.08.2021", "8/31/2021", "Aug 31, 2021", "31st August 2021", "20210831", "2021-08-31T10:00"]),
        (None, ["", "n.d.", "N/A", "-", "in press"]),
    ],
)
def test_dates_are_read_as_people_write_them(published, spellings):
    assert {entry(published=text).details.get("published") for text in spellings} == {published}


def test_day_and_month_are_never_guessed():
    doubtful = entry(published="01/02/2024")
    assert doubtful.details["published"] == "2024"
    assert "could be day or month first" in doubtful.remarks[0]


def test_numbers_are_read_in_any_locale():
    read = entry(referrals="1.234", place_lat="59,91", place_lon="−10.75", place_country="no")
    assert (read.referrals, *read.place.values()) == (1234, "", "NO", 59.91, -10.75, "")


def test_keywords_with_no_count_are_the_authors_own():
    read = entry(keywords="kiln (3); oak")
    assert (read.keywords, read.details["author_keywords"]) == ({"kiln": 3}, ["oak"])


def test_every_type_that_is_exported_can_be_imported():
    assert [entry(type=name).details.get("type") for name in PublicationType] == [*PublicationType]


def test_an_unknown_type_and_a_third_category_are_left_out_with_a_remark():
    read = entry(type="poem", categories=["A", "B", "C"])
    assert (read.details, read.categories, len(read.remarks)) == ({}, ["A", "B"], 2)


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"url": "javascript:alert(1)"}, "not a web address"),
        ({"other_urls": ["ftp://example.org/"]}, "not a web address"),
        ({"published": "2021-02-30"}, "not a date"),
        ({"published": "Aug-21"}, "not a date"),
        ({"published": 44439}, "not a date"),
        ({"status": "maybe"}, "approved, rejected or pending"),
        ({"rejection": "dull"}, "off topic, duplicate or poor quality"),
        ({"title": ["Oak"]}, "title should be text"),
        ({"title": "x" * 5001}, "longer than 5,000"),
        ({"authors": ["A"] * 5001}, "no more than 5,000"),
        ({"referrals": -1}, "whole number"),
        ({"place": {"lat": 91, "lon": 0}}, "from -90 to 90"),
        ({"place": {"lat": 1}}, "both a latitude and a longitude"),
        ({"place": {"country": "Norway"}}, "two letters"),
    ],
)
def test_a_bad_value_is_refused_with_its_cause(values, cause):
    with pytest.raises(BadValue, match=cause):
        entry(**values)
