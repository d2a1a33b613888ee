import pytest

from canon.keywords import Role, Term
from catalog.exchange import lists
from catalog.exchange.lists import read_addresses, read_exclusions, read_keywords
from catalog.exchange.rows import BadFile
from tests.catalog.exchange.bringing import SAMPLES, file_of, xlsx


@pytest.mark.parametrize(
    "content",
    [
        "keyword,role\nurban wood,core\nkiln,subject\n",
        "\ufeffOur keywords;\r\n\r\nKEYWORD;Role\r\nurban wood;Core\r\n;\r\nkiln;\r\n",
        "urban wood, core\nkiln\nKiln\n",
        "Core keywords:\n• “urban wood”\n\nSubject:\n1. kiln\n",
        "core\tsubject\nurban wood\tkiln\n".encode("utf-16"),
        xlsx(Sheet=[["Role", "Keyword"], ["core", "urban\u00a0wood "], ["", "kiln"]]),
    ],
    ids=["clean", "titled", "no header", "typed", "a column for each role", "excel"],
)
def test_keywords_load_as_people_have_them(content):
    listing = read_keywords(file_of(content))
    assert (listing.items, listing.bad_rows) == ([Term("urban wood", Role.CORE), Term("kiln", Role.SUBJECT)], [])


def test_commas_separate_keywords_but_not_within_quotes_or_a_chemicals_name():
    items = read_keywords('oak, elm; 2,4-D\n"ash, white"').items
    assert [term.text for term in items] == ["oak", "elm", "2,4-D", "ash, white"]


def test_aliases_and_capitals_are_read():
    [term] = read_keywords("keyword,aliases,capitals only\nmass timber,CLT; X-lam,Yes").items
    assert (term.aliases, term.capitals_only) == (("CLT", "X-lam"), True)


def test_bad_keywords_are_listed_and_the_rest_load():
    listing = read_keywords("keyword,role\noak,core\n???,core\nelm,main\nhttps://example.org/,\noak,exclude\n")
    assert listing.items == [Term("oak", Role.CORE)]
    assert [row.line for row in listing.bad_rows] == [3, 4, 5, 6]


@pytest.mark.parametrize(
    "content",
    [
        "https://example.org/a_(b)\nexample.com\nhttps://example.com/#again",
        "Found today:\n1. Oak (see https://example.org/a_(b)).\n- [Elm](https://example.com/)",
        "My seeds;\nName;URL\nOak;https://example.org/a_(b)\n;\nElm;example.com\n",
        'url,text\nexample.org/a_(b),"Cite as\n@misc{x, url={example.net}}"\nexample.com,',
        "TY  - GEN\nUR  - https://example.org/a_(b)\nER  - \nTY  - GEN\nUR  - example.com\nER  - ",
    ],
)
def test_addresses_are_picked_out_of_what_stands_round_them(content):
    listing = read_addresses(content)
    assert (listing.items, listing.bad_rows) == (["https://example.org/a_(b)", "https://example.com/"], [])


def test_a_sheet_of_seeds_that_was_not_read_is_named():
    listing = read_addresses(file_of(xlsx(Mills=[["url"], ["example.org"]], Kilns=[["url"], ["example.com"]])))
    assert listing.items == ["https://example.org/"]
    assert [row.cause for row in listing.remarks] == [
        "Only the sheet “Mills” was read. Save “Kilns” as a file of its own."
    ]


def test_bookmarks_serve_as_seeds():
    listing = read_addresses(file_of((SAMPLES / "firefox.html").read_bytes()))
    assert listing.items == ["https://example.org/a", "https://example.org/b"]


def test_a_line_with_no_address_is_listed():
    assert [row.line for row in read_addresses("example.org\n\nreport.pdf").bad_rows] == [3]


def test_an_exclusion_is_of_the_kind_given_or_else_of_the_kind_it_looks():
    listing = read_exclusions("https://www.Example.com/\nlogin.php\npharmacy\nalumni, part\nSites:\nnot a site")
    assert [(rule.kind, rule.pattern) for rule in listing.items] == [
        ("site", "example.com"),
        ("part", "login.php"),
        ("keyword", "pharmacy"),
        ("part", "alumni"),
    ]
    assert [row.line for row in listing.bad_rows] == [6]


def test_a_list_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(lists, "MAX_LIST_ROWS", 2)
    with pytest.raises(BadFile, match="more than 2 items"):
        read_keywords("oak\nelm\nash")


@pytest.mark.parametrize(
    ("read", "content", "column"),
    [
        (read_keywords, "role\ncore\nsubject\n", "keyword"),
        (read_keywords, "Our list\nrole,aliases\ncore,city timber\n", "keyword"),
        (read_keywords, "name;synonyms\nkiln;oven\n", "keyword"),
        (read_keywords, xlsx(Sheet=[["Notes", "Role"], ["Ask Ann", "core"]]), "keyword"),
        (read_exclusions, "kind,note\nsite,spam\npart,logins\n", "pattern"),
    ],
    ids=["roles alone", "titled", "aliases", "excel", "exclusions"],
)
def test_a_table_without_its_main_column_is_refused(read, content, column):
    with pytest.raises(BadFile, match=f"no column “{column}”"):
        read(file_of(content))


@pytest.mark.parametrize("content", ["type, size\nkiln, saw", "kiln\ntype\ncore\nsaw", "kiln\nalias, saw\nash"])
def test_keywords_that_could_name_a_column_still_load(content):
    assert [term.text for term in read_keywords(content).items] == content.replace(",", "").split()


def test_a_bare_ip_address_is_excluded_as_a_site_and_a_version_number_as_a_part():
    rules = read_exclusions("192.0.2.7\n192.0.2.8:8080/\n3.11.2").items
    assert [(rule.kind, rule.pattern) for rule in rules] == [
        ("site", "192.0.2.7"),
        ("site", "192.0.2.8"),
        ("part", "3.11.2"),
    ]
