from crawler.pipeline.seeds import seeds_of
from tests.curator import upload

RIS = "TY  - JOUR\nTI  - Drying urban wood\nUR  - https://example.org/drying\nER  -\n\nTY  - JOUR\nTI  - Lost\nER  -\n"


def addresses(topic):
    return [seed.address for seed in seeds_of(topic)]


def test_seeds_are_picked_out_of_pasted_text_and_what_is_amiss_is_listed(curator, topic):
    text = "1. Slabs (https://example.org/slabs).\nexample.net/kilns\nftp://old.example/x\nhttps://facebook.com/wood"
    page = curator.send("seeds", text=text)
    assert addresses(topic)[:2] == ["https://example.org/slabs", "https://example.net/kilns"]
    assert "Line 3: " in page
    assert "facebook.com is social media" in page
    assert "0 added, 3 there already" in curator.send("seeds", text=text)


def test_ticked_seeds_are_removed(curator, topic):
    curator.send("seeds", text="https://example.org/a https://example.org/b")
    curator.send("remove-seeds", ticked=seeds_of(topic)[0].pk)
    assert addresses(topic) == ["https://example.org/b"]


def test_with_no_service_the_queries_are_shown_and_results_can_be_pasted(curator, topic):
    assert "urban wood\nurban forest</textarea>" in curator.open("queries")
    for _ in range(2):
        page = curator.send("queries", phrases="urban wood\nsalvage", terms="slabs\nfire risk")
    texts = list(topic.queries.order_by("pk").values_list("text", flat=True))
    assert texts == ['"urban wood" slabs', '"urban wood" fire risk', "salvage slabs", "salvage fire risk"]
    assert "Paste results" in page
    assert "Search now" not in page


def test_too_many_queries_are_refused(curator, topic):
    words = "\n".join(f"word{number}" for number in range(40))
    assert "That makes 1,600 queries" in curator.send("queries", phrases=words, terms=words)
    assert not topic.queries.exists()


def test_resources_are_imported_once_with_bad_rows_listed(curator, topic):
    page = curator.send("import", file=upload("zotero.ris", RIS), status="approved")
    assert "1 added, 0 updated, 0 unchanged, 1 bad" in page
    assert "Line 6: " in page
    assert topic.decisions.get().who == "admin"
    assert "0 added, 0 updated, 1 unchanged" in curator.send(
        "import", file=upload("zotero.ris", RIS), status="approved"
    )


def test_a_file_that_holds_no_resources_gets_advice(curator):
    assert "no header row" in curator.send("import", file=upload("notes.txt", "Some notes"), status="pending")
