import pytest

from crawler.reading.names import credited, is_organisation_name, is_surely_person, people


@pytest.mark.parametrize(
    ("byline", "names"),
    [
        ("By Dr. Ann Example and Ben van der Sample", ["Ann Example", "Ben van der Sample"]),
        ("Ann Example, MD, FRACP, Ben Sample, DNB, MPH", ["Ann Example", "Ben Sample"]),
        ("Ann Example, In Ho Kim, Ben Sample on behalf of the Ash Group", ["Ann Example", "In Ho Kim", "Ben Sample"]),
        ("XIAO JUN MA1 and ANN EXAMPLE2", ["Xiao Jun Ma", "Ann Example"]),
        ("Ann Example, Sample Institute, New York", ["Ann Example"]),
        ("Department of Forestry, New York", []),
        ("Case Study", []),
        ("Santa Clara", []),
        ("Reed, A., van Lind, T.K. and Wu, P.", ["A. Reed", "T.K. van Lind", "P. Wu"]),
    ],
)
def test_people_are_told_from_degrees_and_addresses(byline, names):
    assert people(byline) == names


def test_catalogue_entries_are_turned_round_and_placeholders_dropped():
    assert credited(["Example, Ann B.", "admin", "Sample Forest Service"]) == (
        "Ann B. Example",
        "Sample Forest Service",
    )


@pytest.mark.parametrize("phrase", ["Fiscal Year", "Land Use", "Scheduling Program", "Informe Técnico"])
def test_a_phrase_in_capitals_is_no_author(phrase):
    assert (people(phrase), credited([phrase]), is_organisation_name(phrase)) == ([], (), False)


@pytest.mark.parametrize(("name", "is_sure"), [("Rose Baker", True), ("T. Field", True), ("Tevaite Ranarivelo", False)])
def test_a_name_may_be_made_of_words_or_be_unknown(name, is_sure):
    assert (people(name), is_surely_person(name)) == ([name], is_sure)
