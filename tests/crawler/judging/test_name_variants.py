import pytest

from crawler.judging.name_variants.variants import likely_variants


def groups(*spellings, organisations=()):
    return {frozenset(group) for group in likely_variants(spellings, set(organisations))}


@pytest.mark.parametrize(
    "spellings",
    [
        "Steve Bratkovich | S. Bratkovich | Bratkovich, Steve M. | Bratkovich SM | Dr. Steve Bratkovich",
        "John Smith | J.Q. Smith | SMITH John | JOHN SMITH | Smith, J. Q. | JQ Smith | John Smith, Ph.D.",
        "José García Márquez | García Márquez, José | Jose Garcia Marquez | J. García Márquez",
        "Ludwig van Beethoven | Beethoven, Ludwig van | van Beethoven, L. | Van Beethoven L | L. Beethoven",
        "Jean-Pierre Dupont | J.-P. Dupont | Dupont, JP",
        "Jörg Müller | Jorg Muller | J. Mueller",
        "Martin King Jr. | King, Martin, Jr. | King Jr., M.",
        "Mary D. van Dyke | van Dyke, M.D.",
        "Sean O'Brien | S. O’Brien",
        "Al Gore | Gore, Al",
        "Ann McDonald | Ann Mc Donald",
        "Xiaoming Li | Xiao Ming Li",
    ],
)
def test_one_persons_spellings_are_proposed_together(spellings):
    names = spellings.split(" | ")
    assert groups(*names, "Ann Other") == {frozenset(names)}


@pytest.mark.parametrize(
    "spellings",
    [
        "John Smith | Jane Smith | J. Smith",
        "John A. Smith | John B. Smith | John Smith",
        "John Smith | J. A. Smith | J. B. Smith",
        "John Paul Smith | John Peter Smith",
        "Jean Dupont | Jean-Pierre Dupont | Jean-Paul Dupont",
        "Dan Lee | Daniel Lee",
        "JAN SMITH | John A. N. Smith",
        "Li Yang | Yang Li",
        "Al Gore | A. L. Gore | Ann Gore",
        "Lina | Li, Na",
        "John Smith | John Smith Jr.",
        "Mary Jones | Mary Smith-Jones",
        "王 伟 | 王 芳 | 李 伟",
        "Urban Forest Service | U. Service",
        " | , | . | Jr. | - - | , Ann | A, B, C, D",
    ],
)
def test_people_who_may_be_different_are_not(spellings):
    assert groups(*spellings.split(" | ")) == set()


def test_a_word_is_proposed_with_the_same_word_written_as_two():
    assert groups("Sawmill", "Saw Mill", "Saw Mills") == {frozenset(["Sawmill", "Saw Mill"])}


def test_an_initial_that_fits_two_people_is_left_out_of_both():
    found = groups("John Smith", "Smith, John", "Jane Smith", "Smith, Jane", "J. Smith")
    assert found == {frozenset(["John Smith", "Smith, John"]), frozenset(["Jane Smith", "Smith, Jane"])}


@pytest.mark.parametrize(
    "spellings",
    [
        "The Morton Arboretum | Morton Arboretum | MORTON ARBORETUM | Morton Arboretum, The",
        "Dept. of Natural Resources | Department of Natural Resources | Natural Resources, Department of | DNR",
        "USDA Forest Service | U.S.D.A. Forest Service | United States Department of Agriculture, Forest Service"
        " | U.S. Dept. of Agriculture Forest Service",
        "FAO | Food and Agriculture Organization | Food & Agriculture Organisation (FAO)",
        "Department of Energy | DOE",
        "Université Laval | Universite Laval",
        "Dovetail Partners, Inc. | Dovetail Partners",
        "J. Forestry | Journal of Forestry",
        "Oak Sawmill | Oak Saw-Mill | The Oak Saw Mill | Oak Sawmill Ltd",
    ],
)
def test_one_organisations_spellings_are_proposed_together(spellings):
    names = spellings.split(" | ")
    assert groups(*names, organisations=names) == {frozenset(names)}


@pytest.mark.parametrize(
    "spellings",
    [
        "University of Washington | Washington University",
        "ISA | International Society of Arboriculture | Indian Sawmill Association",
        "Forest Service (UK) | Forest Service (US)",
        "Physical Review A | Physical Review E | Physical Review",
    ],
)
def test_organisations_that_may_be_different_are_not(spellings):
    names = spellings.split(" | ")
    assert groups(*names, organisations=names) == set()
