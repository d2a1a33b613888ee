import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse

from canon.urls import url_key
from crawler import jobs
from crawler.frontier.chosen_sites import choose_sites
from crawler.models import Job
from crawler.pipeline.seeds import add_seeds, seeds_of
from crawler.upkeep.site_moves import Move
from tests.factories import make_resource


@pytest.mark.parametrize(
    ("old", "new", "url", "rewritten"),
    [
        ("old.org", "new.org", "http://www.old.org/a?b=1", "https://new.org/a?b=1"),
        (" HTTP://WWW.Old.org/ ", "http://new.org/x/", "https://old.org/", "http://new.org/x/"),
        ("old.org", "new.org", "https://old.org.uk/a", None),
        ("old.org/papers", "old.org", "https://old.org/papers/a", "https://old.org/a"),
        ("old.org/papers", "new.org", "https://old.org/papers-old/a", None),
        ("old.org", "old.org/archive", "https://old.org/archive/a", None),
        ("http://old.org", "https://old.org", "http://old.org/a", "https://old.org/a"),
        ("http://old.org", "https://old.org", "https://old.org/a", None),
    ],
)
def test_a_move_rewrites_the_beginning_of_an_address(old, new, url, rewritten):
    assert Move.typed(old, new).rewrite(url) == rewritten


def test_the_command_rewrites_what_it_can_and_names_the_rest(topic):
    moved = make_resource(topic, url="https://old.org/a", status="approved")
    make_resource(topic, url="https://old.org/b")
    make_resource(topic, "Twin", url="https://new.org/b")
    add_seeds(topic, ["https://old.org/"])
    call_command("movesite", "wood", "old.org", "new.org", "--dry-run")
    assert not topic.decisions.exists()
    for _ in range(2):
        with pytest.raises(CommandError, match="left as they were: 1"):
            call_command("movesite", "wood", "old.org", "new.org")
    moved.refresh_from_db()
    assert (moved.url, moved.site, moved.addresses.count()) == ("https://new.org/a", "new.org", 2)
    assert (topic.decisions.count(), [seed.address for seed in seeds_of(topic)]) == (1, ["https://new.org/"])


def test_the_page_lists_broken_links_and_previews_a_move_before_its_job(topic, admin_client):
    dead = make_resource(topic, "<b>Gone</b>", url="https://old.org/a", status="approved", health="dead")
    make_resource(topic, "Thriving", status="approved")
    page, move = reverse("curate:links", args=["wood"]), {"old": "old.org", "new": "new.org"}
    shown = admin_client.get(page, move).text
    assert ("&lt;b&gt;Gone" in shown, "Thriving" in shown, "https://new.org/a" in shown) == (True, False, True)
    assert "is not a web address" in admin_client.post(page, move | {"new": "nowhere"}).text
    assert not Job.objects.exists()
    admin_client.post(page, move)
    jobs.run(Job.objects.get().pk)
    dead.refresh_from_db()
    assert (dead.url, dead.decisions.get().who) == ("https://new.org/a", "admin")


def test_only_a_curator_may_move_a_site(topic, client, django_user_model):
    client.force_login(django_user_model.objects.create_user("helper", is_staff=True))
    assert client.post(reverse("curate:links", args=["wood"]), {"old": "a.org", "new": "b.org"}).status_code == 403


@pytest.mark.parametrize(("chosen", "added"), [("old.org", "new.org"), ("old.org/book/", "new.org/book/")])
def test_a_move_takes_along_larger_works_and_chosen_sites(topic, chosen, added):
    choose_sites(topic, [chosen], False)
    add_seeds(topic, [book := "https://old.org/book/"])
    make_resource(topic, "Book", url=book)
    whole = {"part_of_title": "Book", "part_of_url": book, "part_of_key": url_key(book), "part_position": 3}
    part = make_resource(topic, url=f"{book}3", status="approved", **whole)
    call_command("movesite", "wood", "old.org", "new.org")
    part.refresh_from_db()
    assert (part.part_of_title, part.part_of_url, part.part_position) == ("Book", "https://new.org/book/", 3)
    assert [site.pattern for site in topic.chosen_sites.all()] == [chosen, added]
    assert seeds_of(topic).get().state == "waiting"


@pytest.mark.parametrize(("old", "sites"), [("old.org", ["new.org"]), ("old.org/papers", ["new.org", "old.org"])])
def test_sources_and_corrections_move_with_their_site(topic, old, sites):
    topic.sources.create(url=f"https://{old}/news", kind="feed", list_url=f"https://{old}/feed.xml", due_at=1e12)
    for url in (f"https://{old}/both", "https://new.org/both", "https://other.org/"):
        topic.sources.create(url=url)
    topic.corrections.create(site="old.org", field="publisher", old=["Mill"], new=["Sample Mill Trust"])
    for _ in range(2):
        call_command("movesite", "wood", old, "new.org")
    assert list(topic.sources.values_list("url", "list_url", "due_at")) == [
        (url, "", 0) for url in ("https://new.org/news", "https://new.org/both", "https://other.org/")
    ]
    assert sorted(topic.corrections.values_list("site", flat=True)) == sites
