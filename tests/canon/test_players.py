import pytest

from canon.players import hosted_player

YOUTUBE, VIDEO = "https://www.youtube.com", "abc-efg_ijk"


@pytest.mark.parametrize(
    ("page", "frame", "others"),
    [
        (
            f"{YOUTUBE}/watch?v={VIDEO}",
            f"{YOUTUBE}/embed/{VIDEO}",
            [f"http://youtube.com/embed/{VIDEO}?mute=1", f"https://youtu.be/{VIDEO}", f"{YOUTUBE}/live/{VIDEO}?si=1"],
        ),
        (f"{YOUTUBE}/channel/UCa-b/live", f"{YOUTUBE}/embed/live_stream?channel=UCa-b", []),
        (f"{YOUTUBE}/playlist?list=PL1", f"{YOUTUBE}/embed/videoseries?list=PL1", []),
        (
            "https://www.twitch.tv/pier_cam",
            "https://player.twitch.tv/?channel=pier_cam",
            ["https://player.twitch.tv/?parent=club.example&channel=pier_cam&parent=www.club.example"],
        ),
        ("https://www.twitch.tv/videos/12", "https://player.twitch.tv/?video=v12", []),
    ],
)
def test_any_address_of_a_player_gives_its_page_and_its_frame(page, frame, others):
    assert {(player.page, player.frame) for player in map(hosted_player, [page, frame, *others])} == {(page, frame)}


def test_a_player_without_cookies_stays_so():
    player = hosted_player(frame := f"https://www.youtube-nocookie.com/embed/{VIDEO}")
    assert (player.page, player.frame) == (f"{YOUTUBE}/watch?v={VIDEO}", frame)


def test_other_addresses_are_left_alone():
    others = [f"https://youtube.com.example/embed/{VIDEO}", f"{YOUTUBE}/embed/live_stream", "https://player.twitch.tv/"]
    assert list(map(hosted_player, others)) == [None] * 3
