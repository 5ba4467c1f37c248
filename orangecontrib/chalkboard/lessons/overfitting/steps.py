"""The steps on overfitting: the dial, the weights, other samples and more data."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ...learners.complexity import FAMILIES
from ...learners.evaluation import EvaluationMethod
from ...learners.margins import MarginModel
from ...working.chart import Axis, Chart, Line, Mark, Points
from ...working.inline import Blank, Fraction, Inline, Link, Select, Spoiler, Swatch, say
from ...working.numbers import counted, equals, number, percent
from ...working.steps import Block, Formula, Grid, Text
from ..base import StepContext
from ..errors import NO_BETTER, baseline_note, doubts
from ..plane import class_legend, share_axis
from . import pictures
from .state import OverfittingState
from .study import SHARES, ComplexityStudy, SubsetFit, about_right

WAITING = Text("Fitting more models. This takes a moment…", "note")
#: The keys of the two errors that the dial asks for.
RATES = ("training", "new")
UNFIT = Text("No model could be fitted at this setting. Move the slider.", "warning")


@dataclass(frozen=True)
class OverfittingContext(StepContext[OverfittingState]):
    """The fits at every level of complexity, and the level on show."""

    study: ComplexityStudy
    method: EvaluationMethod
    level: int

    @property
    def value(self) -> float:
        return self.study.values[self.level]

    @property
    def dial(self) -> str:
        return FAMILIES[self.study.learner.family].dial

    @property
    def has_dial(self) -> bool:
        return len(self.study.values) > 1

    @property
    def fit(self) -> SubsetFit | None:
        result = self.study.results.get(self.value)
        return result.fit if result else None

    @property
    def missing(self) -> Text:
        return UNFIT if self.value in self.study.results and self.fit is None else WAITING

    def pair(self, fit: SubsetFit) -> Iterator[Block]:
        """The same boundary over the rows that it learnt from, and over new ones."""
        yield Text(class_legend(self.dataset, self.dataset.classes))
        yield pictures.boundary(self.dataset, self.study, fit, "Training rows")
        if len(self.study.new):
            yield pictures.boundary(
                self.dataset,
                self.study,
                fit,
                ("New rows\u2003", Swatch("ink", "cross"), "wrong"),
                new=True,
            )

    def errors_chart(self, spoils: tuple[str, ...] = ()) -> Iterator[Chart]:
        if self.has_dial:
            training, new = self.study.errors()[:2]
            curves: list[pictures.Curve] = [
                ("training rows", training, "ink", True),
                ("new rows", new, "good", False),
            ]
            yield pictures.dial_chart(
                self.study,
                self.dial,
                self.level,
                curves,
                new if self.study.is_complete else new * np.nan,
                self.study.baseline,
                spoils,
            )


def _rate(name: str, wrong: Inline, count: int, rows: int, key: str) -> Formula:
    share = number(count / rows)
    blank = Blank(
        key, f"The error on the {name}", share.value, (share, f"\u2002({percent(count / rows)})")
    )
    return Formula((name, "=", Fraction(wrong, number(rows)), *equals(blank)))


def _verdict(context: OverfittingContext, fit: SubsetFit) -> Iterator[Text]:
    """Only a model that beats the baseline, in a fair test, is praised."""
    study = context.study
    beats = study.baseline.is_beaten_by(fit.new_error)
    words: Inline = () if beats else NO_BETTER
    if context.has_dial:
        errors = study.errors()[1]
        band = about_right(errors, len(study.new))
        if not study.baseline.is_beaten_by(np.nanmin(errors)):
            words = say("**No setting clearly beats the baseline.** Try other clues under Picture.")
        elif context.level < band[0]:
            words = say("**Underfitting**: too simple to follow the pattern.")
        elif context.level > band[-1] and fit.new_error > fit.error:
            words = say(
                "**Overfitting**: it follows the accidents of these rows, which new rows do not "
                "share."
            )
        elif not beats:
            words = say("**This setting does not clearly beat the baseline.**")
        elif not context.method.seen:
            praise = say(
                "**About right**: no clear sign of too simple or too complex. Small ups and downs "
                "in the curve are luck."
            )
            yield Text(Spoiler(RATES, praise), "result")
    if words:
        yield Text(Spoiler(RATES, words), "warning")


def dial(context: OverfittingContext) -> Iterator[Block]:
    study, fit = context.study, context.fit
    yield Text(
        say(
            "A classifier is for rows that it has not seen. Doing well on those is called "
            "**generalising**. The error is the share it gets wrong:"
        )
    )
    if fit is None:
        yield context.missing
        yield from context.errors_chart()
        return
    if len(study.new):
        wrong = int(fit.wrong.sum())
        link = Link(
            number(wrong), Select("the mistakes in training", lambda: study.rows[fit.wrong])
        )
        yield _rate("training rows", link, wrong, len(study.rows), "training")
        yield _rate(
            "new rows",
            number(int(fit.new_wrong.sum())),
            int(fit.new_wrong.sum()),
            len(study.new),
            "new",
        )
        yield baseline_note(context.dataset, study.baseline)
        yield from doubts(context.method)
    else:
        yield Text("There are too few rows to hold any out. Connect Test Data.", "note")
    if study.is_complete and len(study.new):
        yield from _verdict(context, fit)
        if context.has_dial:
            yield Text("Move the slider on the left, or drag the line under the pictures.", "hint")
    source = "held out of the table" if study.held_out else "from the Test Data"
    own = f" These fits learn from {counted(len(study.rows), 'row')}; the output, from more."
    yield Text(f"New rows: {len(study.new):,}, {source}." + own * (not study.whole), "note")
    yield from context.pair(fit)
    yield from context.errors_chart(RATES)


def _weights(context: OverfittingContext, fit: SubsetFit) -> Inline:
    family, inner, encoding = context.study.learner.family, fit.model.inner, fit.model.encoding
    if encoding is None:
        return "How many weights it has is the connected learner's own affair."
    if isinstance(inner, MarginModel):
        svms = inner.record.svms
        if family == "poly":
            terms = math.comb(int(context.value) + len(encoding.feature), len(encoding.feature))
            each = f", for each of {len(svms)} pairs of classes" * (len(svms) > 1)
            return say(
                "This polynomial has **{}**: one for each product of up to {} clues, and a "
                "constant{}.",
                counted(terms, "weight"),
                f"{context.value:g}",
                each,
            )
        count = sum(len(svm.rows) + 1 for svm in svms)
        return say(
            "This one has **{}**: one for each row that shapes the boundary, and an offset. The "
            "larger γ is, the shorter each row's reach, and the more the boundary can bend.",
            counted(count, "weight"),
        )
    if family == "tree":
        leaves = inner.leaf_count()
        return say(
            "This tree has **{}**: {} and the classes of {}.",
            counted(2 * leaves - 1, "weight"),
            counted(leaves - 1, "threshold"),
            counted(leaves, "leaf", "leaves"),
        )
    n, k = len(fit.rows), min(int(context.value), len(fit.rows))
    return say(
        "This one keeps all {} in place of weights. With {} voting, they act like about **{}**: "
        "the "
        "rows divided by k.",
        counted(n, "row"),
        counted(k, "neighbour"),
        counted(max(round(n / k), 1), "weight"),
    )


def function(context: OverfittingContext) -> Iterator[Block]:
    yield Text(say("A model is a function of the clues x and of some **weights** w."))
    yield Formula(("class", "=", "f(x, w)"))
    yield Text(
        "Training tunes w. We choose the form of f, and that sets how much the boundary can bend."
    )
    yield Text(_weights(context, context.fit), "note") if context.fit else context.missing
    yield Text(
        say("**Occam's razor**: of models that do equally well, take the simplest."), "result"
    )
    if context.fit:
        yield from context.pair(context.fit)
    yield from context.errors_chart()


def samples(context: OverfittingContext) -> Iterator[Block]:
    yield Text(
        "Had we collected other rows, would we get the same boundary? Train on a random half, and "
        "then on another."
    )
    extra_fits = context.study.extra_fits.get(context.value)
    if not (extra_fits and extra_fits.samples):
        yield UNFIT if extra_fits else WAITING
        return
    fits = extra_fits.samples[: context.state.samples % len(extra_fits.samples) + 1]
    rows = tuple(
        (str(i), percent(fit.error), percent(fit.new_error) if len(context.study.new) else "")
        for i, fit in enumerate(fits, 1)
    )
    yield Grid(("Sample", "Training", "New rows"), rows, (len(fits) - 1,))
    if len(context.study.new):
        yield baseline_note(context.dataset, context.study.baseline)
    if len(fits) > 1 and len(context.study.new):
        said = np.array([fit.new_said for fit in fits])
        yield Text(
            say(
                "They disagree on **{}** of the new rows. Simple boundaries agree, and complex "
                "ones "
                "scatter.",
                percent(float((said != said[0]).any(axis=0).mean())),
            )
        )
    yield Text(
        Link(
            "Another sample" if len(fits) < len(extra_fits.samples) else "Start again",
            OverfittingState.samples.to(context.state.samples + 1),
            button=True,
        ),
        "hint",
    )
    caption = (
        f"Sample {len(fits)}\u2003",
        (Swatch("muted", "line"), "earlier boundaries") if len(fits) > 1 else (),
    )
    yield pictures.boundary(context.dataset, context.study, fits[-1], caption, ghosts=fits[:-1])


def more_data(context: OverfittingContext) -> Iterator[Block]:
    yield Text(
        say(
            "A few rows are easy to learn by heart. With more, accidents cancel, and the **gap** "
            "between the two errors tends to close."
        )
    )
    extra_fits = context.study.extra_fits.get(context.value)
    if not (extra_fits and all(extra_fits.growing) and len(context.study.new)):
        yield Text("There are too few rows for this.", "note") if extra_fits else WAITING
        return
    stages = extra_fits.growing[: context.state.helpings % len(SHARES) + 1]
    sizes = [len(fits[0].rows) for fits in stages]
    training, new = (
        np.array([np.mean([of(fit) for fit in fits]) for fits in stages])
        for of in (lambda f: f.error, lambda f: f.new_error)
    )
    yield Grid(
        ("Rows", "Training", "New rows"),
        tuple(
            (f"{n:,}", percent(a), percent(b)) for n, a, b in zip(sizes, training, new, strict=True)
        ),
        (len(stages) - 1,),
    )
    yield baseline_note(context.dataset, context.study.baseline)
    yield Text("The smaller sizes are averaged over a few random draws.", "hint")
    yield Text(
        Link(
            "More data" if len(stages) < len(SHARES) else "Start again",
            OverfittingState.helpings.to(context.state.helpings + 1),
            button=True,
        ),
        "hint",
    )
    yield from context.pair(stages[-1][0])
    marks: list[Mark] = [
        Line(sizes, training, "ink", True),
        Points(sizes, training, "ink", size=0.6),
        Line(sizes, new, "good"),
        Points(sizes, new, "good", size=0.6),
    ]
    highest = np.max([np.mean([fit.new_error for fit in fits]) for fits in extra_fits.growing])
    top = 1.25 * np.max([0.05, highest, *training])
    keys = Swatch("ink", "dash"), "training rows\u2003", Swatch("good", "line"), "new rows"
    yield Chart(
        keys,
        Axis("Rows learnt from", 0, 1.05 * len(context.study.rows), step=1),
        share_axis("Error", float(top)),
        tuple(marks),
    )
