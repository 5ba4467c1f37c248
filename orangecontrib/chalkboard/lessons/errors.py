"""The training error, always beside the error on rows that the model has not seen."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..learners.evaluation import Examiner, Method
from ..methods.arrays import Bools, Progress
from ..working.inline import Fraction, Inline, Link, Select, say
from ..working.numbers import equals, number, percent
from ..working.steps import Block, Formula, Text
from .sheet import Sheet

PENDING = Text("Testing on rows that the model has not seen. This takes a moment…", "note")


@dataclass(frozen=True)
class Errors:
    wrong: Bools  # for each row of the sheet
    method: Method
    unseen_wrong: int
    unseen_rows: int


def count_errors(sheet: Sheet, examiner: Examiner, progress: Progress) -> Errors:
    wrong = (examiner.model(sheet.table) != sheet.y) & np.isfinite(sheet.y)
    method, exams = examiner.exams(progress)
    missed = [exam.model(exam.table) != exam.truth for exam in exams]
    return Errors(wrong, method, sum(int(m.sum()) for m in missed), sum(map(len, missed)))


def unseen_name(method: Method) -> str:
    names = {"test": "Test Data", "held out": "held-out rows", "folds": "cross-validation"}
    return names[method.kind]


def unseen_story(method: Method) -> str:
    """How the rows were kept from the model."""
    if method.kind == "test":
        return "The Test Data played no part in training."
    if method.kind == "held out":
        return "A fifth of the rows were held out from a separate model, and then put to it."
    return (
        f"In {method.folds}-fold cross-validation the rows are dealt into {method.folds} parts, "
        "and each part is put to a separate model that learnt from the others."
    )


def error_rate(name: str, wrong: Inline, wrong_count: int, rows: int) -> Formula:
    share = wrong_count / rows
    return Formula(
        (
            name,
            "=",
            Fraction(wrong, number(rows)),
            *equals(number(share)),
            f"\u2003({percent(share)})",
        )
    )


def error_blocks(sheet: Sheet, errors: Errors | None) -> Iterator[Block]:
    if errors is None:
        yield PENDING
        return
    if not errors.unseen_rows:
        yield Text("There are too few rows to test on. Connect Test Data to see the error.", "note")
        return
    yield Text(say("The **error** is the share of rows that the model gets wrong."))
    wrong = int(errors.wrong.sum())
    mistakes = Link(number(wrong), Select("the mistakes", lambda: np.flatnonzero(errors.wrong)))
    yield error_rate("on the training rows", mistakes, wrong, len(sheet) - sheet.unlabelled)
    name = f"{'by' if errors.method.kind == 'folds' else 'on the'} {unseen_name(errors.method)}"
    yield error_rate(name, number(errors.unseen_wrong), errors.unseen_wrong, errors.unseen_rows)
    yield Text(
        "Trust the second figure, since the model has seen the answers to the first. "
        + unseen_story(errors.method)
    )


def advice(reach_for_it: str, beware: str) -> Iterator[Block]:
    """How every lesson ends."""
    yield Text(say("**Reach for it** {}", reach_for_it), "result")
    yield Text(say("**Think twice** {}", beware), "warning")
