import pytest
from django.core.management import CommandError, call_command

from crawler.frontier.url_rules import add_rule
from crawler.services.inspection import Inspector
from tests.watching import OFF_TOPIC, ON_TOPIC
from tests.web import Site


@pytest.fixture
def site():
    with Site() as site:
        site.serve("/robots.txt", "User-agent: *\nDisallow: /private", content_type="text/plain")
        site.serve("/wood", ON_TOPIC)
        site.serve("/bread", OFF_TOPIC)
        site.serve("/hidden", ON_TOPIC, headers={"X-Robots-Tag": "noindex"})
        site.serve("/old", status=301, headers={"Location": "/cart"})
        yield site


@pytest.mark.parametrize(
    ("path", "step", "words"),
    [
        ("/cart", "URL rules", "excluded part “cart”"),
        ("/old", "Fetching", "excluded part “cart”"),
        ("/private", "Fetching", "robots.txt"),
        ("/gone", "Fetching", "404"),
        ("/hidden", "Reading", "not to be indexed"),
        ("/bread", "First look", "none of the topic's keywords"),
    ],
)
def test_the_step_that_stops_a_page_is_named(topic, site, path, step, words):
    add_rule(topic, "part", "cart")
    with Inspector(topic) as inspector:
        inspection = inspector.address(site.url(path))
    [stop] = [each for each in inspection.steps if not each.passed]
    assert (stop.name, inspection.relevant) == (step, False)
    assert words in stop.verdict
    assert not {"/cart", "/private"} & set(site.paths)


def test_a_page_on_topic_passes_every_step_and_is_not_stored(topic, site):
    with Inspector(topic) as inspector:
        inspection = inspector.address(site.url("/wood"))
    assert [step.name for step in inspection.steps] == ["URL rules", "Fetching", "Reading", "First look", "Judgement"]
    assert inspection.as_record()["relevant"]
    assert not topic.resources.exists()


def test_a_missing_file_and_a_bad_address_are_errors(topic, tmp_path):
    with Inspector(topic) as inspector:
        assert "cannot be opened" in inspector.file(tmp_path / "none.pdf").as_record()["error"]
        assert "not a web address" in inspector.address("two words").as_record()["error"]


def test_a_server_cannot_send_commands_to_the_terminal_through_an_error(topic, site, capsys):
    with pytest.raises(CommandError, match=r"It is image/\[2J, not a document"):
        call_command("inspect", topic.slug, site.serve("/odd", "x", content_type="image/\x1b[2J"))
    assert "Error       It is image/[2J, not a document." in capsys.readouterr().out
