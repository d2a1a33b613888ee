from datetime import UTC, datetime, timedelta
from io import BytesIO

import pytest
from PIL import Image

from crawler.judging.webcams.changes import update_interval
from crawler.judging.webcams.snapshots import examine
from crawler.reading.document import Unreadable
from tests.pictures import jpeg

NOON = datetime(2026, 6, 1, 12, tzinfo=UTC)


def png(size):
    picture = BytesIO()
    Image.new("1", size).save(picture, "PNG")
    return picture.getvalue()


def test_an_images_age_is_taken_by_its_servers_own_clock():
    headers = {"Date": "Thu, 01 Jan 2004 10:05:00 GMT", "Last-Modified": "Thu, 01 Jan 2004 10:00:00 GMT"}
    assert examine(headers, jpeg(), NOON).age == timedelta(minutes=5)


def test_the_interval_comes_from_the_dates_of_two_different_pictures():
    first = examine({"Last-Modified": "Mon, 01 Jun 2026 11:58:00 GMT"}, jpeg(0), NOON)
    second = examine({"Last-Modified": "Mon, 01 Jun 2026 12:03:00 GMT"}, jpeg(1), NOON + timedelta(minutes=4))
    assert update_interval([first, second]) == timedelta(minutes=5)
    assert update_interval([first, first]) is None


@pytest.mark.parametrize(("size", "expected"), [((2400, 400), True), ((970, 250), False), ((88, 31), False)])
def test_a_panorama_is_a_cameras_shape_and_a_banner_or_badge_is_not(size, expected):
    assert examine({}, jpeg(size=size), NOON).is_like_a_camera is expected


def test_a_drawing_such_as_a_radar_map_is_no_cameras():
    assert not examine({}, png((600, 500)), NOON).is_like_a_camera


@pytest.mark.parametrize(
    ("body", "message"),
    [(b"<html>", "whole"), (jpeg()[:700], "whole"), (png((4000, 4000)), "million pixels")],
    ids=["a page", "cut short", "huge"],
)
def test_what_is_broken_or_too_large_is_refused(body, message):
    with pytest.raises(Unreadable, match=message):
        examine({}, body, NOON)
