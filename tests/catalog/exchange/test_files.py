import pytest

from catalog.exchange import files, jsonl
from catalog.exchange.rows import BadFile
from tests.catalog.exchange.bringing import SAMPLES, entries, load, xlsx
from tests.files import zipped


@pytest.mark.parametrize(
    ("name", "published", "language"),
    [
        ("zotero.csv", "2021-08-31", "en"),
        ("zotero.ris", "2021-08-31", "en"),
        ("zotero.bib", "2021-08", "en"),
        ("endnote-ris.txt", "2021-08-31", "en"),
        ("endnote-bibtex.txt", "2021", None),
        ("mendeley.ris", "2021-08", None),
        ("mendeley.bib", "2021-08", None),
    ],
)
def test_every_reference_manager_gives_the_same_article(name, published, language):
    [entry] = entries((SAMPLES / name).read_bytes(), name)
    assert entry.urls == ["https://example.org/drying_ash?a=1&b=2"]
    assert entry.details.pop("language", None) == language
    assert entry.details.pop("pages", "1-9") == "1-9"
    assert entry.details == {
        "title": "Drying Fraxinus & oak",
        "authors": ["Müller, Jürgen", "Timber Council"],
        "published": published,
        "synopsis": "Boards lose 5% of their width.",
        "publisher": "Journal of Kilns",
        "doi": "10.1000/kiln_1",
        "type": "journal article",
        "author_keywords": ["kiln drying", "ash"],
    }


def test_chrome_bookmarks_keep_ampersands_that_look_like_entities(topic):
    report = load(topic, (SAMPLES / "chrome.html").read_bytes())
    kept = topic.resources.values_list("url", "title").get()
    assert kept == ("https://example.org/mills?a=1&region=2&copy=3", "Sägewerke & kilns")
    assert [row.line for row in report.bad_rows] == [10]


def test_firefox_bookmarks_bring_their_tags_and_notes():
    assert [entry.details for entry in entries((SAMPLES / "firefox.html").read_bytes())] == [
        {"title": "Ann's mill", "synopsis": "Open on Fridays", "author_keywords": ["ash", "kiln drying"]},
        {"title": "Bob"},
    ]


def test_no_bookmark_is_lost_from_a_long_folder():
    assert len(entries("<DL><p>\n" + '<DT><A HREF="https://example.org/">A</A>\n' * 3000)) == 3000


CLEAN = 'url,title,published\nhttps://example.org/a,"Café, “oak”",2021\n'


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("\n", "\r"),
        "url\ttitle\tpublished\r\nhttps://example.org/a\tCafé, “oak”\t2021\r\n".encode("utf-16"),
        "sep=;\nURL;Title;Year;;\nhttps://example.org/a;Café, “oak”;2021;;\n;;;;\n",
        'Links,,\nSaved in May,,\n\n Web Address , TITLE ,Date\n\nexample.org/a , "Café, “oak”", 2021 \n',
        xlsx(
            Notes=[["Nothing"]], List=[["Mine"], [], ["URL", "Title", "Year"], ["example.org/a", "Café, “oak”", 2021]]
        ),
    ],
    ids=["clean", "mark", "windows", "mac", "unicode text", "semicolons", "titled", "excel"],
)
def test_a_table_loads_however_it_was_saved(content):
    [entry] = entries(content)
    assert (entry.urls, entry.details) == (["https://example.org/a"], {"title": "Café, “oak”", "published": "2021"})


def test_a_libreoffice_workbook_loads():
    row = '<table:table-row><table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    rows = "".join(row.format(text) + "</table:table-row>" for text in ("url", "example.org/a"))
    parts = {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest:manifest/>",
        "content.xml": f'<table:table table:name="Sheet1">{rows}</table:table>',
    }
    assert entries(zipped(parts))[0].urls == ["https://example.org/a"]


def test_sheets_and_columns_that_were_not_read_are_named(topic):
    book = xlsx(First=[["url", "title", "Shelf"], ["example.org/a"], [], ["oak"]], Second=[["url"], ["example.org/b"]])
    assert load(topic, book).problems() == [
        "Row 1: Only the sheet “First” was read. Save “Second” as a file of its own.",
        "Row 1: These columns were not read: “Shelf”.",
        "Row 4: “oak” is not a web address such as https://example.org/page.",
    ]


def test_bad_rows_of_a_table_are_numbered_as_a_spreadsheet_shows_them(topic):
    rows = ["url,title", 'example.org/a,"Two\nlines"', ",Oak", "example.org/b,Oak, elm", "example.org/c,Ash", 'x,"Elm']
    report = load(topic, "\n".join(rows))
    assert report.added == 2
    assert [(row.line, row.cause[:20]) for row in report.bad_rows] == [
        (3, "It has no address (u"),
        (4, "It has more cells th"),
        (6, "A cell starts with a"),
    ]


