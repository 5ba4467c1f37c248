"""Timing and memory, and a widget to time."""

import os
import time
import tracemalloc
from itertools import pairwise

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

import numpy as np
from AnyQt.QtCore import QTimer, qInstallMessageHandler
from AnyQt.QtWidgets import QApplication

APP = QApplication.instance() or QApplication(["benchmarks"])
qInstallMessageHandler(lambda *_: None)  # the offscreen platform complains of every window


def seconds(work, repeats=3):
    """The best of a few runs; a slow one is run once."""
    best = float("inf")
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        best = min(best, time.perf_counter() - start)
        if best > 4:
            break
    return best


def in_turn(works, repeats=3):
    """The best time of each. They take turns, so that a busy spell hits all alike."""
    best = [seconds(work, 1) for work in works]
    for _ in range(repeats):
        best = [t if t > 4 else min(t, seconds(w, 1)) for t, w in zip(best, works, strict=True)]
    return best


def peak_megabytes(work):
    """What Python and numpy allocate beyond what they held before."""
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()


def race(title, ours, peers, repeats=3):
    mine, *others = in_turn([ours, *peers.values()], repeats)
    print(f"{title}: {1000 * mine:,.1f} ms")
    for name, theirs in zip(peers, others, strict=True):
        print(f"    {name}: {1000 * theirs:,.1f} ms, {theirs / mine:.1f}× ours")


def opened(widget_class, data, **settings):
    """A shown widget, fitted; the seconds to its first step; and its longest stall on the way."""
    widget = widget_class.__new__(widget_class, stored_settings={"stored_state": settings})
    widget.__init__()
    widget.resize(1280, 720)
    widget.show()
    APP.processEvents()
    ticks, first = [time.perf_counter()], None
    timer = QTimer(interval=1)
    timer.timeout.connect(lambda: ticks.append(time.perf_counter()))
    timer.start()
    widget.set_data(data)
    widget.handleNewSignals()
    while widget.fitter.busy:
        APP.processEvents()
        time.sleep(0.001)
        if first is None and widget.lesson is not None:
            first = time.perf_counter() - ticks[0]
    ticks.append(time.perf_counter())
    return widget, first, max(b - a for a, b in pairwise(ticks))


def time_widget(title, widget_class, data, steps=None, **settings):
    """Each step is built, laid out and painted."""
    widget, first, stall = opened(widget_class, data, **settings)
    if widget.lesson is None:
        print(f"{title}: {widget.Error.refused}")
        widget.onDeleteWidget()
        return
    times = []
    for index in [*(steps or widget.panel.working.printed)][::-1]:
        times.append(seconds(lambda i=index: (widget.panel.stepper.go(i), APP.processEvents()), 1))
    times.sort()
    print(
        f"{title}: first step after {1000 * first:,.0f} ms, longest stall {1000 * stall:.0f} ms; "
        f"a step takes {1000 * times[len(times) // 2]:.0f} ms, at worst {1000 * times[-1]:.0f} ms"
    )
    widget.onDeleteWidget()
    widget.close()


def time_moves(title, widget, move, places):
    times = [seconds(lambda at=at: (move(at), APP.processEvents()), 1) for at in places]
    print(f"{title}: {1000 * np.median(times):.0f} ms a move, at worst {1000 * max(times):.0f} ms")
    widget.onDeleteWidget()
    widget.close()
