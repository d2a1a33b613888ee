import pytest

from canon.urls import address, text_key, typed_address, url_key

GUIDE = "https://a.example/my_guide?id=1"
ESCAPED = "https%3A%2F%2Fa.example%2Fmy_guide%3Fid%3D1"


@pytest.mark.parametrize(
    "link",
    [
        f"https://eur01.safelinks.protection.outlook.com/?url={ESCAPED}&data=05%7Cme%40b.example&reserved=0",
        "https://urldefense.proofpoint.com/v2/url?u=https-3A__a.example_my-5Fguide-3Fid-3D1&d=Dw&e=",
        "https://urldefense.com/v3/__https://a.example/my*guide?id=1__;Xw!!abc$",
        f"https://www.google.co.uk/url?sa=t&q={ESCAPED}%26utm_source%3Dx",
        f"https://l.facebook.com/l.php?u=https://www.google.com/url?q={ESCAPED.replace('%', '%25')}&h=AT",
        f"https://mail.b.example/click?to={ESCAPED}&who=me%40b.example",
    ],
)
def test_a_wrapper_gives_way_to_the_address_inside(link):
    assert address(link) == GUIDE


@pytest.mark.parametrize(
    "url",
    [
        f"https://viewer.example/?url={ESCAPED}",
        "https://www.google.com/url?q=javascript:alert(1)",
        "https://a.example/help?error=404&code=7",
        "https://a.example/#/item/1?tab=2",
        "https://a.example/?b=1#!doc",
    ],
)
def test_other_addresses_and_routes_stay_as_they_are(url):
    assert typed_address(url) == url


@pytest.mark.parametrize("ending", ["#top", "#/", "#!", "&error=cookies_not_supported&code=0a1b"])
def test_what_names_no_other_page_is_dropped(ending):
    assert typed_address(GUIDE + ending) == GUIDE


def test_a_route_has_a_key_of_its_own_and_its_page_keeps_the_old_one():
    assert url_key("https://a.example/?b=1&a=2") == text_key("https://a.example/?a=2&b=1")
    assert url_key("https://a.example/?b=1&a=2#/x") == text_key("https://a.example/?a=2&b=1#/x")
