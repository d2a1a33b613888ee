import json

import pytest

from canon.publications import PublicationType
from crawler.fetching.services.openalex import OpenAlex, Work
from crawler.fetching.services.service import ServiceError

RECORD = {
    "id": "https://openalex.example/W1",
    "doi": "https://doi.org/10.1234/Oak(1)",
    "title": "Drying <i>Quercus</i> slabs",
    "authorships": [{"author": {"display_name": "A. Placeholder"}}, {"author": None}],
    "publication_date": "2021-08-31",
    "language": "en",
    "type": "article",
    "primary_location": {
        "landing_page_url": "https://press.example/oak",
        "pdf_url": "https://press.example/oak.pdf",
        "source": {"display_name": "Sample Journal", "type": "journal"},
    },
    "open_access": {"oa_url": "https://press.example/oak.pdf"},
    "abstract_inverted_index": {"dries": [1, 4], "Oak": [0], "elm": [3], "slowly;": [2], "fast.": [10**12]},
}
WORK = Work(
    url="https://press.example/oak",
    title="Drying Quercus slabs",
    abstract="Oak dries slowly; elm dries fast.",
    authors=("A. Placeholder",),
    published="2021-08-31",
    doi="10.1234/oak(1)",
    publisher="Sample Journal",
    language="en",
    type=PublicationType.JOURNAL_ARTICLE,
)


@pytest.fixture
def openalex(site):
    return OpenAlex("key", base_url=site.url())


def serve_works(site, records):
    def page(request):
        selected = [{name: record.get(name) for name in request.query["select"].split(",")} for record in records]
        return json.dumps({"results": selected})

    site.handle("/works?", page)


def test_a_search_gives_works_with_their_abstracts_in_order(site, openalex):
    serve_works(site, [RECORD])
    assert openalex.search("urban wood", 50) == [WORK]
    (request,) = site.requests
    assert (request.query["search"], request.query["api_key"], request.query["per_page"]) == ("urban wood", "key", "50")


def test_a_work_needs_only_an_address(site, openalex):
    serve_works(site, [{"title": "Nowhere"}, {"doi": "10.1234/a", "publication_date": "1999-01-01"}])
    (work,) = openalex.search("oak", 50)
    assert (work.url, work.abstract, work.published, work.type) == ("https://doi.org/10.1234/a", "", "1999", "other")


def test_an_article_in_proceedings_is_a_conference_paper(site, openalex):
    serve_works(site, [RECORD | {"primary_location": {"source": {"type": "conference"}}}])
    assert openalex.search("oak", 50)[0].type is PublicationType.CONFERENCE_PAPER


@pytest.mark.parametrize("doi", ["10.1234/OAK(1)", "doi: 10.1234/oak(1)", "https://doi.org/10.1234%2Foak%281%29"])
def test_a_work_is_looked_up_by_its_doi_however_that_is_written(site, openalex, doi):
    site.serve("/works/doi:10.1234/oak%281%29", json.dumps(RECORD))
    assert openalex.work(doi) == WORK


@pytest.mark.parametrize(("doi", "requests"), [("10.1234/unknown", 1), ("oak", 0), ("10.1234/../../authors", 0)])
def test_an_unknown_doi_is_no_error(site, openalex, doi, requests):
    assert (openalex.work(doi), len(site.requests)) == (None, requests)


@pytest.mark.parametrize(("status", "advice"), [(401, "valid API key"), (403, "Check the API key"), (429, "allowance")])
def test_a_refusal_says_what_to_do(site, openalex, status, advice):
    site.serve("/works", status=status)
    with pytest.raises(ServiceError, match=advice):
        openalex.search("oak", 50)


def test_wildcards_are_left_out_of_a_search_unless_quoted(site, openalex):
    serve_works(site, [])
    openalex.search('why dry* "oak?" slabs?', 5)
    assert site.requests[0].query["search"] == 'why dry "oak?" slabs'


@pytest.mark.parametrize("ending", ["/full", "/abstract/?a=1", ".full.pdf", "/pdf#/2"])
def test_a_doi_in_an_address_loses_the_publishers_ending(site, openalex, ending):
    site.serve("/works/doi:10.1234/oak/1", json.dumps(RECORD))
    assert openalex.work(f"https://press.example/doi/10.1234/oak/1{ending}") == WORK
