import os
import socket
from typing import Any

from django.db.backends.mysql import base

IDLE_TRANSACTION_SECONDS = 30
MODES_WITH_TLS = ("REQUIRED", "VERIFY_CA", "VERIFY_IDENTITY")
# A connection that has been silent for 10 s is probed, and given up after about a minute with no answer.
KEEPALIVE = {"TCP_KEEPIDLE": 10, "TCP_KEEPINTVL": 10, "TCP_KEEPCNT": 5, "TCP_USER_TIMEOUT": 60_000}


class DatabaseWrapper(base.DatabaseWrapper):
    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        connection = super().get_new_connection(conn_params)
        mode = conn_params.get("ssl_mode", "REQUIRED" if conn_params.get("ssl") else "")
        if mode in MODES_WITH_TLS and not _is_encrypted(connection):
            connection.close()
            raise self.Database.OperationalError("it offers no TLS, which KB_DATABASE_URL requires. Turn TLS on there")
        _keep_alive(connection.fileno())
        return connection

    def _set_autocommit(self, autocommit: bool) -> None:
        """Have the server end a transaction whose machine has been cut off, or its locks would stop all for hours."""
        seconds = self.settings_dict.get("IDLE_TRANSACTION_SECONDS", IDLE_TRANSACTION_SECONDS)
        with self.wrap_database_errors:
            self.connection.query(
                f"SET autocommit = {autocommit:d}, wait_timeout = {'DEFAULT' if autocommit else seconds}"
            )


def _is_encrypted(connection: Any) -> bool:
    """MariaDB's client library falls back to plain text, even with ssl-mode=REQUIRED."""
    with connection.cursor() as cursor:
        cursor.execute("SHOW SESSION STATUS LIKE 'Ssl_cipher'")
        return any(cipher for _, cipher in cursor.fetchall())


def _keep_alive(descriptor: int) -> None:
    """Otherwise a process whose answer was lost with the network would wait two hours for it."""
    with socket.socket(fileno=os.dup(descriptor)) as link:
        if link.family == socket.AF_UNIX:
            return
        link.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
        for name, value in KEEPALIVE.items():
            if hasattr(socket, name):  # only Linux has them all
                link.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)
