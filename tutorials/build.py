"""Writes the tutorials: python -m orangecontrib.chalkboard.tutorials.build"""

from . import (
    FOLDER,
    bayes,
    conditional,
    ensembles,
    fish,
    homework,
    margins,
    neighbours,
    text,
    trees,
)
from .ows import to_xml

TOPICS = conditional, bayes, text, fish, neighbours, trees, margins, ensembles, homework
TUTORIALS = [tutorial for topic in TOPICS for tutorial in topic.TUTORIALS]

if __name__ == "__main__":
    for tutorial in TUTORIALS:
        (FOLDER / f"{tutorial.file}.ows").write_text(
            to_xml(tutorial), encoding="utf-8", newline="\n"
        )
