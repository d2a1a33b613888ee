import csv
import io
import re
from contextlib import suppress

import bibtexparser
import pytest
import rispy
from django.db import transaction
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from canon.publications import PublicationType
from catalog.exchange.formats import FORMATS
from catalog.exchange.importing import import_records
from catalog.exchange.lists import read_addresses, read_exclusions, read_keywords
from catalog.exchange.rows import BadFile
from catalog.exchange.safe_csv import csv_lines, unguarded
from catalog.models import Decision, Resource, Topic
from tests.catalog.exchange.bringing import SAMPLES, exported, file_of, load
from tests.factories import make_resource, make_topic

seeded = settings(
    derandomize=True,
    phases=[Phase.generate],
    database=None,
    deadline=None,
    max_examples=25,
    suppress_health_check=list(HealthCheck),
)
HOSTILE = [
    *"=+-@'\"`{}\\%$&#~^_;,|<> \t\n\r\x85\u2028\u00a0\ufeffé木🌳",
    *(
        "oak",
        "Ann Lee",
        " Jr.",
        " van ",
        " and ",
        "others",
        "--",
        "//",
        "e\u0301",
        " (2)",
        "<i>a</i>",
        "\\input{x}",
        "%0A",
    ),
    *("\nER  - \n", "\n@misc{x,", "=1+1"),
]
texts = st.lists(st.sampled_from(HOSTILE), max_size=6).map("".join)
lists = st.lists(texts, max_size=2)
urls = st.sampled_from(["a", "A", "a;https://b.example/", "?u=file:/x", "?q={a}\\~'", "%7Ba_b%20", "a,b;"]).map(
    "https://example.org/".__add__
)
places = {"name": texts, "country": st.just("NO"), "lat": st.floats(-90, 90), "lon": st.floats(-180, 180)}
records = st.fixed_dictionaries(
    {
        "url": urls,
        "other_urls": st.lists(urls, max_size=2),
        **dict.fromkeys(["title", "synopsis", "publisher", "doi", "text", "volume", "issue", "pages"], texts),
        **dict.fromkeys(["authors", "corporate_authors", "author_keywords", "categories"], lists),
        "published": st.sampled_from([None, "1890", "2021-08", "2021-08-01"]),
        "language": st.sampled_from([None, "en", "pt-BR"]),
        "type": st.sampled_from([None, *PublicationType]),
        "keywords": st.lists(st.fixed_dictionaries({"keyword": texts.map("k".__add__), "count": st.integers(1, 9)})),
        "referrals": st.integers(0, 2000),
        "place": st.none() | st.fixed_dictionaries(places),
        "part_of": st.none() | st.fixed_dictionaries({"title": texts, "url": urls}),
        "part_position": st.integers(0, 9),
        "doubtful": st.sampled_from([[], ["authors", "published"]]),
    }
)


def state():
    return list(Resource.objects.order_by("pk").values()), Decision.objects.count()


@pytest.mark.django_db
@seeded
@given(st.lists(records, min_size=1, max_size=3))
def test_any_export_loads_again_unchanged_in_every_format(rows):
    with transaction.atomic():
        topic = Topic.objects.create(slug="first")
        assert import_records(topic, rows, "approved").bad == 0
        before = state()
        assert import_records(topic, rows, "approved").unchanged == len(rows)
        assert state() == before
        for name, written_as in FORMATS.items():
            copy = Topic.objects.create(slug=name)
            assert load(copy, exported(topic, name), f"file.{written_as.extension}").problems() == []
            assert exported(copy) == exported(topic)
        transaction.set_rollback(True)


@seeded
@given(texts)
def test_hostile_text_stays_one_value_to_other_programs(text):
    record = {
        **dict.fromkeys(["title", "synopsis", "publisher", "doi", "language", "text"], text),
        "url": "https://example.org/",
        "authors": [text],
        "author_keywords": [text],
        "categories": [text],
        "other_urls": [],
        "keywords": [],
        "published": None,
        "type": None,
        "referrals": 0,
        "place": None,
    }
    written = {name: "".join(FORMATS[name].write([record] * 2)) for name in FORMATS}
    table = list(csv.reader(io.StringIO(written["csv"], newline="")))
    assert len(table) == 3
    assert not [cell for cell in table[1] if cell.lstrip().startswith(("=", "+", "-", "@"))]
    assert len(written["jsonl"].splitlines()) == len(rispy.loads(written["ris"])) == 2
    library = bibtexparser.parse_string(written["bibtex"])
    assert len(library.blocks) == len(library.entries) == 2
    assert all(command.startswith("text") for command in re.findall(r"\\([a-zA-Z]+)", written["bibtex"]))


@pytest.mark.parametrize(
    ("text", "cell"),
    [
        ("=1+1", "'=1+1"),
        ("'=1+1", "''=1+1"),
        ("Oak;=1+1;", "Oak;'=1+1;"),
        ('Oak;"=1+1', "Oak;'\"=1+1"),
        ("Lee; @SUM(1)", "Lee;' @SUM(1)"),
        ("Oak\t+1\n-1", "Oak\t'+1\n'-1"),
        ("Oak; elm\n'Tis 1+1=2, -3", "Oak; elm\n'Tis 1+1=2, -3"),
    ],
)
def test_no_cell_is_a_formula_wherever_a_spreadsheet_splits_the_line(text, cell):
    assert list(csv.reader(csv_lines(["title"], [[text, -1.5]])))[1] == [cell, "-1.5"]
    assert unguarded(cell) == text


@pytest.mark.django_db
@settings(seeded, max_examples=60)
@given(st.sampled_from(sorted(SAMPLES.iterdir())), st.integers(0, 600), st.integers(0, 40), texts)
def test_a_damaged_file_gives_rows_or_a_message_and_never_a_crash(path, place, lost, added):
    data = path.read_bytes()
    damaged = data[:place] + added.encode() + data[place + lost :]
    with suppress(BadFile):
        for read in (read_addresses, read_keywords, read_exclusions):
            assert all(row.line > 0 and row.cause for row in read(file_of(damaged)).bad_rows)
        topic = Topic.objects.get_or_create(slug="damaged")[0]
        first, second = load(topic, damaged), load(topic, damaged)
        assert (second.added, second.updated, second.bad_rows) == (0, 0, first.bad_rows)


@pytest.mark.parametrize("name", FORMATS)
def test_a_rejection_keeps_its_cause_and_an_empty_export_is_refused(topic, name):
    make_resource(topic, status="rejected", rejection="duplicate")
    copy, file_name = make_topic("copy"), f"file.{FORMATS[name].extension}"
    with pytest.raises(BadFile, match="holds no resources"):
        load(copy, exported(topic, name), file_name)
    load(copy, exported(topic, name, "rejected"), file_name)
    assert copy.resources.values_list("status", "rejection").get() == ("rejected", "duplicate")
