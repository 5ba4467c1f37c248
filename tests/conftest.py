"""Tests run with no display and no network, and leave the user's Orange settings alone."""

import contextlib
import gc
import os
import socket
import tempfile

import pytest

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the tests themselves run side by side
_home = tempfile.TemporaryDirectory(prefix="chalkboard-tests-", ignore_cleanup_errors=True)
for _kind in ("CONFIG", "DATA", "CACHE"):
    os.environ[f"XDG_{_kind}_HOME"] = os.path.join(_home.name, _kind.lower())

with contextlib.suppress(ImportError):  # has to precede the QApplication
    import AnyQt.QtWebEngineWidgets  # noqa: F401


def pytest_collection_finish():
    """Spares every later garbage collection a walk over the modules and the list of tests."""
    gc.freeze()


@pytest.fixture(autouse=True)
def no_network(monkeypatch):
    def refuse(_socket, address):
        raise AssertionError(f"A test tried to connect to {address}")

    monkeypatch.setattr(socket.socket, "connect", refuse)
