"""Boundaries over rows, and errors against the complexity."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from contourpy import contour_generator

from ...learners.checks import targets
from ...learners.evaluation import Baseline
from ...methods.arrays import Floats, Ints, dense, finite
from ...working.blocks import Block
from ...working.chart import Axis, Bars, Chart, Cursor, Heatmap, Label, Line, Mark, Points
from ...working.inline import Inline, Swatch
from ..dataset import Dataset
from ..error_curve import Series, error_curve, top_of
from ..plane import class_legend, column_axis, marker_size, scatter_within
from ..regions import along, even_edges
from .context import ERROR_KEYS, OverfittingContext
from .state import OverfittingState
from .study import FEWEST_TO_JUDGE, ComplexityStudy, SubsetFit, near_best


def plane_axes(dataset: Dataset, study: ComplexityStudy) -> tuple[Axis, Axis]:
    """Axes wide enough for the new rows too. With one feature, the classes go up."""
    seen = np.vstack([finite(dense(t.X[:, study.features])) for t in (study.train, study.new)])
    across, *up = (
        column_axis(dataset, dataset.features[j], values)
        for j, values in zip(study.features, seen.T, strict=True)
    )
    return across, up[0] if up else column_axis(dataset, dataset.target, seen[:, 0])


def _places(dataset: Dataset, study: ComplexityStudy, new: bool) -> tuple[Floats, Floats, Floats]:
    table = study.new if new else study.train
    columns, labels = [*finite(dense(table.X[:, study.features])).T], targets(table)
    variables = [*(dataset.features[j] for j in study.features), dataset.target]
    spread = scatter_within(len(labels)) * 0.7
    x, y = (
        values + spread[:, i] * var.is_discrete
        for i, (values, var) in enumerate(zip([*columns, labels][:2], variables, strict=False))
    )
    return x, y, labels


def _outline(study: ComplexityStudy, regions: Ints) -> Line:
    """The boundaries between regions, as a thin line."""
    gap, size = np.full((1, 2), np.nan), len(regions)
    parts = [
        part
        for k in np.unique(regions)[1:]
        for line in contour_generator(z=1.0 * (regions == k), line_type="Separate").lines(0.5)
        for part in (np.asarray(line), gap)
    ]
    shares = (np.vstack([gap, *parts]) + 0.5) / size
    x, y = (along(axis, share) for axis, share in zip(study.axes, shares.T, strict=True))
    return Line(x, y, "muted", width=0.7)


def boundary(
    context: OverfittingContext,
    fit: SubsetFit,
    caption: Inline,
    *,
    new: bool = False,
    earlier: Sequence[SubsetFit] = (),
) -> Chart:
    """A fit's regions, under the rows that it learnt from or the `new` rows."""
    study = context.study
    x, y, labels = _places(context.dataset, study, new)
    known = np.isfinite(x + y * 0)
    shown = known & (new | np.isin(np.arange(len(x)), fit.rows))
    marks: list[Mark] = []
    if fit.regions is not None:
        x_edges, y_edges = (even_edges(axis, len(fit.regions)) for axis in study.axes)
        marks.append(Heatmap(x_edges, y_edges, fit.regions))
    marks += [_outline(study, other.regions) for other in earlier if other.regions is not None]
    size = 0.85 * marker_size(len(x))
    for k in np.unique(labels).astype(int).tolist():
        of = shown & (labels == k)
        marks.append(Points(x[of], y[of], k, size=size, rows=None if new else study.rows[of]))
    wrong = shown & (fit.new_wrong if new else fit.wrong)
    marks.append(Points(x[wrong], y[wrong], "ink", "cross", size))
    across, up = (replace(axis, column=None) for axis in study.axes)
    return Chart(caption, across, up, tuple(marks), weight=1.6, aspect=1.1, beside=new)


def boundaries(context: OverfittingContext, fit: SubsetFit | None) -> Iterator[Block]:
    """The boundary of any `fit`, over the rows that it learnt from and again over new ones."""
    if fit:
        legend = class_legend(context.dataset, context.dataset.classes)
        yield boundary(context, fit, ("Training rows\u2003", legend))
    if fit and len(context.study.new):
        yield boundary(context, fit, ("New rows\u2003", Swatch("ink", "cross"), "wrong"), new=True)


def validation_curve(
    context: OverfittingContext,
    unseen: Series,
    baseline: Baseline,
    spoils: tuple[str, ...],
    chooses: bool = False,
) -> Chart:
    """Errors from the simplest setting to the most complex, and the baseline's on the same rows."""
    study, errors, last = context.study, unseen.values, len(context.study.values) - 1
    series = Series.training(study.errors()[0]), unseen
    top = top_of(series)
    marks, caption = list[Mark](), tuple[Inline, ...]()
    if baseline.rows and baseline.error < 0.75 * top:
        caption = Swatch("muted", "line"), "baseline"
        marks.append(Line([-0.5, last + 0.5], [baseline.error] * 2, "muted", width=0.7))
    if study.is_complete and np.isfinite(errors).any() and baseline.is_beaten_by(np.nanmin(errors)):
        best, band = int(np.nanargmin(errors)), near_best(errors, baseline.rows)
        if chooses:
            marks.append(Points(best, errors[best], "good", "ring"))
            marks.append(Label(best, errors[best] + top * 0.08, "lowest", (0.5, 0), "good", True))
        elif not context.method.seen:
            good = np.array([i for i in band if baseline.is_beaten_by(errors[i])])
            marks.append(Bars(good - 0.5, good + 0.5, 0, top, "good", faint=True))
            middle = float(good[len(good) // 2])
            is_sure = baseline.rows >= FEWEST_TO_JUDGE or len(good) == 1
            verdict = "about right" if is_sure else "too close to call"
            marks.append(Label(middle, top * 0.88, verdict, role="good"))
        if 0 not in band and not chooses:
            marks.append(Label(-0.5, top * 0.16, "underfits", (0, 0.5), "bad", True))
        if last not in band and not chooses:
            marks.append(Label(last + 0.5, top * 0.3, "overfits", (1, 0.5), "bad", True))
    marks = [replace(mark, spoils=spoils) for mark in marks]
    setting = study.family.setting(context.value)
    cursor = Cursor(context.level, setting, lambda x: OverfittingState.level.to(round(x)))
    ticks = tuple((float(i), study.family.tick(value)) for i, value in enumerate(study.values))
    axis = Axis(
        f"{study.family.parameter}, from simple to complex", -0.5, last + 0.5, ticks, step=1
    )
    return replace(
        error_curve(series, axis, *marks, cursor, caption=caption, spoils=spoils), aspect=2.2
    )


def new_rows_curve(context: OverfittingContext) -> Iterator[Chart]:
    """The `validation_curve` on the new rows, if there are levels to compare."""
    if context.has_levels:
        unseen = Series.unseen("new rows", context.study.errors()[1])
        keys = ERROR_KEYS if context.fit and len(context.study.new) else ()
        yield validation_curve(context, unseen, context.study.baseline, keys)
