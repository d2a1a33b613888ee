"""An HLS stream that ffmpeg makes as the test runs."""

import shutil
import signal
import subprocess
import time

import pytest

from tests.conftest import unavailable
from tests.crawler.webcams.conftest import state_after
from tests.web import Response

ENCODE = "-v quiet -re -f lavfi -i testsrc=size=160x120:rate=10 -g 5 -b:v 50k -f hls -hls_time 0.5"


@pytest.fixture
def encoder(tmp_path):
    program = shutil.which("ffmpeg") or unavailable("ffmpeg on the PATH")
    command = [program, *ENCODE.split(), "-master_pl_name", "all.m3u8", "live.m3u8"]
    with subprocess.Popen(command, cwd=tmp_path, stdin=subprocess.DEVNULL) as process:
        yield process
        process.kill()


def wait_for_a_segment(playlist):
    before, deadline = playlist.exists() and playlist.read_text(), time.monotonic() + 30
    while (playlist.exists() and playlist.read_text()) == before:
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.mark.slow
def test_a_real_stream_is_live_while_it_runs_stale_when_it_hangs_and_offline_once_it_ends(site, add, encoder, tmp_path):
    site.handle("/hls/", lambda request: Response((tmp_path / request.path.removeprefix("/hls/")).read_bytes()))
    shown = add(site.url("/hls/all.m3u8"), kind="hls")
    for _ in range(2):
        wait_for_a_segment(tmp_path / "live.m3u8")
    assert state_after(shown, 0) == "unchecked"
    wait_for_a_segment(tmp_path / "live.m3u8")
    assert state_after(shown, 1) == "live"

    encoder.send_signal(signal.SIGSTOP)
    assert [state_after(shown, hours) for hours in (8, 40)] == ["live", "stale"]

    encoder.send_signal(signal.SIGCONT)
    encoder.terminate()
    encoder.wait()
    assert [state_after(shown, hours) for hours in (47, 48)] == ["stale", "offline"]
    assert not any(path.endswith(".ts") for path in site.paths)
