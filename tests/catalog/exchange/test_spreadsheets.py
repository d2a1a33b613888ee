from datetime import date
from io import BytesIO

import openpyxl
import pytest
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH

from catalog.exchange.lists import read_addresses
from catalog.exchange.workbook_markup import formula_link
from tests.catalog.exchange.bringing import entries, file_of, load
from tests.files import zipped

A, B, C, D = (f"https://example.org/{name}" for name in "abcd")


def workbook(rows, links=None, epoch=WINDOWS_EPOCH):
    book, file = openpyxl.Workbook(), BytesIO()
    book.epoch = epoch
    for row in rows:
        book.active.append(row)
    for cell, link in (links or {}).items():
        book.active[cell].hyperlink = link
    book.save(file)
    return file.getvalue()


def urls(content):
    return [entry.urls[0] for entry in entries(content)]


def column_of_dates(*dates):
    return "url,published\n" + "".join(f"{A}{number},{text}\n" for number, text in enumerate(dates))


def test_a_cell_gives_the_address_that_it_links_to_unless_it_shows_one():
    formulas = [[f'=HYPERLINK("{B}","Open")'], ['=HYPERLINK("https://example.org/"&B5, "Open")', "c"]]
    assert read_addresses(file_of(workbook([["Oak"]], {"A1": A}))).items == [A]
    assert urls(workbook([[], ["Link", "Code"], ["Link"], *formulas, [D]], {"A3": A, "A6": A})) == [A, B, C, D]


def test_linked_titles_need_no_column_of_addresses():
    rows = [["Author", "Title"], ["Ann Lee", "Oak"], ["Bo Li", f'=HYPERLINK("{B}","Elm")']]
    found = entries(workbook(rows, {"A2": D, "B2": A}))
    assert [(entry.urls, entry.details["title"]) for entry in found] == [([A], "Oak"), ([B], "Elm")]


def test_a_formula_that_was_filled_down_follows_its_row():
    rows = [["example.org/"], ["a"], ["b"]]
    assert formula_link("HYPERLINK($A$1&A2, A2)", rows, shift=(1, 0)) == ("example.org/b", "b")


def test_a_sheet_of_nothing_but_formulas_loses_no_row():
    assert urls(workbook([["url"], *([f'=HYPERLINK("{url}")'] for url in (A, B))])) == [A, B]


def test_links_are_read_from_csv_and_libreoffice_too():
    assert urls(f'title,link\nOak,"=HYPERLINK(""{A}"";""Open"")"\n') == [A]
    cell = '<table:table-row><table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    rows = [cell.format(text) + "</table:table-row>" for text in ("Title", f'<text:a xlink:href="{A}">Oak</text:a>')]
    blank = '<table:table-row table:number-rows-repeated="2"><table:table-cell/></table:table-row>'
    spaces = " ".join(f'xmlns:{name}="urn:{name}"' for name in ("table", "office", "text", "xlink"))
    parts = {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest:manifest/>",
        "content.xml": f'<table:table {spaces} table:name="Sheet1">{blank.join(rows)}</table:table>',
    }
    assert urls(zipped(parts)) == [A]


@pytest.mark.parametrize(("epoch", "serial"), [(WINDOWS_EPOCH, 44439.5), (MAC_EPOCH, 42977)])
def test_dates_are_read_in_the_workbooks_own_system_with_or_without_their_format(epoch, serial):
    book = workbook([["url", "date"], [A, serial], [B, date(2021, 8, 31)], [C, 2021]], epoch=epoch)
    assert [entry.details["published"] for entry in entries(book)] == ["2021-08-31", "2021-08-31", "2021"]


def test_reading_numbers_as_dates_is_pointed_out_once(topic):
    assert load(topic, column_of_dates(44439, 44440)).problems() == [
        "Row 2: Numbers such as 44439 were read as a spreadsheet's dates. This one is 2021-08-31."
    ]


@pytest.mark.parametrize(
    ("others", "published"),
    [
        (["31/08/2021"], "2019-03-04"),
        (["8/31/2021 10:15"], "2019-04-03"),
        (["05/05/2021", "2021-08-31"], "2019"),
        (["31/08/2021", "08/31/2021"], "2019"),
    ],
)
def test_other_cells_show_whether_days_come_first_or_else_only_the_year_is_kept(topic, others, published):
    report = load(topic, column_of_dates("04/03/2019", *others))
    assert topic.resources.earliest("pk").published == published
    assert ["could be day or month first" in line for line in report.problems()] == [True] * (published == "2019")


def test_pockets_csv_loads_with_its_tags(topic):
    text = f"title,url,time_added,tags,status\nOak,{A},1700000000,kiln|oak,unread\n{B},{B},1700000500,,archive\n"
    load(topic, text, status="approved")
    assert list(topic.resources.public().order_by("pk").values_list("title", "author_keywords")) == [
        ("Oak", ["kiln", "oak"]),
        ("", []),
    ]


def test_a_bad_row_has_the_number_that_a_spreadsheet_shows(topic):
    rows = [["Mine"], [], ["url", "title"], [A, "Two\nlines"], [], ["oak", "Oak"]]
    text = f'sep=;\r\nMine\r\n\r\nurl;title\r\n{A};"Two\nlines"\r\n;\r\noak;Oak\r\n'
    assert [row.line for content in (workbook(rows), text) for row in load(topic, content).bad_rows] == [6, 6]


def test_a_placeholder_is_no_name_and_a_whole_number_has_no_point():
    [entry] = entries("url,title,author,publisher,volume,issue,pages\nexample.org,None,N/A,-,12.0,1.10,n/a\n")
    assert entry.details == {"title": "None", "volume": "12", "issue": "1.10"}
