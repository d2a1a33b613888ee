"""YouTube and Twitch each have two addresses for a stream: one that plays only in a frame, and one to link to."""

import re
from dataclasses import dataclass

_YOUTUBE = r"(?:www\.|m\.)?youtube(?:-nocookie)?\.com"
_QUERY = r"/?\?(?:[^#]*&)?"
_VIDEO = r"([\w-]{11})(?![\w-])"
_NAME = r"([\w-]+)"


@dataclass(frozen=True, slots=True)
class HostedPlayer:
    page: str
    frame: str
    needs_parent: bool = False  # its frame plays only if `parent` names the host that shows it


def _youtube(page: str, frame: str) -> HostedPlayer:
    return HostedPlayer(f"https://www.youtube.com/{page}", f"https://www.youtube.com/embed/{frame}")


def _twitch(page: str, frame: str) -> HostedPlayer:
    return HostedPlayer(f"https://www.twitch.tv/{page}", f"https://player.twitch.tv/?{frame}", needs_parent=True)


# "live_stream" and "videoseries" are as long as a video's id, so they come first.
_PLAYERS = {
    rf"{_YOUTUBE}/(?:embed/live_stream{_QUERY}channel=|channel/(?=[\w-]+/live)){_NAME}": _youtube(
        "channel/{}/live", "live_stream?channel={}"
    ),
    rf"{_YOUTUBE}/(?:embed|embed/videoseries|playlist){_QUERY}list={_NAME}": _youtube(
        "playlist?list={}", "videoseries?list={}"
    ),
    rf"(?:{_YOUTUBE}/(?:embed/|live/|v/|watch{_QUERY}v=)|youtu\.be/)(?!live_stream|videoseries){_VIDEO}": _youtube(
        "watch?v={}", "{}"
    ),
    rf"(?:player|embed)\.twitch\.tv{_QUERY}channel=(\w+)": _twitch("{}", "channel={}"),
    rf"(?:player\.twitch\.tv{_QUERY}video=v?|(?:www\.)?twitch\.tv/videos/)(\d+)": _twitch("videos/{}", "video=v{}"),
    r"(?:www\.|m\.)?twitch\.tv/(\w+)(?:/embed)?/?(?:$|[?#])": _twitch("{}", "channel={}"),
}


def hosted_player(url: str) -> HostedPlayer | None:
    """Both addresses, given either."""
    for pattern, player in _PLAYERS.items():
        if match := re.match(rf"https?://{pattern}", url, re.ASCII):
            frame = player.frame.format(match[1])
            if "youtube-nocookie.com/" in match[0]:
                frame = frame.replace("youtube.com", "youtube-nocookie.com", 1)
            return HostedPlayer(player.page.format(match[1]), frame, player.needs_parent)
    return None
