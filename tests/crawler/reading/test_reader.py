import pytest

from crawler.reading.document import PageLink, Source, Unreadable
from tests.files import OFFICE_FORMATS, PROSE, Text, office, pdf, zipped

LINES = ["Drying Ash Boards", PROSE]


@pytest.mark.parametrize("name", OFFICE_FORMATS)
def test_an_office_file_is_known_by_its_content_and_titled_by_its_properties(read, name):
    document = read(office(name, LINES, title="Café timber", author="Zoë Example"), content_type="text/html")
    assert (document.format, document.title, document.authors) == (name, "Café timber", ("Zoë Example",))
    assert PROSE in document.text


@pytest.mark.parametrize("name", OFFICE_FORMATS)
def test_the_first_heading_stands_in_for_junk_properties(read, name):
    document = read(office(name, LINES, title="Microsoft Word - final2.doc", author="Administrator"))
    assert (document.title, document.authors) == ("Drying Ash Boards", ())


@pytest.mark.parametrize(("anchor", "title"), [("Mill survey (PDF, 2 MB)", "Mill survey"), ("Click here", "Ash notes")])
def test_with_no_heading_the_anchor_is_the_title_and_then_the_name(read, anchor, title):
    assert read(office("docx", [PROSE]), "https://example.org/ash-notes.docx", anchor=anchor).title == title


@pytest.mark.parametrize("name", ["docx", "odt", "rtf", "epub"])
def test_links_inside_documents_are_found(read, name):
    document = read(office(name, [*LINES, "See www.example.com/kilns."], link="https://example.org/mill"))
    assert document.links == (
        PageLink("https://example.org/mill", "Further reading"),
        PageLink("https://www.example.com/kilns"),
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_text_reads_the_same_however_it_was_saved(read, encoding, line_end):
    lines = ["Drying Ash at the Café", "", "By Zoë Example", "March 2021", "", PROSE]
    document = read(line_end.join(lines).encode(encoding))
    assert (document.title, document.authors, document.published) == (lines[0], ("Zoë Example",), "2021-03")


def test_a_table_is_titled_by_its_caption_and_never_by_its_column_names(read):
    rows = "species,logs\nash,12\noak,7\n"
    assert read("Logs sawn in 2021,\n" + rows, filename="a.csv").title == "Logs sawn in 2021"
    assert read(rows, filename="street_tree_logs.csv").title == "Street tree logs"
    assert read("# Exported on Monday\n" + rows, filename="street_tree_logs.csv").title == "Street tree logs"


def test_the_language_of_a_table_is_not_guessed(read):
    assert read("species,town\n" + "White ash,Montréal\nRed oak,Zürich\n" * 5, filename="a.csv").language == ""


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        (b"", "empty"),
        (b" \n", "empty"),
        (pdf([Text(PROSE)], locked=True), "encrypted"),
        (pdf([Text(PROSE)])[:400], "cut short"),
        (pdf([], []), "probably a scan"),
        (office("docx", LINES)[:500], "cut short"),
        (office("doc", LINES)[:1700], "cut short|not in a format"),
        (zipped({"photo.jpg": "x"}), "not in a format"),
        (b"\x89PNG\r\n\x1a\n" + bytes(200), "not in a format"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_gets_a_reason_and_costs_only_itself(read, body, reason):
    with pytest.raises(Unreadable, match=reason):
        read(body)
    assert read(office("docx", LINES)).title == LINES[0]


def test_a_file_past_the_size_limit_is_refused(read):
    with pytest.raises(Unreadable, match="larger than 100 MB"):
        read(bytes(100 * 2**20 + 1))


def test_a_zip_that_declares_a_huge_size_is_not_unpacked(read):
    body = bytearray(office("docx", LINES))
    size_field = body.index(b"PK\x01\x02") + 24
    body[size_field : size_field + 4] = (2**31).to_bytes(4, "little")
    with pytest.raises(Unreadable, match="would unpack to more"):
        read(bytes(body))


def test_a_deeply_nested_page_is_left_to_the_child_process(reader):
    page = f"<title>Deep</title>{'<div>' * 500}<p>{PROSE}</p>".encode()
    assert not reader.is_quick(Source(page))
    assert PROSE in reader.skim(Source(page)).text


DIALOGS = """The dialogs module provides modal message boxes.
dialogs.showinfo(title=None, message=None, **options)
dialogs.showerror(title=None, message=None, **options)
dialogs.askquestion(title=None, message=None, **options)
dialogs.askokcancel(title=None, message=None, **options)"""
FRENCH = """La ville garde les troncs des arbres qu'elle doit abattre, et les donne aux écoles pour leurs ateliers.
Le projet « Save the Trees » a commencé il y a trois ans, quand les frênes des rues sont tombés malades.
Depuis, une petite scierie les débite en planches, qui sèchent pendant deux hivers sous un hangar."""


@pytest.mark.parametrize(("text", "language"), [(DIALOGS, "en"), (FRENCH, "fr")], ids=["code", "French"])
def test_a_page_that_declares_english_is_believed_if_it_is_mostly_code_but_not_if_it_is_french(read, text, language):
    body = "".join(f"<p>{line}</p>" for line in text.splitlines())
    assert read(f'<!doctype html><html lang="en"><title>Notes</title><main>{body}</main>').language == language


def test_a_text_files_credit_is_sure_and_its_file_name_is_a_guess(read):
    notes = read(f"{PROSE}\n\nPrepared by the Sample Wood Council\n", filename="drying-notes.txt")
    assert (notes.title, notes.corporate_authors, notes.doubtful) == (
        "Drying notes",
        ("Sample Wood Council",),
        ("title",),
    )
