"""Tests run with no display and no network, and leave the user's Orange settings alone."""

import contextlib
import os
import socket
import tempfile

import pytest

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
_home = tempfile.TemporaryDirectory(prefix="chalkboard-tests-", ignore_cleanup_errors=True)
for _kind in ("CONFIG", "DATA", "CACHE"):
    os.environ[f"XDG_{_kind}_HOME"] = os.path.join(_home.name, _kind.lower())

with contextlib.suppress(ImportError):  # has to precede the QApplication
    import AnyQt.QtWebEngineWidgets  # noqa: F401


@pytest.fixture(autouse=True)
def no_network(monkeypatch):
    def refuse(_socket, address):
        raise AssertionError(f"A test tried to connect to {address}")

    monkeypatch.setattr(socket.socket, "connect", refuse)
