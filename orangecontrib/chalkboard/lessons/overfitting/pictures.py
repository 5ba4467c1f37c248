"""Boundaries over rows, and errors along the dial."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from contourpy import contour_generator

from ...learners.checks import targets
from ...learners.evaluation import Baseline
from ...methods.arrays import Bools, Floats, Ints, dense, finite
from ...working.chart import Axis, Chart, Cursor, Field, Label, Line, Mark, Points
from ...working.inline import Inline, Role, Swatch, joined
from ..dataset import Dataset
from ..plane import column_axis, marker_size, scatter_within, share_axis
from ..regions import along, even_edges
from .state import OverfittingState
from .study import ComplexityStudy, SubsetFit, about_right

Curve = tuple[str, Floats, Role, bool]


def plane_axes(dataset: Dataset, study: ComplexityStudy) -> tuple[Axis, Axis]:
    """Wide enough for the new rows too. With one feature, the classes go up."""
    seen = np.vstack(
        [finite(dense(table.X[:, study.features])) for table in (study.train, study.new)]
    )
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


def outline(study: ComplexityStudy, regions: Ints) -> Line:
    """A boundary as a ghost."""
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
    dataset: Dataset,
    study: ComplexityStudy,
    fit: SubsetFit,
    caption: Inline,
    *,
    new: bool = False,
    tested: Ints | None = None,
    ghosts: Sequence[SubsetFit] = (),
    spoils: tuple[str, ...] = (),
) -> Chart:
    """Over the rows that it learnt from, the new rows, or one fold's `tested` rows."""
    x, y, labels = _places(dataset, study, new)
    shown: Bools = (
        np.ones(len(x), dtype=bool)
        if new
        else np.isin(np.arange(len(x)), fit.rows if tested is None else tested)
    )
    shown &= np.isfinite(x + y * 0)
    marks: list[Mark] = []
    if fit.regions is not None:
        x_edges, y_edges = (even_edges(axis, len(fit.regions)) for axis in study.axes)
        marks.append(Field(x_edges, y_edges, fit.regions))
    marks += [outline(study, ghost.regions) for ghost in ghosts if ghost.regions is not None]
    size = 0.85 * marker_size(len(x))
    for k in np.unique(labels).astype(int).tolist():
        if tested is not None:
            of = ~shown & (labels == k) & np.isfinite(x + y * 0)
            marks.append(Points(x[of], y[of], k, "hollow", 0.7 * size))
        of = shown & (labels == k)
        marks.append(Points(x[of], y[of], k, size=size, rows=None if new else study.rows[of]))
    wrong = shown & (fit.new_wrong if new else fit.wrong)
    marks.append(Points(x[wrong], y[wrong], "ink", "cross", size, spoils=spoils))
    across, up = (replace(axis, column=None) for axis in study.axes)
    return Chart(caption, across, up, tuple(marks), weight=1.15, beside=new)


def dial_chart(
    study: ComplexityStudy,
    dial: str,
    level: int,
    curves: Sequence[Curve],
    judge: Floats,
    baseline: Baseline,
    spoils: tuple[str, ...],
) -> Chart:
    """Errors from the simplest setting to the most complex, and the baseline's on the same rows."""
    places = np.arange(len(study.values))
    top = np.nanmax([0.05, *(value for _, values, _, _ in curves for value in values)]) * 1.45
    marks: list[Mark] = []
    for _, values, role, dashed in curves:
        known = np.isfinite(values)
        marks += [
            Line(places, values, role, dashed),
            Points(places[known], values[known], role, size=0.55),
        ]
    if baseline.rows and baseline.error < 0.75 * top:
        curves = [*curves, ("baseline", np.zeros(0), "muted", False)]
        marks.insert(0, Line([-0.5, len(places) - 0.5], [baseline.error] * 2, "muted", width=0.7))
    if np.isfinite(judge).any() and baseline.is_beaten_by(np.nanmin(judge)):
        best = int(np.nanargmin(judge))
        marks += [
            Points(best, judge[best], "good", "ring"),
            Label(best, judge[best] + top * 0.04, "best", (0.5, 0), "good"),
        ]
        band = about_right(judge, baseline.rows)
        if 0 not in band:
            marks.append(Label(0.15, top * 0.78, "← underfitting", (0, 0.5), "bad"))
        if len(places) - 1 not in band:
            marks.append(Label(places[-1] - 0.15, top * 0.78, "overfitting →", (1, 0.5), "bad"))
    marks = [replace(mark, spoils=spoils) for mark in marks]
    marks.append(
        Cursor(
            level,
            f"{dial} = {study.values[level]:g}",
            lambda x: OverfittingState.level.to(round(x)),
        )
    )
    ticks = tuple((float(i), f"{value:g}") for i, value in enumerate(study.values))
    keys = joined(
        "\u2003",
        ((Swatch(role, "dash" if dashed else "line"), name) for name, _, role, dashed in curves),
    )
    x_axis = Axis(f"{dial}, from simple to complex", -0.5, len(places) - 0.5, ticks, step=1)
    return Chart(keys, x_axis, share_axis("Error", top), tuple(marks))
