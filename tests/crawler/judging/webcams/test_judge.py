import tomllib
from pathlib import Path

import pytest

from crawler.judging.assessment import TopicConfig, Verdict
from crawler.judging.webcams.detectors import text
from crawler.judging.webcams.judge import WebcamJudge
from crawler.reading.document import Source
from crawler.reading.reader import Reader

PAGES = tomllib.loads(Path(__file__).with_name("pages.toml").read_text(encoding="utf-8"))
JUDGE = WebcamJudge(TopicConfig(kind="webcams"))


def read(markup):
    source = Source(f"<!doctype html>{markup}".encode(), "https://example.com/page", "text/html; charset=utf-8")
    with Reader() as reader:
        return reader.study(source, reader.skim(source))


@pytest.mark.parametrize("name", PAGES["cameras"])
def test_a_camera_is_recognised_from_its_markup(name):
    assert JUDGE.assess(read(PAGES["cameras"][name])).verdict is Verdict.QUEUE


@pytest.mark.parametrize("name", PAGES["others"])
def test_a_lookalike_is_not(name):
    assert JUDGE.assess(read(PAGES["others"][name])).verdict is Verdict.OFF_TOPIC


def test_a_directory_is_a_hub_whose_thumbnails_are_not_its_own_cameras():
    links = "".join(f'<a href="/cams/{n}"><img src="/webcam/{n}.jpg"></a>' for n in range(4))
    directory = read(f"<title>Webcams</title>{links}")
    assert JUDGE.glance(directory).is_hub
    assert not JUDGE.assess(directory).cameras


def test_each_camera_is_listed_once_and_none_that_needs_a_login():
    sources = ["pier.mjpg", "webcam/a.jpg?1712", "webcam/a.jpg?t=9", "http://admin:secret@example.org/video.mjpg"]
    page = read("<title>Webcams</title>" + "".join(f'<img src="{source}">' for source in sources))
    assert [(camera.url, camera.kind) for camera in JUDGE.assess(page).cameras] == [
        ("https://example.com/pier.mjpg", "mjpeg"),
        ("https://example.com/webcam/a.jpg", "image"),
    ]


def test_the_topics_threshold_decides():
    strict = WebcamJudge(TopicConfig(kind="webcams", webcam_threshold=60))
    assert strict.assess(read(PAGES["cameras"]["ipcamlive"])).verdict is Verdict.OFF_TOPIC


def test_the_text_classifier_learns_words_from_decisions():
    learned = text.TextDetector(text.train([("Fjordutsikt akkurat", True), ("Tilbud handlekurv", False)] * 5))
    assert text.TextDetector().log_odds("fjordutsikt") == 0
    assert learned.log_odds("fjordutsikt") > 1
    assert learned.log_odds("handlekurv") < -1
