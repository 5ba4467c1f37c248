"""python -m tests.contact_sheets FOLDER [name ...] draws every step of the tutorials.

It writes sheets of them in a window and presented, light and dark, at 1280×720, and prints the
share of the window that the median step gives to its picture. A name is the start of a tutorial's
file name, such as 320, or the path of a table, which is then put through every lesson.
"""

import argparse
import os
from pathlib import Path
from statistics import median

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

from AnyQt.QtCore import Qt, qInstallMessageHandler
from AnyQt.QtGui import QImage, QPainter
from AnyQt.QtWidgets import QApplication
from Orange.data import Table

from tests import tutorial_steps as steps


def write_sheets(shots, stem, across):
    width, height = (side // across * 3 // 2 for side in steps.SCREEN)
    for start in range(0, len(shots), across**2):
        sheet = QImage(across * width, across * height, QImage.Format_RGB32)
        sheet.fill(Qt.darkGray)
        painter = QPainter(sheet)
        for i, shot in enumerate(shots[start : start + across**2]):
            small = shot.scaled(width - 4, height - 4, transformMode=Qt.SmoothTransformation)
            painter.drawPixmap(i % across * width, i // across * height, small)
        painter.end()
        sheet.save(f"{stem}-{start // across**2 + 1:02}.png")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--only", default="", help="such as window, presented-dark or light")
    parser.add_argument("--across", type=int, default=4, help="steps across a sheet")
    parser.add_argument("--in-full", action="store_true")
    parser.add_argument("--rounds", type=int, default=3, help="how many of the first to draw")
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    app = QApplication(["contact sheets", "-style", "fusion"])
    qInstallMessageHandler(lambda *_: None)  # the offscreen platform complains of every window
    names = tuple(options.names or [""])
    lessons = {name: own for name, own in steps.lessons().items() if name.startswith(names)}
    for path in filter(os.path.isfile, names):
        lessons |= steps.lessons_on(Path(path).stem, Table(path))
    for look, palette in (("light", app.palette()), ("dark", steps.dark_palette())):
        for mode in (mode for mode in ("window", "presented") if options.only in f"{mode}-{look}"):
            app.setPalette(palette)
            shots, shares = [], []
            for name, (kind, settings, tables) in lessons.items():
                widget = steps.opened(kind, settings, tables(), options.in_full, mode != "window")
                for key, page in steps.walk(widget, options.rounds):
                    shots.append(widget.panel.window().grab())
                    shares += [steps.picture_share(widget)] * (page == 1)
                    for fault in steps.faults(widget):
                        print(f"{name}, {key}, {mode}: {fault}")
                steps.close(widget)
            write_sheets(shots, options.folder / f"{mode}-{look}", options.across)
            print(f"{mode}, {look}: {len(shares)} steps, median picture {median(shares):.1%}")


if __name__ == "__main__":
    main()
