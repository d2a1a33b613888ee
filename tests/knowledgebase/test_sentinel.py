import signal
from threading import Event

import pytest

from knowledgebase.processes import sentinel


@pytest.fixture
def cluster(monkeypatch):
    monkeypatch.setattr(signal, "signal", lambda *_: None)  # django-q would take over those of the test run
    monkeypatch.setattr("django_q.cluster.get_broker", lambda: None)
    cluster = sentinel.RestartingSentinel(None)
    yield cluster
    for worker in cluster.pool:
        worker.kill()


@pytest.mark.slow
def test_a_worker_that_overruns_is_ended_though_it_hears_no_signal(cluster, monkeypatch):
    def hang(_broker, timer, _timeout):
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTERM])
        timer.value = 1
        Event().wait(20)

    monkeypatch.setattr(sentinel, "run_tasks", hang)
    cluster._fork_worker()
    [worker] = cluster.pool

    while cluster.pool:
        cluster._check_workers()
        worker.join(0.01)

    worker.join()
    assert worker.exitcode == -signal.SIGKILL
