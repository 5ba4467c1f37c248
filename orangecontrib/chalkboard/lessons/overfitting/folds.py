"""Cross-validation: each fold, and the setting that they choose."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from ...working.inline import Blank, Fraction, Link, Select, Spoiler, Swatch, joined, say
from ...working.numbers import equals, number, percent
from ...working.steps import Block, Formula, Grid, Text
from ..errors import baseline_note, doubts
from . import pictures
from .state import OverfittingState
from .steps import UNFIT, WAITING, OverfittingContext


def fold(context: OverfittingContext, which: int) -> Iterator[Block]:
    study = context.study
    if not which:
        yield Text(
            say(
                "Choosing by the new rows would use them up as a test. **Cross-validation** "
                "chooses from the training rows alone: deal them into {} folds, and let each in "
                "turn play the new rows.",
                str(len(study.folds)),
            )
        )
    else:
        yield Text(f"Now fold {which + 1} is held out, and a new model learns from the others.")
    extra_fits = study.extra_fits.get(context.value)
    if extra_fits is None or (fit := extra_fits.folds[which]) is None:
        yield UNFIT if extra_fits else WAITING
        return
    rows = []
    for i, ((_, test), own) in enumerate(
        zip(study.folds[: which + 1], extra_fits.folds, strict=False)
    ):
        wrong = test[own.wrong[test]] if own else test[:0]
        count = Link(
            number(len(wrong)), Select(f"wrong in fold {i + 1}", partial(study.table_rows, wrong))
        )
        blank = Blank(f"fold:{i}", f"The mistakes in fold {i + 1}", number(len(wrong)).value, count)
        rows.append(
            (
                str(i + 1),
                Link(number(len(test)), Select(f"fold {i + 1}", partial(study.table_rows, test))),
                blank,
            )
        )
    yield Grid(("Fold", "Rows", "Wrong"), tuple(rows), (which,))
    caption = (
        f"Solid: fold {which + 1}, held out. Hollow: learnt from.\u2003",
        Swatch("ink", "cross"),
        "wrong",
    )
    yield pictures.boundary(
        context.dataset,
        study,
        fit,
        caption,
        tested=study.folds[which][1],
        spoils=(f"fold:{which}",),
    )


def choice(context: OverfittingContext) -> Iterator[Block]:
    study = context.study
    yield Text(
        f"Add up the folds' mistakes on these {len(study.rows):,} rows."
        + " Do that for every setting, and choose the lowest; among equals, the simplest."
        * context.has_dial
    )
    if not study.is_complete:
        yield WAITING
        return
    training, _, errors = study.errors()
    if np.isfinite(errors[context.level]):
        share = number(errors[context.level])
        total = Fraction(
            joined("+", map(number, study.results[context.value].fold_mistakes)),
            number(len(study.rows)),
        )
        yield Formula(
            (
                "error",
                "=",
                total,
                *equals(Blank("folds", "The cross-validation error", share.value, share)),
            )
        )
    yield baseline_note(context.dataset, study.own_baseline)
    if not context.has_dial or np.isnan(errors).all():
        if context.fit:
            yield from context.pair(context.fit)
        return
    best = int(np.nanargmin(errors))
    chosen = study.results[study.values[best]].fit
    verdict = (
        f" Only now look at the new rows: it errs on {percent(chosen.new_error)} of them, and the "
        f"baseline on {percent(study.baseline.error)}."
        if chosen and len(study.new)
        else ""
    )
    yield Text(
        Spoiler(
            ("folds",),
            f"Cross-validation chooses {context.dial} = {study.values[best]:g}.{verdict}",
        ),
        "result" if chosen and study.baseline.is_beaten_by(chosen.new_error) else "note",
    )
    yield from doubts(context.method)
    if best != context.level:
        yield Text(
            Spoiler(
                ("folds",),
                Link("Move the slider there", OverfittingState.level.to(best), button=True),
            ),
            "hint",
        )
    yield pictures.dial_chart(
        study,
        context.dial,
        context.level,
        [("training rows", training, "ink", True), ("cross-validation", errors, "good", False)],
        errors,
        study.own_baseline,
        ("folds",),
    )
