import pytest
from django.contrib.auth.models import Permission
from django.urls import reverse

from catalog.models import Topic
from crawler.models import Crawl, Job
from crawler.pipeline.seeds import add_seeds
from crawler.views.urls import of_a_topic
from tests.curator import upload
from tests.factories import make_moderator, make_resource

START = "/admin/start/"
BEES = 'slug = "bees"\nname = "Bees"\n[keywords]\ncore = ["honey bee"]\n'


def test_an_empty_installation_leads_to_the_guided_start(admin_client):
    assert f'href="{START}">Start a topic' in admin_client.get("/admin/").text


def test_the_first_page_leads_with_each_topic_and_its_queue(curator, topic):
    make_resource(topic)
    page = curator.open("/admin/")
    assert "<dt>To review</dt><dd>1</dd>" in page
    assert reverse("admin:review", args=["wood"]) in page


def test_the_first_page_leads_a_moderator_to_each_topics_resources(client, topic):
    client.force_login(make_moderator())
    resources = reverse("curate:resources", args=["wood"])
    assert f'href="{resources}">Resources' in client.get("/admin/").text
    assert client.get(resources).status_code == 200


@pytest.mark.parametrize(("name", "slug"), [("Green roofs", "green-roofs"), ("Wood!", "wood-2"), ("森林", "topic")])
def test_naming_a_topic_gives_it_an_address_and_leads_to_its_keywords(curator, name, slug):
    curator.send(START, name=name, kind="documents")
    assert curator.at == f"/admin/topics/{slug}/keywords/"


def test_a_name_that_is_taken_is_refused(curator):
    assert "already a topic of this name" in curator.send(START, name="wood", kind="documents")


def test_the_workspace_opens_where_the_curator_left_off(curator, topic):
    curator.open("home")
    assert curator.at == curator.url("seeds")
    add_seeds(topic, ["https://example.org/"])
    curator.open("home")
    assert curator.at == curator.url("trial")


def test_one_click_loads_a_shipped_topic_and_does_not_start_it(curator):
    assert "“Webcams” is loaded" in curator.send(f"{START}webcams/")
    assert not Crawl.objects.get(topic__slug="webcams").running
    assert "Load Webcams" not in curator.open(START)


def test_a_topic_file_makes_a_new_topic_but_never_overwrites_one(curator):
    assert "“Bees” is loaded" in curator.send(START, upload="", file=upload("bees.toml", BEES))
    again = upload("bees.toml", BEES.replace('"Bees"', '"Wasps"'))
    assert "upload the file in its settings" in curator.send(START, upload="", file=again)
    assert Topic.objects.get(slug="bees").name == "Bees"


def test_a_mistake_in_a_topic_file_names_the_key(curator):
    assert "keywords.core" in curator.send(START, upload="", file=upload("a.toml", 'slug = "a"\nname = "A"'))


def test_staff_who_may_only_look_can_change_nothing_in_the_workspace(client, django_user_model, topic):
    user = django_user_model.objects.create_user("reader", is_staff=True)
    user.user_permissions.add(Permission.objects.get(codename="view_topic"))
    client.force_login(user)
    own = [route for route in of_a_topic if str(route.pattern).startswith(("keywords", "categ", "seeds", "settings"))]
    urls = [reverse(f"curate:{route.name}", args=["wood", *[1] * len(route.pattern.converters)]) for route in own]

    assert {client.post(url).status_code for url in [*urls, START, f"{START}webcams/"]} == {403}
    assert not Job.objects.exists()