def test_what_a_field_quotes_does_not_change_the_format():
    [row] = entries('url,synopsis\nexample.org/a,"Cite as\n@misc{x, url={example.org/b}}\nTY  - JOUR"\n')
    [reference] = entries("TY  - GEN\nAB  - Its, title, address, and more\nUR  - example.org/a\nER  - \n")
    assert row.urls == reference.urls == ["https://example.org/a"]


def test_ris_whose_hyphens_a_word_processor_made_into_dashes_loads():
    assert entries("TY  – GEN\nTI  – Oak\nUR  – example.org\nER  – \n")[0].details == {"title": "Oak"}


def test_a_ris_record_with_no_end_does_not_swallow_the_next(topic):
    report = load(topic, "TY  - GEN\nUR  - example.org/a\n\nTY  - GEN\nTI  - Lost\nER  -\nTY  - GEN\nDO  - 10.1000/b")
    assert set(topic.resources.values_list("url", flat=True)) == {"https://example.org/a", "https://doi.org/10.1000/b"}
    assert report.problems() == ["Line 4: It has no address (url) and no DOI."]


@pytest.mark.parametrize(
    "fields", ["title = {Open,", "title = {No comma}\n year = 2021,", "title = {Shut}},\n year=1,"]
)
def test_a_broken_bibtex_entry_is_listed_and_harms_no_other(topic, fields):
    good = "@misc{same, url = {example.org/%s}}\n"
    report = load(topic, good % "a" + f"@misc{{b,\n url = {{example.org/b}},\n {fields}\n}}\n" + good % "c")
    assert report.added == 2
    assert [(row.line, "not valid BibTeX" in row.cause) for row in report.bad_rows] == [(2, True)]


def test_bibtex_abbreviations_are_written_out_and_comments_passed_over():
    text = '@string{jk = "J. Kilns"}\n% @misc{x,\n% url={example.org/x}}\n@article{a, journal = jk # " B", url="a.org"}'
    assert [entry.details["publisher"] for entry in entries(text)] == ["J. Kilns B"]


def test_a_bibtex_abbreviation_may_be_empty_or_made_of_others():
    text = '@string{j = "J."}\n@string{none = }\n@string{jk = j # " Kilns"}\n@misc{a, journal = jk # none, url="a.org"}'
    assert entries(text)[0].details == {"publisher": "J. Kilns"}


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (r"Garc{\'{i}}a's {\AA}ngstr\"om", "García's Ångström"),
        (r"5% of $20 & $30, ~3 m", "5% of $20 & $30, ~3 m"),
        (r"$\alpha$-pinene, $>$5 and $p = 1$", "α-pinene, >5 and p = 1"),
        (r"\texttt{a} \mbox{b} \href{https://example.org/}{c} \emph{d}", "a b c d"),
    ],
)
def test_latex_becomes_the_text_that_it_would_print(latex, text):
    assert entries(f"@misc{{a, url = {{example.org}}, title = {{{latex}}}}}")[0].details["title"] == text


def test_json_lines_lists_bad_lines_and_names_each_unknown_field_once(topic):
    good = b'{"URL": "example.org/a", "abstract": "x"}\r\n'
    lines = [b"\xef\xbb\xbf" + good, b"\n", b'{"url": \n', b"[]\n", b'{"url": "\xe9"}\n', b"[" * 100_000 + b"\n", good]
    report = load(topic, b"".join(lines), "file.jsonl")
    assert (report.added, report.unchanged, [row.line for row in report.bad_rows]) == (1, 1, [3, 4, 5, 6])
    assert list(map(str, report.remarks)) == ["Line 1: These fields were not read: “abstract”."]


@pytest.mark.parametrize(
    ("content", "name", "advice"),
    [
        ("title,year\nOak,2021\n", "a.csv", "no header row"),
        ('[{"url": "example.org"}]', "a.json", "end the file's name in .jsonl"),
        ("%0 Journal Article\n%T Oak\n", "a.enw", "Export as RIS"),
        ('<?xml version="1.0"?><xml><records/></xml>', "a.xml", "Export as RIS"),
        ("%PDF-1.4\n", "a.pdf", "neither plain text nor a spreadsheet"),
        (b"PK\x03\x04 cut short", "a.xlsx", "cannot be opened as a spreadsheet"),
        ('{"url": "example.org"}'.encode("utf-16"), "a.jsonl", "again as UTF-8"),
        ("url\n" + "x" * 1_000_000, "a.csv", "larger than 1 MB"),
        ('[\n  {"url": "example.org"}\n]', "a.jsonl", "It is one JSON list"),
        ("x" * 1_000_001, "a.jsonl", "Line 1 is longer than 1 MB"),
    ],
    ids=lambda value: value[:12],
)
def test_a_file_that_cannot_be_used_is_refused_with_advice(monkeypatch, content, name, advice):
    monkeypatch.setattr(files, "MAX_FILE_MEGABYTES", 1)
    monkeypatch.setattr(jsonl, "MAX_LINE_BYTES", 1_000_000)
    with pytest.raises(BadFile, match=advice):
        entries(content, name)
