"""Our widgets as each tutorial opens them, with no canvas, and a walk through their steps."""

import importlib
import time

from AnyQt.QtGui import QColor, QPalette
from AnyQt.QtWidgets import QApplication

import orangecontrib.chalkboard as cb
from orangecontrib.chalkboard.tutorials.build import TUTORIALS
from orangecontrib.chalkboard.widgets.jobs import JobRunner
from orangecontrib.chalkboard.widgets.panelled import OWPanel

SCREEN = 1280, 720


def _class_of(node):
    module, _, name = node.widget.rpartition(".")
    return getattr(importlib.import_module(module), name)


def _table_of(node):
    if "recent_paths" in node.settings:
        return cb.load_dataset(node.settings["recent_paths"][0].relpath.removesuffix(".tab"))
    return cb.load_dataset(node.settings["dataset"]) if "dataset" in node.settings else None


def lessons():
    """By a short name: the widget's class, its settings, and a function for its input tables."""
    found = {}
    for tutorial in TUTORIALS:
        ours = [n for n in tutorial.nodes if n.widget.startswith("orangecontrib.")]
        for i, node in enumerate(n for n in ours if issubclass(_class_of(n), OWPanel)):
            links = [link for link in tutorial.links if link.sink is node]
            found[f"{tutorial.file}-{i + 1}"] = (
                _class_of(node),
                node.settings,
                lambda links=links: {link.input: _table_of(link.source) for link in links},
            )
    return found


def dark_palette():
    palette = QPalette(QColor("#3a3f45"), QColor("#2b2f34"))
    palette.setColor(QPalette.Base, QColor("#1e2226"))
    return palette


def settle(widget):
    """Until its jobs are done, and it has been laid out."""
    runners = widget.findChildren(JobRunner)
    while any(runner.busy for runner in runners):
        time.sleep(0.002)
        QApplication.processEvents()
    for _ in range(3):
        QApplication.processEvents()


def opened(kind, settings, tables):
    widget = kind.__new__(kind, stored_settings=dict(settings))
    widget.__init__()
    widget.resize(*SCREEN)
    widget.show()
    for name, table in tables.items():
        if table is not None:
            getattr(widget, getattr(kind.Inputs, name).handler)(table)
    widget.handleNewSignals()
    settle(widget)
    return widget


def walk(widget):
    """Shows each step that a handout would have, and yields its key."""
    panel = widget.panel
    for index in panel.working.printed if panel.working else ():
        panel.stepper.go(index)
        settle(widget)
        yield panel.step.key


def close(widget):
    widget.onDeleteWidget()
    widget.close()
    widget.deleteLater()
