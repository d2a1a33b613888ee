import pytest
from ada_url import join_url
from lxml import html

from catalog.editorial.markdown import to_html, to_text


def parsed(text, *more):
    return html.fragment_fromstring(to_html(text, *more), create_parent="div")


@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script><img src=x onerror=alert(1)><style>*{}</style>",
        "[a](javascript:alert(1)) [a](JaVaScRiPt:alert(1)) [a](&#106;avascript&colon;alert(1))",
        "<javascript:alert(1)> [a](< javascript:alert(1)>) [a](java&#9;script:alert(1)) [a](&#1;javascript:a)",
        "[a](data:text/html,x) [a](data:image/png;base64,AA) [a](vbscript:x) [a](file:///a)",
        '![<b onclick="a">](https://pictures.example/a.png) ![a](data:image/png;base64,AA)',
        '```"><script>\na\n```',
        "<script>" * 3000,
    ],
    ids=lambda text: text[:20],
)
def test_markdown_carries_no_script_style_or_image(text):
    elements = list(parsed(text).iterdescendants())
    assert {element.tag for element in elements} <= {"p", "pre", "code", "a"}
    assert {name for element in elements for name in element.attrib} <= {"class", "href"}
    for element in elements:
        assert join_url("https://here.example/", element.get("href", "")).startswith("https://here.example/")


def test_links_and_bare_addresses_work():
    text = 'See https://a.example/x. Or www.example.org, desk@example.org, [us](/topics/) and [b](tel:12 "\\" on=")'
    links = parsed(text).findall(".//a")
    assert [link.get("href") for link in links] == [
        *("https://a.example/x", "http://www.example.org", "mailto:desk@example.org", "/topics/", "tel:12")
    ]
    assert set(links[-1].attrib) == {"href", "title"}


def test_headings_fit_under_those_of_the_page():
    assert [element.tag for element in parsed("# A\n#### B\n# C")] == ["h2", "h3", "h2"]
    assert [element.tag for element in parsed("## A", 4)] == ["h4"]


def test_a_summary_has_only_the_words():
    assert to_text("# Ash\n\n**Wood** & [bark](https://a.example) < 3") == "Wood & bark < 3"
    assert to_text("# Ash") == "Ash"
