import json
from io import BytesIO
from zipfile import ZipFile

import pytest
from django.contrib.auth.models import Permission, User
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from django.utils.html import strip_tags

from crawler import jobs
from crawler.learning.refresh import catch_up
from crawler.models import Job
from tests.writing import make_find, make_verdicts, writing

PAGE = "/admin/topics/wood/learning/"


def words_on(reply):
    assert reply.status_code == 200
    return " ".join(strip_tags(reply.text).split())


def finished():
    jobs.run(Job.objects.get().pk)
    return Job.objects.get()


def filed(topic):
    return sorted(topic.examples.values_list("category__name", flat=True))


def test_before_any_decision_it_says_how_to_begin(topic, admin_client):
    words = words_on(admin_client.get(PAGE))

    assert "Nothing has been learned yet" in words
    assert "3 need examples" in words


def test_it_says_how_many_decisions_relevance_still_needs(topic, admin_client):
    make_find(topic, "Pests", status="approved")
    catch_up(topic)

    assert "It needs 14 more approvals and 15 more rejections" in words_on(admin_client.get(PAGE))


def test_it_gives_precision_and_recall_for_each_category_and_a_way_to_what_was_set_aside(topic, admin_client):
    make_verdicts(topic, 10)
    make_find(topic, "Games", 7)
    catch_up(topic)
    topic.categories.create(name="<b>Fire</b>")

    reply = admin_client.get(PAGE)

    words = words_on(reply)
    assert "Trusted" in words
    assert "Pests 10 100% belongs here 100% is filed here Has enough" in words
    assert "&lt;b&gt;Fire&lt;/b&gt; 0 Too few examples to tell Needs examples" in words
    link = reply.text.partition('">See what was set aside')[0].rpartition('"')[2].replace("&amp;", "&")
    assert [str(row) for row in admin_client.get(link).context["resources"]] == ["Page 7"]


def test_retraining_is_one_job_however_often_it_is_asked_for(topic, admin_client):
    make_find(topic, "Pests", status="approved")
    for _ in range(2):
        admin_client.post(reverse("curate:retrain", args=["wood"]))
    assert not topic.trained_models.exists()

    assert "1 on topic" in finished().result["summary"]
    assert topic.trained_models.count() == 3


def test_a_zip_file_trains_and_its_bad_files_are_listed(topic, admin_client):
    packed = BytesIO()
    with ZipFile(packed, "w") as archive:
        archive.writestr("Examples/Pests/a.txt", writing("Pests"))
        archive.writestr("Examples/Pests/empty.txt", "")

    admin_client.post(PAGE, {"archive": SimpleUploadedFile("examples.zip", packed.getvalue())})

    assert finished().result["problems"] == ["Examples/Pests/empty.txt: The file is empty."]
    assert filed(topic) == ["Pests"]
    assert topic.trained_models.count() == 3


def test_an_uploaded_folder_is_filed_by_the_paths_that_the_browser_gives(topic, admin_client):
    files = [SimpleUploadedFile("a.txt", writing(name).encode()) for name in ("Pests", "Milling")]

    admin_client.post(PAGE, {"folder": files, "paths": json.dumps(["Mine/Pests/a.txt", "Mine/Milling/a.txt"])})

    assert finished().state == "done"
    assert filed(topic) == ["Milling", "Pests"]


def test_a_file_that_is_no_zip_fails_with_its_name(topic, admin_client):
    admin_client.post(PAGE, {"archive": SimpleUploadedFile("notes.zip", b"Notes")})

    assert finished().note == "notes.zip: It is not a zip file, or it is damaged."


@pytest.mark.parametrize(("files", "message"), [(0, "Choose either"), (1, "Use a zip file")])
def test_an_upload_of_nothing_or_without_paths_is_refused(topic, admin_client, files, message):
    reply = admin_client.post(PAGE, {"folder": [SimpleUploadedFile("a.txt", b"Words")] * files})

    assert message in words_on(reply)
    assert not Job.objects.exists()


def test_whoever_may_only_look_cannot_train(topic, client):
    user = User.objects.create(username="looker", is_staff=True)
    user.user_permissions.add(Permission.objects.get(codename="view_topic"))
    client.force_login(user)

    assert "Retrain now" not in words_on(client.get(PAGE))
    assert client.post(reverse("curate:retrain", args=["wood"])).status_code == 403
    client.post(PAGE, {"archive": SimpleUploadedFile("notes.zip", b"Notes")})
    assert not Job.objects.exists()
