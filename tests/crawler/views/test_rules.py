import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from crawler.views import rules
from tests.factories import make_resource
from tests.watching import fresh, make_url, submit

PAGE = "/admin/topics/wood/rules/"
TEXT = "Urban wood goes to the sawmill and the kiln. {}"


def previewed(reply):
    return [(each["kind"], each["pattern"]) for each in reply.context["effects"]]


def save(client, preview, *numbers):
    return submit(client, f"{PAGE}?{preview.request['QUERY_STRING']}", {"save": numbers})


def test_a_keyword_is_previewed_then_saved_then_taken_back(admin_client, topic):
    approved = make_resource(topic, "Urban food forests", text=TEXT.format("Trees give food."), status="approved")
    queued = make_resource(topic, "Boards", text=TEXT.format("Foods are served on them."))
    spared = make_resource(topic, "Benches", text=TEXT.format("Seafood is not meant."))

    preview = submit(admin_client, PAGE, {"text": "food"})
    [effect] = preview.context["effects"]
    assert effect["approved"] == {"count": 1, "examples": [[approved.pk, "Urban food forests"]]}
    assert effect["queued"] == {"count": 1, "examples": [[queued.pk, "Boards"]]}
    assert 'id="save-0">' in preview.text  # not ticked
    assert not topic.keywords.filter(text="food").exists()

    assert "from 2 to 1" in save(admin_client, preview, 0).text
    assert list(topic.resources.queued()) == [spared]
    assert (fresh(approved).status, fresh(approved).flag) == ("approved", "It holds the exclusion keyword “food”.")

    dropped = make_url(
        topic,
        "https://a.org/1",
        "near miss",
        "It has the exclusion keyword “food”.",
        cause="exclusion keyword",
        exclusion_keywords="food",
    )
    other = make_url(
        topic,
        "https://a.org/2",
        "near miss",
        "It has the exclusion keyword “dating”.",
        cause="exclusion keyword",
        exclusion_keywords="dating",
    )
    submit(
        admin_client, reverse("curate:remove_rules", args=["wood"]), {"keywords": topic.keywords.get(text="food").pk}
    )
    assert set(topic.resources.queued()) == {queued, spared}
    assert (fresh(approved).flag, fresh(dropped).state, fresh(other).state) == ("", "waiting", "near miss")


def test_only_what_is_ticked_is_saved_and_the_most_harmful_comes_first(admin_client, topic):
    cart, shop = make_url(topic, "https://a.org/shopping-cart"), make_url(topic, "https://shop.org/")
    make_resource(topic, url="https://shop.org/good", status="approved")
    preview = submit(admin_client, PAGE, {"text": "shopping-cart\nshop.org"})
    assert previewed(preview) == [("site", "shop.org"), ("part", "shopping-cart")]
    assert fresh(cart).state == "waiting"
    save(admin_client, preview, 1)
    assert (fresh(cart).state, fresh(cart).rule.added_by, fresh(shop).state) == ("excluded", "admin", "waiting")


def test_rules_that_overlap_each_show_all_that_they_match(admin_client, topic):
    make_resource(topic, url="https://shop.org/urban-wood", status="approved")
    effects = submit(admin_client, PAGE, {"text": "shop.org\nurban-wood"}).context["effects"]
    assert [effect["approved"]["count"] for effect in effects] == [1, 1]


def test_a_keyword_spares_an_imported_resource_as_its_preview_said(admin_client, topic):
    make_resource(topic, "Food", text="All about food.", origin="imported")
    preview = submit(admin_client, PAGE, {"text": "food"})
    save(admin_client, preview, 0)
    assert (preview.context["effects"][0]["queued"]["count"], topic.resources.queued().count()) == (0, 1)


def test_a_long_list_is_saved_beyond_the_rows_that_are_shown(admin_client, topic, monkeypatch):
    monkeypatch.setattr(rules, "MAX_SHOWN", 1)
    save(admin_client, submit(admin_client, PAGE, {"text": "a.org\nb.org\nc.org"}), "rest")
    assert sorted(map(str, topic.rules.filter(kind="site"))) == ["b.org", "c.org"]


def test_a_list_from_a_spreadsheet_is_read_and_its_bad_rows_are_named(admin_client, topic):
    rows = "\ufeffExclusion;Kind\r\nShop.org;site\r\n;\r\nnot a site;site\r\nkilns;keyword\r\nfacebook.com;site\r\n"
    preview = submit(admin_client, PAGE, {"file": SimpleUploadedFile("list.csv", rows.encode())})
    assert previewed(preview) == [("site", "shop.org")]
    assert preview.context["problems"] == [
        "list.csv: Row 4: “not a site” is not the name of a site, such as example.com.",
        "“kilns” is a subject keyword. Remove it there first.",
        "“facebook.com” is excluded already.",
    ]


@pytest.mark.parametrize("kind", ["social", "part"])
def test_the_chosen_kind_wins_over_the_look_of_an_entry(admin_client, topic, kind):
    assert previewed(submit(admin_client, PAGE, {"text": "chat.org", "kind": kind})) == [(kind, "chat.org")]


def test_an_empty_form_says_what_is_wanted(admin_client, topic):
    assert "Type something to exclude" in submit(admin_client, PAGE, {"text": " \n"}).text
