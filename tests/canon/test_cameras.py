import pytest

from canon.cameras import series_of, without_cache_buster


@pytest.mark.parametrize(
    ("written", "kept"),
    [
        ("webcam.php?2", "webcam.php?2"),
        ("webcam.php?v=2", "webcam.php?v=2"),
        ("webcam.php?1041", "webcam.php?1041"),
        ("webcam.jpg?2", "webcam.jpg?2"),
        ("webcam.php?t=1735689600&cam=3", "webcam.php?cam=3"),
        ("webcam.php?id=1735689600", "webcam.php?id=1735689600"),
        ("webcam.php?0.5512", "webcam.php"),
        ("webcam.jpg?w=640&nocache=ab12", "webcam.jpg?w=640"),
        ("webcam.jpg?t=", "webcam.jpg"),
    ],
)
def test_only_what_defeats_a_cache_is_dropped(written, kept):
    assert without_cache_buster(written) == kept


@pytest.mark.parametrize(
    ("one", "other", "is_same"),
    [
        ("/cam_20261226_1200.jpg", "/cam_20270101_0910.jpg", True),
        ("/2026-12-26/12-00-05.jpg", "/2026-12-27/08-10-00.jpg", True),
        ("/pier-26.12.2026-12h00.jpg", "/pier-27.12.2026-13h30.jpg", True),
        ("/pier_1798286400.jpg", "/pier_1798290000.jpg", True),
        ("/cam1_20261226.jpg", "/cam2_20261226.jpg", False),
        ("/20261226_01.jpg", "/20261226_02.jpg", False),
        ("/cctv/1041.jpg", "/cctv/1042.jpg", False),
    ],
)
def test_dated_names_are_one_camera_and_numbered_ones_are_not(one, other, is_same):
    assert (series_of(one) == series_of(other)) is is_same
