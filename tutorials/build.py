"""Writes the tutorials: python -m orangecontrib.chalkboard.tutorials.build"""

from dataclasses import replace

from . import (
    FOLDER,
    bayes,
    conditional,
    ensembles,
    fish,
    framing,
    homework,
    margins,
    neighbours,
    text,
    trees,
)
from .ows import to_xml
from .thumbnails import thumbnail

TOPICS = conditional, bayes, text, fish, neighbours, trees, margins, ensembles, homework, framing
_IN_ORDER = sorted((one for topic in TOPICS for one in topic.TUTORIALS), key=lambda one: one.file)
TUTORIALS = [
    replace(tutorial, title=f"Chalkboard {place}: {tutorial.title}")
    for place, tutorial in enumerate(_IN_ORDER, 1)
]

if __name__ == "__main__":
    for tutorial in TUTORIALS:
        xml = to_xml(tutorial, thumbnail(tutorial.file.partition("-")[2]))
        (FOLDER / f"{tutorial.file}.ows").write_text(xml, encoding="utf-8", newline="\n")
