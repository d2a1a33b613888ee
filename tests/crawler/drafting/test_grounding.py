import pytest

from crawler.drafting.grounding import DocumentWording

DOCUMENT = DocumentWording(
    "S O I L  &  W A T E R\nCON-\nSERVATION\nReport 120195\nA ﬁeld guide, 2018\n"
    "GARCÍA MÁRQUEZ, José; Hal E. Anderson1 and Søren Weiß\nJohn Smith, Mary Jones\nJoann Leeds\n"
    "Forest Service\nDepartment of Agriculture\n著者山田太郎による土壌の研究\n"
    "https://doi.org/10.2737/RMRS-\nGTR-42.v2. Printed"
)


@pytest.mark.parametrize(
    ("kind", "found", "invented"),
    [
        (
            "title",
            ["Soil and Water Conservation: A Field Guide", "土壌の研究"],
            ["Soil and Water Management", "Soil and Water Conservation: A Handbook", "Field guid", "?", "A Guide"],
        ),
        (
            "person",
            ["Jose Garcia Marquez", "Anderson, Hal E.", "Hal Anderson", "Soren Weiss", "Mary Jones", "山田 太郎"],
            ["Ann Lee", "Mary Smith", "John Jones", "Hal Q. Anderson", "Harold Anderson", "."],
        ),
        ("organisation", ["Department of Agriculture, Forest Service"], ["Forest Service, Department of Energy"]),
        ("year", ["2018"], ["2019"]),
        ("doi", ["10.2737/rmrs-gtr-42.v2"], ["10.2737/rmrs-gtr-42", "10.2737/rmrs", "10.2737/rmrs.gtr.42.v2"]),
    ],
)
def test_what_is_printed_is_found_in_any_form_and_what_is_invented_is_not(kind, found, invented):
    assert list(filter(getattr(DOCUMENT, f"has_{kind}"), found + invented)) == found
