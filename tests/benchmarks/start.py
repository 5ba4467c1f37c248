"""What the add-on adds to the start of the canvas, once Orange has cached its list of widgets."""

import os
import statistics
import subprocess
import sys
import tempfile

#: Runs the canvas until its window is up, and prints all the time and the time in our imports.
SCRIPT = """
import os, sys, time
from importlib.machinery import SourceFileLoader

start, ours, depth = time.perf_counter(), 0, 0
execute = SourceFileLoader.exec_module

def timed(self, module):
    global ours, depth
    own = module.__name__.startswith("orangecontrib.chalkboard")
    depth, begun = depth + own, time.perf_counter()
    try:
        execute(self, module)
    finally:
        depth -= own
        ours += (time.perf_counter() - begun) * (own and not depth)

SourceFileLoader.exec_module = timed
import Orange.canvas.__main__ as canvas

canvas.check_for_updates = canvas.send_usage_statistics = canvas.pull_notifications = lambda: None

class Main(canvas.OMain):
    def setup_application(self):
        super().setup_application()
        self.application.exec = self.report

    def report(self):
        self.application.processEvents()
        print(time.perf_counter() - start, ours, file=sys.__stdout__, flush=True)
        os._exit(0)

sys.argv = ["orange", "--no-splash", "--no-welcome"]
Main().run(sys.argv)
"""


def run():
    with tempfile.TemporaryDirectory() as home:
        own = {f"XDG_{kind}_HOME": home for kind in ("CONFIG", "CACHE", "DATA")}
        env = {**os.environ, **own, "HOME": home, "QT_QPA_PLATFORM": "offscreen"}
        command = [sys.executable, "-P", "-Wignore", "-c", SCRIPT]
        runs = [subprocess.check_output(command, env=env, text=True).split()[-2:] for _ in range(6)]
    for name, some in (("The first start", runs[:1]), ("Later starts", runs[1:])):
        whole, ours = (statistics.median(map(float, column)) for column in zip(*some, strict=True))
        print(f"{name}: {whole:.2f} s, of which ours {1000 * ours:.0f} ms, {ours / whole:.1%}")
