import pytest

from crawler.fetching.services.service import Service, ServiceError
from crawler.fetching.wary_json import Json
from tests.web import closed_port_url


def failure(base_url) -> ServiceError:
    with pytest.raises(ServiceError) as caught:
        Service("Finder", base_url.replace("//", "//name:secret@")).ask("/find", {"key": "secret"}, expect="results")
    assert "secret" not in str(caught.value)
    return caught.value


def test_a_service_may_be_on_a_private_address_under_a_path_and_behind_a_password(site):
    site.serve("/under/find", '{"results": ["oak"]}')
    service = Service("Finder", site.url("/under/").replace("//", "//name:p%40ss@"))
    assert service.ask("/find", {"q": "oak & é"}, expect="results")["results"].value == ["oak"]
    assert site.requests[0].query == {"q": "oak & é"}
    assert site.requests[0].headers["Authorization"] == "Basic bmFtZTpwQHNz"


def test_a_service_that_is_down_says_where_it_was_looked_for():
    url = closed_port_url()
    error = failure(url)
    assert f"Check that it is running at {url.rstrip('/')}." in str(error)
    assert error.transient


def test_an_address_with_no_scheme_is_explained():
    assert "must begin with http://" in str(failure("localhost:8080"))


@pytest.mark.parametrize("body", ["<html>Welcome</html>", "[]", "{}", b"\xff", pytest.param("[" * 99_999, id="deep")])
def test_something_else_at_the_address_is_explained(site, body):
    site.serve("/find", body)
    assert "is not Finder" in str(failure(site.url()))


@pytest.mark.parametrize(("status", "transient"), [(404, False), (429, True), (503, True)])
def test_a_refusal_says_whether_to_ask_again(site, status, transient):
    site.serve("/find", status=status)
    error = failure(site.url())
    assert f"status {status}" in str(error)
    assert error.transient == transient


def test_a_redirect_is_not_followed_with_the_key_but_named(site):
    site.serve("/find", status=301, headers={"Location": "/new/find?key=secret"})
    assert f"redirects to {site.url('/new/find')}," in str(failure(site.url()))
    assert len(site.requests) == 1


@pytest.mark.parametrize("value", [None, 3, [], {"a": 1}])
def test_parts_of_the_wrong_type_read_as_empty(value):
    part = Json(value)["a"]["b"]
    assert (part.text, part.url, part.elements, part.members) == ("", "", [], {})
