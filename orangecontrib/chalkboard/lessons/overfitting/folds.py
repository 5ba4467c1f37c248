"""Cross-validation: each fold, and the setting that they choose."""

from collections.abc import Iterator

import numpy as np

from ...working.blocks import Block, Formula, Grid, Text
from ...working.inline import Blank, Fraction, Link, Select, Spoiler, Swatch, joined, say, sentences
from ...working.numbers import asked, equals, number, percent
from ..error_curve import Series
from ..errors import baseline_note, doubts
from . import pictures
from .context import UNFIT, WAITING, OverfittingContext
from .state import OverfittingState

#: The key of the blank for the cross-validation error.
TOTAL = ("folds",)


def _mistakes(fold: int, count: float, select: Select | None = None) -> Blank:
    shown, question = number(count), f"The mistakes in fold {fold + 1}"
    return Blank(f"fold:{fold}", question, shown.value, Link(shown, select) if select else shown)


def fold_step(context: OverfittingContext, fold: int) -> Iterator[Block]:
    """The step that holds out one fold and counts the mistakes in it."""
    study, extra_fits = context.study, context.extra_fits
    if fold:
        yield Text(f"Now fold {fold + 1} is held out, and a new model learns from the others.")
    else:
        method = (
            "Choosing by the new rows would use them up as a test. **Cross-validation** chooses "
            "from the training rows alone: deal them into {} folds, and let each in turn play the "
            "new rows."
        )
        yield Text(say(method, str(len(study.folds))))
    if extra_fits is None or (fit := extra_fits.folds[fold]) is None:
        yield UNFIT if extra_fits else WAITING
        return
    rows = []
    for i, own in enumerate(extra_fits.folds[: fold + 1]):
        test = study.folds[i][1]
        wrong = test[own.wrong[test]] if own else test[:0]
        size = Link(number(len(test)), Select(f"fold {i + 1}", study.rows[test].copy))
        select = Select(f"wrong in fold {i + 1}", study.rows[wrong].copy)
        rows.append((str(i + 1), size, _mistakes(i, len(wrong), select)))
    yield Grid(("Fold", "Rows", "Wrong"), tuple(rows), (fold,))
    legend = f"Solid: fold {fold + 1}, held out. Hollow: learnt from.\u2003"
    caption, keys = (legend, Swatch("ink", "cross"), "wrong"), (f"fold:{fold}",)
    yield pictures.boundary(context, fit, caption, tested=study.folds[fold][1], spoils=keys)


def choice_step(context: OverfittingContext) -> Iterator[Block]:
    """The step that adds up the folds, and chooses the level with the lowest error."""
    study = context.study
    add = f"Add up the folds' mistakes on these {len(study.rows):,} rows."
    choose = "Do that for every setting, and choose the lowest; among equals, the simplest."
    yield Text(sentences(add, choose if context.has_levels else None))
    if not study.is_complete:
        yield WAITING
        return
    errors = study.errors()[2]
    if np.isfinite(errors[context.level]):
        counts = enumerate(study.results[context.value].fold_mistakes)
        total = Fraction(
            joined("+", (_mistakes(*each) for each in counts)), number(len(study.rows))
        )
        share = asked("folds", "The cross-validation error", number(errors[context.level]))
        yield Formula(("error", "=", total, *equals(share)))
    yield baseline_note(context.dataset, study.training_baseline)
    if not context.has_levels or np.isnan(errors).all():
        yield from pictures.boundaries(context, context.fit)
        return
    best = int(np.nanargmin(errors))
    chosen, tested = study.results[study.values[best]].fit, None
    if chosen and len(study.new):
        tested = Spoiler(
            ("new",) if best == context.level else (),
            f"Only now look at the new rows: it errs on {percent(chosen.new_error)} of them, and "
            f"the baseline on {percent(study.baseline.error)}.",
        )
    choice = f"Cross-validation chooses {study.family.setting(study.values[best])}."
    beats = chosen and study.baseline.is_beaten_by(chosen.new_error)
    yield Text(Spoiler(TOTAL, sentences(choice, tested)), "result" if beats else "note")
    yield from doubts(context.method)
    if best != context.level:
        move = Link("Move the slider there", OverfittingState.level.to(best), button=True)
        yield Text(Spoiler(TOTAL, move), "hint")
    unseen = Series.unseen("cross-validation", errors)
    yield pictures.validation_curve(context, unseen, study.training_baseline, TOTAL)
