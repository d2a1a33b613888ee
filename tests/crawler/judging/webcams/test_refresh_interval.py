import pytest

from crawler.judging.webcams.page import take_apart
from crawler.judging.webcams.refresh_interval import refresh_seconds
from crawler.reading.document import Document

RELOAD = "cam.src = 'cam.jpg?t=' + Date.now()"
CLOCK = "setInterval(() => { clock.textContent = new Date() }, 1000);"


@pytest.mark.parametrize(
    ("markup", "seconds"),
    [
        (f"<script>{CLOCK} setInterval(function () {{ {RELOAD} }}, 60000)</script>", 60),
        (f"<script>setInterval(() => {RELOAD}, 2 * 60 * 1000)</script>", 120),
        (f"<script>var wait = 15;\nfunction go() {{ {RELOAD}; setTimeout('go()', wait * 1000) }}</script>", 15),
        (f"<script>const EVERY_MS = 5_000, go = () => {{ {RELOAD} }}; setInterval(go, EVERY_MS)</script>", 5),
        (f"<script>setInterval(() => {{ if (!left--) {RELOAD} }}, 1000)</script><p>Updated every 2 minutes.", 120),
        ("<meta http-equiv=refresh content=90>", 90),
        ("<p>The picture refreshes once a minute.", 60),
        ("<meta http-equiv=refresh content='5; url=/elsewhere'><p>The ferry leaves every 20 minutes.", None),
        (f"<script>{CLOCK} setInterval(() => {RELOAD}, unknown()); setTimeout(() => {RELOAD}, 9e9)</script>", None),
        ("<script>setInterval(((((</script>", None),
    ],
)
def test_a_pages_interval_comes_from_its_timer_its_header_or_its_words(markup, seconds):
    document = Document(url="https://club.example/cam", format="html", title="Cam", text="", html=markup)
    assert refresh_seconds(take_apart(document)) == seconds
