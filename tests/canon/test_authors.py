import pytest

from canon.authors import Author, parse_author


@pytest.mark.parametrize(
    ("author", "spellings"),
    [
        (Author("Doe", "Jane Q."), ["Jane Q. Doe", "Doe, Jane Q.", "Dr. Jane Q. Doe, PhD", "Jane Q. (Janie) Doe"]),
        (Author("Doe", "J. Q."), ["J. Q. Doe", "Doe JQ", "Doe, J. Q."]),
        (Author("Berg", "Piet", "van der"), ["Piet van der Berg", "van der Berg, Piet", "Berg, Piet van der"]),
        (Author("King", "Al", suffix="Jr."), ["Al King Jr.", "Al King, Jr.", "King, Al, Jr.", "King, Jr., Al"]),
        (Author("Dijk", "M.A.", "van"), ["van Dijk, M.A.", "M.A. van Dijk"]),
        (Author("Doe", "J.R."), ["Doe, J.R."]),
        (Author("De Niro", "Robert"), ["Robert De Niro", "De Niro, Robert"]),
        (Author("Ortega y Gasset", "José"), ["José Ortega y Gasset", "Ortega y Gasset, José"]),
        (Author("García Márquez", "Gabriel"), ["García Márquez, Gabriel"]),
        (Author("Press", "William H."), ["William H. Press", "Press, William H."]),
        (Author("DUPONT", "Jean"), ["Jean DUPONT"]),
    ],
)
def test_a_person_is_the_same_whichever_way_round_the_name_is_written(author, spellings):
    assert [parse_author(name) for name in spellings] == [author] * len(spellings)


@pytest.mark.parametrize(
    "name",
    [
        *("USDA Forest Service", "U.S. Forest Service", "Timber Works, LLC", "W. K. Kellogg Foundation", "Ohio DNR"),
        *("Food and Agriculture Organization", "Trees for Cities", "Johnson & Johnson", "University of Oregon, Eugene"),
        *("American Forests", "FAO", "4-H Iowa", "王小明"),
    ],
)
def test_a_name_that_is_not_a_persons_is_kept_whole_though_nobody_marked_it(name):
    assert parse_author(name) == Author(name)


def test_a_marked_organisation_is_kept_whole_whatever_it_looks_like():
    assert parse_author("John Deere", is_organisation=True) == Author("John Deere")
