"""Who published a PDF, among all the bodies that it names."""

import pytest

from tests.files import PROSE, Text, pdf

TITLE = Text("Street Trees as Timber", 28, top=250)
BODY = [Text(PROSE)] * 4


def cover(*texts):
    return [TITLE, *(Text(text, 11, top=400 + 40 * place) for place, text in enumerate(texts))]


def test_a_body_over_its_unit_is_named_with_it(read):
    document = read(pdf(cover("Sample Forest Service", "Northern Research Station"), BODY))
    assert document.publisher == "Sample Forest Service, Northern Research Station"
    assert "publisher" not in document.doubtful


def test_two_bodies_of_one_rank_are_not_joined(read):
    document = read(pdf(cover("Sample Forest Service", "Northern Water Agency"), BODY))
    assert (document.publisher, document.runners_up["publisher"]) == (
        "Sample Forest Service",
        ("Northern Water Agency",),
    )


@pytest.mark.parametrize(
    "sentence",
    [
        "This work was supported by the Sample Science Foundation under a grant that ran for three years.",
        "This manual may be copied under the terms of the General Public License of the Sample Software Foundation.",
    ],
)
def test_those_who_paid_for_a_work_or_wrote_its_licence_did_not_publish_it(read, sentence):
    assert read(pdf([*cover(), Text(sentence, 9, top=740)], [Text(sentence), *BODY])).publisher == ""


@pytest.mark.parametrize(("initials", "publisher"), [("NOAA", "NOAA"), ("US EPA", "US EPA"), ("LIDAR", "")])
def test_well_known_initials_are_a_body_and_others_are_not(read, initials, publisher):
    said = Text(f"The trees were counted with help that {initials} gave, and {initials} keeps what was measured then.")
    assert read(pdf([Text("Street Trees as Timber", 20), said, *BODY])).publisher == publisher


def test_known_initials_are_spelt_out_where_the_work_does_so(read):
    said = Text("The National Park Service counted the trees. NPS keeps the figures, and NPS will count them again.")
    assert read(pdf([Text("Street Trees as Timber", 20), said, *BODY])).publisher == "National Park Service"


def test_a_company_under_the_byline_is_the_publisher_and_no_part_of_a_name(read):
    document = read(pdf([TITLE, Text("Ann Reed, Tom Lind\nTimberco, Inc.", 14, top=400)], BODY))
    assert (document.authors, document.publisher) == (("Ann Reed", "Tom Lind"), "Timberco, Inc.")


def test_an_author_who_holds_the_copyright_is_not_the_publisher(read):
    document = read(pdf(cover("T. K. Lindqvist"), [Text("© 2019 Ted Lindqvist"), *BODY]))
    assert (document.authors, document.publisher) == (("T. K. Lindqvist",), "")


def test_a_program_that_the_title_names_is_not_the_publisher(read):
    said = Text("TreeCount is at www.treecount.org for all to use. TreeCount counts trees, and TreeCount is quick.")
    assert read(pdf([Text("Counting with TreeCount", 28, top=250)], [said, *BODY])).publisher == ""
