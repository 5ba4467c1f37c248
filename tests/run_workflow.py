"""Run an Orange workflow (.ows) without a display and inspect its widgets.

    with run_workflow("tutorials/01.ows") as flow:
        assert not flow.problems()
        widget = flow.widget("Test and Score")
        data = flow.output("File", "Data")

From a shell: python run_workflow.py A.ows [B.ows ...]; exits 1 on any problem.
Widgets do not store defaults, so one workflow cannot affect the next.
"""

import contextlib
import functools
import inspect
import os
import sys
import time
import traceback
from unittest import mock

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

with contextlib.suppress(ImportError):  # has to precede the QApplication
    import AnyQt.QtWebEngineWidgets  # noqa: F401

from AnyQt.QtCore import QEvent
from AnyQt.QtTest import QTest
from AnyQt.QtWidgets import QApplication
from Orange.canvas.config import Config
from orangecanvas import config
from orangecanvas.registry import WidgetRegistry
from orangecanvas.scheme import readwrite
from orangecanvas.scheme.signalmanager import LazyValue
from orangewidget.settings import SettingsHandler
from orangewidget.widget import OWBaseWidget


def _disabled(cls, method):
    return mock.patch.object(cls, method, lambda *_: None)


@functools.cache
def _application():
    return QApplication.instance() or QApplication(["run_workflow"])


@functools.cache
def registry():
    """All installed widgets, found through their entry points."""
    _application()
    settings = Config()
    config.set_default(settings)
    found = WidgetRegistry()
    # Widgets first imported here ignore the defaults the user has saved.
    with _disabled(SettingsHandler, "read_defaults"):
        settings.widget_discovery(found).run(settings.widgets_entry_points())
    return found


class Workflow:
    """A loaded workflow. Nodes are addressed by their title on the canvas."""

    def __init__(self, scheme, crashes):
        self.scheme = scheme
        self.crashes = crashes  # tracebacks of exceptions nobody caught

    def node(self, title):
        found = [node for node in self.scheme.nodes if node.title == title]
        if len(found) != 1:
            titles = [node.title for node in self.scheme.nodes]
            raise KeyError(f"{len(found)} nodes titled {title!r} in {titles}")
        return found[0]

    def widget(self, title):
        return self.scheme.widget_for_node(self.node(title))

    def output(self, title, channel):
        """The last value a node sent on an output, linked or not."""
        node = self.node(title)
        link = mock.Mock(source_node=node, source_channel=node.output_channel(channel))
        sent = list(self.scheme.signal_manager.link_contents(link).values())
        value = sent[-1] if sent else None
        return value.get_value() if LazyValue.is_lazy(value) else value

    def messages(self):
        """(title, "Error" | "Warning" | "Information", text) of shown ones."""
        return [
            (node.title, kind, str(message))
            for node in self.scheme.nodes
            for kind in ("Error", "Warning", "Information")
            for message in getattr(self.scheme.widget_for_node(node), kind).active
        ]

    def problems(self):
        """Uncaught exceptions and widget errors, as text."""
        return self.crashes + [
            f"{title}: {text}" for title, kind, text in self.messages() if kind == "Error"
        ]

    def busy(self):
        """Titles of the nodes that are computing or have unread inputs."""
        manager = self.scheme.signal_manager
        nodes = (
            manager.pending_nodes()
            + manager.active_nodes()
            + manager.blocking_nodes()
            + manager.invalidated_nodes()
        )
        return sorted({node.title for node in nodes})

    def settle(self, timeout=60, quiet=0.04):
        """Wait until no node has been busy for `quiet` seconds.

        The quiet spell covers widgets that start from a timer, such as File.
        Call this again after changing a control.
        """
        start = last_busy = time.monotonic()
        while time.monotonic() - last_busy < quiet:
            QTest.qWait(2)
            time.sleep(0.005)  # let worker threads have the interpreter
            if busy := self.busy():
                last_busy = time.monotonic()
                if last_busy - start > timeout:
                    raise TimeoutError(
                        "\n".join([f"busy after {timeout} s: {busy}", *self.crashes])
                    )


def _load(scheme, path):
    """Load; raise wherever the canvas would show a warning or a prompt."""

    def fail(problem):
        raise problem

    accepted = inspect.signature(readwrite.scheme_load).parameters
    options = {"registry": registry(), "error_handler": fail}
    if "warning_handler" in accepted:
        options["warning_handler"] = fail
    if "pickle_fallback" in accepted and hasattr(readwrite, "PickleFallback"):
        options["pickle_fallback"] = readwrite.PickleFallback.RESTRICTED
    scheme.set_runtime_env("basedir", os.path.dirname(os.path.abspath(path)))
    with open(path, "rb") as stream:
        scheme.load_from(stream, **options)


@contextlib.contextmanager
def run_workflow(path, timeout=60):
    """Load `path`, wait for it to settle, yield a Workflow, then close it."""
    crashes = []

    def record(*exc_info):
        crashes.append("".join(traceback.format_exception(*exc_info)))

    registry()
    scheme = config.workflow_constructor()
    with (
        _disabled(SettingsHandler, "fast_save"),
        _disabled(OWBaseWidget, "saveSettings"),
        mock.patch.object(sys, "excepthook", record),
    ):
        try:
            scheme.signal_manager.pause()
            _load(scheme, path)
            for node in scheme.nodes:
                scheme.widget_for_node(node)
            scheme.signal_manager.resume()
            flow = Workflow(scheme, crashes)
            flow.settle(timeout)
            yield flow
        finally:
            QApplication.sendEvent(scheme, QEvent(QEvent.Close))
            QTest.qWait(10)
            QApplication.sendPostedEvents(None, QEvent.DeferredDelete)


def main(paths):
    status = 0
    for path in paths:
        try:
            with run_workflow(path) as flow:
                lines = [": ".join(m) for m in flow.messages()] + flow.crashes
                failed = bool(flow.problems())
        except Exception as error:  # report it and go on to the next file
            lines, failed = [f"{type(error).__name__}: {error}"], True
        print(path, "FAILED" if failed else "ok")
        for line in lines:
            print("   ", line)
        status |= failed
    return status


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]) if sys.argv[1:] else __doc__)
