import tomllib
from pathlib import Path

import pytest

from crawler.judging.assessment import TopicConfig, Verdict
from crawler.judging.webcams.detectors import text
from crawler.judging.webcams.judge import WebcamJudge
from crawler.judging.webcams.titles import as_camera_page
from crawler.reading.document import Source
from crawler.reading.reader import Reader

PAGES = tomllib.loads(Path(__file__).with_name("pages.toml").read_text(encoding="utf-8"))
JUDGE = WebcamJudge(TopicConfig(kind="webcams"))


def read(markup):
    markup = markup.replace(
        "LONG", "".join(f"<p>On day {n} the members met, and the committee read its report.</p>" for n in range(40))
    )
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


@pytest.mark.parametrize(
    "code",
    [
        'const base = "/cam/"; a.src = base + "n.jpg?t=" + Date.now(); b.src = base + "s.jpg?t=" + Date.now()',
        'const cams = [{name: "N", id: "n"}, {name: "S", id: "s"}]; cams.map(cam => `<img src="/cam/${cam.id}.jpg">`)',
        'const ids = ["n", "s"]; ids.forEach(id => { show("/cam/" + id + ".jpg?" + Math.random()) })',
        '["n", "s"].forEach(function (id) { view.src = "/cam/" + id + ".jpg" })',
        'const DIR = "/cam/", all = [{file: "n.jpg"}, {file: "s.jpg"}]; for (const c of all) img.src = DIR + c.file',
        'load({"cams": [{"src": "\\/cam\\/n.jpg"}, {"src": "\\/cam\\/s.jpg"}]}); a.src = "/cam/" + unknown + ".jpg"',
    ],
)
def test_addresses_that_a_script_joins_are_worked_out_and_never_guessed(code):
    cameras = JUDGE.assess(read(f"<title>Webcams</title><script>{code}</script>")).cameras
    assert [camera.url for camera in cameras] == ["https://example.com/cam/n.jpg", "https://example.com/cam/s.jpg"]


@pytest.mark.parametrize(
    ("markup", "title"),
    [
        ("<title>Webcam | Skerry Yacht Club</title><h1>Webcam</h1>", "Webcam – Skerry Yacht Club"),
        ("<title>Havnekamera</title><meta property=og:site_name content='Sund Båtlag'>", "Havnekamera – Sund Båtlag"),
        ("<title>River webcams | Tay Rowing Club</title><h1>River webcams</h1>", "River webcams – Tay Rowing Club"),
        ("<title>Our live cam</title>", "Our live cam – example.com"),
        ("<title>Skerry Point webcam | Yacht Club</title><h1>Skerry Point webcam</h1>", "Skerry Point webcam"),
    ],
)
def test_a_title_that_says_nothing_keeps_the_sites_name(markup, title):
    assert as_camera_page(read(markup), None).title == title


def test_a_counting_loop_gives_each_numbered_camera():
    code = 'for (var n = 1; n <= 2; n++) { add().src = "webcam.php?" + n + "&t=" + Date.now() }'
    cameras = JUDGE.assess(read(f"<title>Webcams</title><script>{code}</script>")).cameras
    assert [camera.url for camera in cameras] == [f"https://example.com/webcam.php?{n}" for n in (1, 2)]


def test_the_topics_threshold_decides():
    strict = WebcamJudge(TopicConfig(kind="webcams", webcam_threshold=60))
    assert strict.assess(read(PAGES["cameras"]["ipcamlive"])).verdict is Verdict.OFF_TOPIC


def test_the_text_classifier_learns_words_from_decisions():
    learned = text.TextDetector(text.train([("Fjordutsikt akkurat", True), ("Tilbud handlekurv", False)] * 5))
    assert text.TextDetector().log_odds("fjordutsikt") == 0
    assert learned.log_odds("fjordutsikt") > 1
    assert learned.log_odds("handlekurv") < -1
