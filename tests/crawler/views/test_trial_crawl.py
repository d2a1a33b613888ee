import pytest

from crawler import jobs
from crawler.models import Crawl, Job
from crawler.pipeline.seeds import add_seeds
from crawler.services import trial_crawl
from tests.watching import make_url
from tests.web import Site

pytestmark = pytest.mark.django_db(transaction=True)

STORY = "The urban wood of the town went to a sawmill, which sold it as veneer to the makers who work nearby. " * 4


def test_a_trial_needs_a_seed(curator):
    assert "needs a seed" in curator.send("trial")
    assert not Job.objects.exists()


def test_a_trial_stops_at_its_budget_and_leaves_the_crawl_paused(curator, topic, monkeypatch):
    monkeypatch.setattr(trial_crawl, "TRIAL_PAGES", 3)
    with Site() as site:
        add_seeds(topic, [site.serve(f"/{letter}", "<p>Nothing much.</p>") for letter in "abcde"])
        assert "Pages fetched: 3. Finds: 0." in curator.send("trial")
    assert len(set(site.paths) - {"/robots.txt"}) == 3
    assert not Crawl.objects.get().running


def test_a_near_miss_is_shown_and_passes_once_it_is_fetched_with_a_new_keyword(curator, topic):
    with Site() as site:
        add_seeds(topic, [url := site.serve("/story", f"<title>A story</title><p>{STORY}</p>")])
        assert "Finds: 0. There is no link left to follow." in curator.send("trial")
        misses = curator.open("near-misses")
        assert url in misses
        assert "A story" in misses
        curator.send("keywords", role="subject", text="veneer")
        assert "Finds: 1." in curator.send("near-misses")
    assert topic.resources.queued().get().url == url


@pytest.mark.parametrize("function", [trial_crawl.trial, trial_crawl.fetch_again])
def test_a_trial_counts_as_running_until_pause_stops_it_and_that_is_no_failure(curator, topic, function):
    job = jobs.start(topic, function, "Trial")
    dashboard = curator.open("dashboard")
    assert "A trial is about to fetch pages" in dashboard
    assert "Pause the crawl" in dashboard
    curator.send("switch", pause="")
    assert Job.objects.get().state == "stopped"
    assert "notice bad" not in curator.open(job.get_absolute_url())


def test_after_a_trial_the_dashboard_knows_that_the_crawler_has_run(curator, topic, site):
    add_seeds(topic, [site.serve("/", "<p>Nothing much.</p>")])
    curator.send("trial")
    dashboard = curator.open("dashboard")
    assert "only had trial runs" in dashboard
    assert "It last looked for work" in dashboard


def test_fetching_near_misses_again_fetches_them_all_and_nothing_else(curator, topic, site):
    with Site("127.0.0.2") as other:
        add_seeds(topic, [other.serve("/seed", "<p>Nothing.</p>"), site.serve("/seed", "<p>Nothing.</p>")])
        for name in "abc":
            make_url(topic, site.serve(f"/{name}", f'<p>{STORY} <a href="/more">Urban wood</a></p>'), "near miss")
        assert "Pages fetched again: 3. Finds: 0." in curator.send("near-misses")
    assert (sorted(site.paths), other.paths) == (["/a", "/b", "/c", "/robots.txt"], [])
