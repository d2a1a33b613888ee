"""A lock that the workers once shared, when they had a queue in common."""

import fcntl
import tempfile


class ProcessLock:
    """A lock between forked processes, which the kernel frees when its holder dies."""

    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115 - it lives as long as the cluster

    def acquire(self) -> None:
        fcntl.lockf(self._file, fcntl.LOCK_EX)

    def release(self, *_: object) -> None:
        fcntl.lockf(self._file, fcntl.LOCK_UN)

    __enter__, __exit__ = acquire, release
