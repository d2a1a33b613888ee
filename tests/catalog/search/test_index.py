import shutil
import threading
import time
from pathlib import Path

import pytest
from filelock import FileLock

from catalog.db import change_log
from catalog.models import Resource
from catalog.moderation import decisions
from catalog.search import index
from catalog.search.manifest import IndexManifest
from catalog.search.options import Sort
from tests.catalog.publishing import publish, results, titles
from tests.factories import make_resource, make_topic


def test_the_very_next_search_shows_an_approval_an_edit_a_withdrawal_and_a_deletion(topic):
    resource, other = make_resource(topic, "Walnut"), publish(topic, "Elm")
    assert titles(topic, "walnut") == []
    decisions.approve(resource, None)
    assert titles(topic, "walnut") == ["Walnut"]
    decisions.edit(resource, None, {"title": "Cherry"})
    assert (titles(topic, "walnut"), titles(topic, "cherry")) == ([], ["Cherry"])
    decisions.requeue(resource, None)
    assert results(topic).count == 1
    change_log.delete_resources([other.pk])
    assert results(topic).count == 0


def test_topics_do_not_see_each_others_resources(topic):
    other = make_topic("birds")
    assert titles(topic) == []
    publish(other, "Wren")
    assert (titles(topic), titles(other)) == ([], ["Wren"])


DAMAGE = {
    "deleted": shutil.rmtree,
    "a file lost": lambda folder: next(folder.glob("*.idx")).unlink(),
    "cut off": lambda folder: [path.write_bytes(b"") for path in folder.glob("*.term")],
    "overwritten": lambda folder: [path.write_bytes(b"x" * path.stat().st_size) for path in folder.glob("*.idx")],
    "all nonsense": lambda folder: [path.write_bytes(b"[1") for path in folder.iterdir()],
}


def is_tantivy_reloading():
    """It does so in a thread just after an index is opened. To cut a file short under that would kill the process."""
    try:
        return any(name.read_text() == "watch-callbacks\n" for name in Path("/proc/self/task").glob("*/comm"))
    except OSError:  # a thread has just ended
        return True


@pytest.mark.parametrize("restarted", [False, True])
@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_index_is_rebuilt(topic, damage, restarted):
    publish(topic, "Walnut")
    assert titles(topic, "walnut") == ["Walnut"]
    while is_tantivy_reloading():
        time.sleep(0.01)
    DAMAGE[damage](index.folder_of(topic))
    if restarted:
        index._snapshots.clear()
    assert titles(topic, "walnut") == ["Walnut"]


def test_a_restored_database_gets_a_new_index(topic):
    publish(topic, "Walnut")
    assert titles(topic, "walnut")
    Resource.objects.update(title="Cherry")
    change_log.start_epoch()
    assert titles(topic, "cherry") == ["Cherry"]


def test_two_web_servers_with_their_own_folders_agree(topic, settings, tmp_path):
    def answers(server):
        settings.KB_DATA_DIR = tmp_path / server
        found = [results(topic, query, sort=sort) for query in ("", "kiln") for sort in Sort.values]
        return [(each.ids(0, 20), each.facets) for each in found]

    resources = [publish(topic, f"Kiln {number}", categories=["Milling"]) for number in range(6)]
    before = answers("early")
    decisions.edit(resources[1], None, {"publisher": ""} | {"language": "en"})
    decisions.reject(resources[2], None)
    assert answers("early") == answers("late") != before


def test_a_search_does_not_wait_for_a_merge_and_the_index_is_sealed_after_it(topic, monkeypatch):
    may_merge, seal_later = threading.Event(), index._seal_later
    monkeypatch.setattr(index, "_seal_later", lambda *arguments: may_merge.wait() and seal_later(*arguments))
    try:
        for count in range(1, index.MERGED_SEGMENTS + 1):
            publish(topic, f"Walnut {count}")
            assert results(topic).count == count
        folder = index.folder_of(topic)
        assert not IndexManifest.read(folder).is_intact(folder)
    finally:
        may_merge.set()
    with FileLock(folder.with_suffix(".lock"), timeout=30):
        assert IndexManifest.read(folder).is_intact(folder)
    assert index.current_index(topic).searcher.num_segments == 1
    assert results(topic).count == index.MERGED_SEGMENTS


def test_a_build_waits_for_a_merge_that_the_same_thread_began(topic, monkeypatch):
    monkeypatch.setattr(index, "FEW_CHANGES", 1)
    monkeypatch.setattr(index, "MERGED_SEGMENTS", 1)
    publish(topic)
    results(topic)
    seal_later = index._seal_later
    monkeypatch.setattr(index, "_seal_later", lambda *all_of_it: (time.sleep(0.2), seal_later(*all_of_it)))
    publish(topic), publish(topic)
    assert results(topic).count == 3
