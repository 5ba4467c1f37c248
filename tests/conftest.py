"""Tests run with no display and no network, and leave the user's Orange settings alone."""

import contextlib
import gc
import os
import socket
import tempfile
from dataclasses import replace

import pytest

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
for _library in ("OPENBLAS", "OMP"):  # the tests themselves run side by side
    os.environ.setdefault(f"{_library}_NUM_THREADS", "1")
_home = tempfile.TemporaryDirectory(prefix="chalkboard-tests-", ignore_cleanup_errors=True)
for _kind in ("CONFIG", "DATA", "CACHE"):
    os.environ[f"XDG_{_kind}_HOME"] = os.path.join(_home.name, _kind.lower())

with contextlib.suppress(ImportError):  # has to precede the QApplication
    import AnyQt.QtWebEngineWidgets  # noqa: F401


def pytest_collection_finish():
    """Spares the garbage collector its walks over the modules and the list of tests."""
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.fixture(autouse=True)
def no_network(monkeypatch):
    def refuse(_socket, address):
        raise AssertionError(f"A test tried to connect to {address}")

    monkeypatch.setattr(socket.socket, "connect", refuse)


@pytest.fixture(autouse=True)
def nothing_carried(monkeypatch):
    """A zoom that one test sets does not reach the widgets of the next."""
    from orangecontrib.chalkboard.views.display_controls import DisplayControls

    monkeypatch.setattr(DisplayControls, "carried", {})


@pytest.fixture
def few_fits(monkeypatch):
    """Two folds and three depths, for the tests that are not about the evaluation's figures."""
    from orangecontrib.chalkboard.learners import complexity, evaluation
    from orangecontrib.chalkboard.lessons.overfitting import study

    trees = replace(complexity.FAMILIES["tree"], values=(1, 2, 6))
    monkeypatch.setitem(complexity.FAMILIES, "tree", trees)
    monkeypatch.setattr(evaluation, "FOLDS", 2)
    monkeypatch.setattr(study, "DRAWS", 1)
    monkeypatch.setattr(study, "SAMPLES", 2)
