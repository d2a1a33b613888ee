from django.urls import reverse

from catalog.models import Resource
from crawler.frontier.url_rules import add_rule
from tests.factories import make_moderator, make_resource


def exclude(client, resource):
    client.force_login(make_moderator())
    url = reverse("admin:review-decide", args=["wood", resource.pk])
    return client.post(url, {"verdict": "exclude", "version": resource.version}).json()["decision"]


def test_one_step_rejects_and_excludes_the_site_and_one_undoes_both(topic, client):
    resource, _, other = (make_resource(topic, url=f"https://{host}/") for host in ("www.a.org", "x.a.org", "b.org"))
    public = make_resource(topic, url="https://a.org/public", status="approved")
    decision = exclude(client, resource)
    assert (list(Resource.objects.queued()), list(Resource.objects.flagged())) == ([other], [public])
    client.post(reverse("admin:review-back", args=["wood", resource.pk]), {"decision": decision})
    assert (Resource.objects.queued().count(), Resource.objects.flagged().count()) == (3, 0)
    assert not topic.rules.filter(pattern="a.org").exists()


def test_undoing_leaves_a_rule_that_was_there_before(topic, client):
    add_rule(topic, "site", "a.org", "mo")
    client.post(reverse("admin:undo", args=[exclude(client, make_resource(topic, url="https://a.org/"))]))
    assert (Resource.objects.get().status, topic.rules.filter(pattern="a.org").count()) == ("pending", 1)
