"""The training error, always beside the error on rows that the model has not seen."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from Orange.base import Model
from Orange.data import Table

from ..learners.evaluation import Examiner, Method
from ..methods.arrays import Bools, Floats
from ..methods.threads import Progress
from ..working.inline import Fraction, Link, Select, say
from ..working.numbers import counted, equals, number, percent, relation
from ..working.steps import Block, Formula, Text
from .sheet import Sheet

PENDING = Text("Testing on rows that the model has not seen. This takes a moment…", "note")
TOO_FEW = Text("There are too few rows to test on. Connect Test Data to see the error.", "note")


@dataclass(frozen=True)
class Errors:
    """Totals over the rows: of mistakes, or of squared errors."""

    training: float
    method: Method
    unseen: float
    unseen_rows: int


def mistakes(model: Model, sheet: Sheet) -> Bools:
    return (model(sheet.table) != sheet.y) & np.isfinite(sheet.y)


def count_errors(sheet: Sheet, examiner: Examiner, progress: Progress) -> Errors:
    def total(model: Model, table: Table, truth: Floats) -> float:
        misses = (model(table) - truth)[np.isfinite(truth)]
        return float(np.count_nonzero(misses) if sheet.classes else misses @ misses)

    method, exams = examiner.exams(progress)
    found = [(total(exam.model, exam.table, exam.truth), len(exam.table)) for exam in exams]
    training = total(examiner.model, sheet.table, sheet.y)
    return Errors(training, method, sum(miss for miss, _ in found), sum(rows for _, rows in found))


def unseen_name(method: Method) -> str:
    names = {"test": "Test Data", "held out": "held-out rows", "folds": "cross-validation"}
    return names[method.kind]


def unseen_story(method: Method) -> str:
    """How the rows were kept from the model."""
    if method.seen:
        return (
            f"But {counted(method.seen, 'row')} of the Test Data also trained the model, so this "
            "is no fair test. Disconnect it, or connect other rows."
        )
    if method.kind == "test":
        return "The Test Data played no part in training."
    if method.kind == "held out":
        return "A fifth of the rows were held out from a separate model, and then used to test it."
    return (
        f"In {method.folds}-fold cross-validation the rows are dealt into {method.folds} parts, "
        "and each part tests a separate model that learnt from the others."
    )


def error_blocks(sheet: Sheet, errors: Errors | None, model: Model) -> Iterator[Block]:
    if errors is None or not errors.unseen_rows:
        yield PENDING if errors is None else TOO_FEW
        return

    def line(name: str, total: float, rows: int, rows_of: Select | None = None) -> Formula:
        top = number(round(total) if sheet.classes else total)
        share = Fraction(Link(top, rows_of) if rows_of else top, number(rows))
        mean = float(top.value) / rows
        gloss = percent(mean) if sheet.classes else ("its root ≈ ", number(mean**0.5, rounded=True))
        return Formula(
            (name, relation(top), share, *equals(number(mean), top), "\u2002(", gloss, ")")
        )

    wrong = None
    if sheet.classes:
        yield Text(
            say(
                "The **error** is the share of rows that the model gets wrong."
                + " Here each row counts once, whatever its weight." * sheet.weighted
            )
        )
        wrong = Select("the mistakes", lambda: np.flatnonzero(mistakes(model, sheet)))
    else:
        yield Text(
            say(
                "The **mean squared error** averages the square of each row's miss. Its root is "
                "the size of a typical miss."
            )
        )
    yield line("on the training rows", errors.training, len(sheet) - sheet.unlabelled, wrong)
    name = f"{'by' if errors.method.kind == 'folds' else 'on the'} {unseen_name(errors.method)}"
    yield line(name, errors.unseen, errors.unseen_rows)
    if errors.method.seen:
        yield Text(
            "The second figure should be for new rows. " + unseen_story(errors.method), "warning"
        )
    else:
        trust = "Trust the second figure, since the model has seen the answers to the first. "
        yield Text(trust + unseen_story(errors.method))


def advice(reach_for_it: str, beware: str) -> Iterator[Block]:
    """How every lesson ends."""
    yield Text(say("**Reach for it** {}", reach_for_it), "result")
    yield Text(say("**Think twice** {}", beware), "warning")
