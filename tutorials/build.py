"""Writes the tutorials: python -m orangecontrib.chalkboard.tutorials.build"""

from . import FOLDER, bayes, ensembles, fish, margins
from .ows import to_xml

TUTORIALS = [*bayes.TUTORIALS, *fish.TUTORIALS, *margins.TUTORIALS, *ensembles.TUTORIALS]

if __name__ == "__main__":
    for tutorial in TUTORIALS:
        (FOLDER / f"{tutorial.file}.ows").write_text(
            to_xml(tutorial), encoding="utf-8", newline="\n"
        )
