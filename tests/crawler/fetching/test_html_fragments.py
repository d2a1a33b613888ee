import pytest

from crawler.fetching.html_fragments import plain_line


@pytest.mark.parametrize(
    ("snippet", "line"),
    [
        ("<i>Quercus</i> and CO<sub>2</sub>", "Quercus and CO2"),
        ("<p>One</p><p>two&nbsp;&amp;\nthree</p>", "One two & three"),
        ("The <table> tag, for x<y", "The <table> tag, for x<y"),
        ("null\0and\ud800half", "null and half"),
        ("no\x1bcontrol\x9bcodes", "no control codes"),
        pytest.param("Oak&#" + "9" * 5000, "Oak", id="endless character number"),
    ],
)
def test_a_snippet_becomes_one_line_of_text(snippet, line):
    assert plain_line(snippet) == line
