import os
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from canon.places import gazetteer


def test_those_who_start_together_share_one_indexing(tmp_path, monkeypatch):
    builds = []

    def build(command, **_):
        builds.append(command)
        time.sleep(0.05)
        Path(command[-1]).touch()

    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr(gazetteer.subprocess, "run", build)
    with ThreadPoolExecutor(4) as threads:
        assert all(threads.map(lambda _: gazetteer.built_index().exists(), range(4)))
    assert len(builds) == 1


def test_a_new_version_is_indexed_and_leaves_one_that_may_still_be_in_use(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr(gazetteer.subprocess, "run", lambda command, **_: Path(command[-1]).touch())
    (folder := tmp_path / "knowledgebase").mkdir()
    recent, old = folder / "gazetteer-recent.sqlite3", folder / "gazetteer-old.sqlite3"
    recent.touch()
    old.touch()
    os.utime(old, (0, 0))
    assert {gazetteer.built_index(), recent} == set(folder.glob("*.sqlite3"))
