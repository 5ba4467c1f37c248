"""Reading a step as a student would."""

from orangecontrib.chalkboard.working.blanks import blanks
from orangecontrib.chalkboard.working.blocks import Formula, Grid, Text
from orangecontrib.chalkboard.working.chart import Chart, Label, Pile
from orangecontrib.chalkboard.working.inline import flatten, plain


def text_of(step):
    """All its words and numbers, those in the pictures too, with ordinary spaces."""
    lines = [plain(step.title)]
    for block in step.blocks:
        if isinstance(block, Text):
            lines.append(plain(block.content))
        elif isinstance(block, Formula):
            lines.append(_spaced(block.parts))
        elif isinstance(block, Grid):
            lines += [" | ".join(map(_spaced, row)) for row in (block.header, *block.rows)]
        elif isinstance(block, Chart):
            lines.append(plain(block.caption))
            lines += [plain(mark.text) for mark in block.marks if isinstance(mark, Label | Pile)]
    return "\n".join(" ".join(line.replace("\u2060", "").split()) for line in lines)


def _spaced(content):
    return "".join(
        f" {p} " if p in ("=", "≈", "×", "+", "−") else plain(p) for p in flatten(content)
    )


def step_named(explanation, key):
    return explanation.step(explanation.working.index(key))


def answers(explanation):
    """Every blank's answer, by key, in the steps that a handout would have."""
    found = {}
    for i in explanation.working.printed:
        for key, blank in blanks(explanation.step(i)).items():
            found[key] = blank.answer if isinstance(blank.answer, str) else float(blank.answer)
    return found
