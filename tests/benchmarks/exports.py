"""Handouts in each format, and worksheets by their number of variants."""

import tempfile
import time
from itertools import pairwise
from pathlib import Path

from AnyQt.QtCore import QTimer

import orangecontrib.chalkboard as cb
from orangecontrib.chalkboard.widgets.owworksheet import OWWorksheet
from tests.benchmarks.timing import APP, peak_megabytes, seconds


def run():
    folder = Path(tempfile.mkdtemp())
    for learner, name in ((cb.NaiveBayesLearner(), "golf"), (cb.BoostingLearner(), "attrition")):
        data = cb.load_dataset(name)
        taken = seconds(lambda d=data, own=learner: cb.explain(own, d))
        working = cb.explain(learner, data)
        times = {
            kind: seconds(lambda k=kind, w=working: w.save(folder / f"a.{k}"))
            for kind in ("pdf", "html", "md", "tex")
        }
        print(
            f"{learner.name}, {name}: explain {1000 * taken:,.0f} ms; "
            + ", ".join(f"{k} {1000 * t:,.0f} ms" for k, t in times.items())
        )
    for variants in (20, 200):
        sheets = cb.Worksheet(variants=variants)
        for name, key in (("sheets.pdf", False), ("keys.pdf", True), ("moodle.xml", True)):
            print(
                f"{variants} variants of 7 topics, {name}: "
                f"{seconds(lambda s=sheets, n=name, k=key: s.save(folder / n, k), 1):.1f} s"
            )
    sheets = cb.Worksheet(variants=20)
    print(
        "    peak memory for 20 keys "
        f"{peak_megabytes(lambda: sheets.save(folder / 'k.pdf', True)):.0f} MB"
    )
    widget, ticks = OWWorksheet(), []
    widget.show()
    timer = QTimer(interval=1, timeout=lambda: ticks.append(time.perf_counter()))
    timer.start()
    widget.saver.start(folder, lambda progress: sheets.save(folder / "k.pdf", True, progress))
    while widget.saver.jobs.busy:
        APP.processEvents()
        time.sleep(0.001)
    print(f"    longest stall while saving {1000 * max(b - a for a, b in pairwise(ticks)):.0f} ms")
    widget.onDeleteWidget()
