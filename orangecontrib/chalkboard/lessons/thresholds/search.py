"""Every threshold on one numeric feature, and its two pictures."""

from functools import partial

import numpy as np

from ...methods.arrays import Floats
from ...methods.counts import histogram_edges
from ...methods.splits.criteria import TIE, first_best
from ...methods.thresholds import BranchClasses, ThresholdRule, ThresholdSweep
from ...working.chart import Axis, Bars, Chart, Cursor, Label, Line, Mark, Points
from ...working.inline import Swatch, plain
from ...working.numbers import number
from ..dataset import Dataset
from ..plane import numeric_axis, padded, share_axis
from .counting import commonest, priced, thin
from .state import try_threshold_at

BARS, CURVE_POINTS = 30, 300
WHAT_IF_COSTS = (1, 2, 4, 10)
#: Bars carry their counts if this many digits, side by side, are enough for all.
LABEL_DIGITS = 32


class ThresholdSearch:
    """All that the steps need of one numeric feature, found once, so that dragging is a look-up."""

    def __init__(self, dataset: Dataset, rule: ThresholdRule, costly: int) -> None:
        self.dataset, self.j, self.costs, self.costly = (
            dataset,
            rule.feature,
            rule.branch_classes.costs,
            costly,
        )
        self.unequal = priced(dataset, rule.branch_classes)
        used = dataset.used
        self.sweep = sweep = ThresholdSweep(
            dataset.column(self.j)[used],
            dataset.y[used].astype(np.intp),
            dataset.weights[used],
            len(self.costs),
        )
        self.totals = sweep.below[:, -1] + sweep.unknown
        self.thresholds = sweep.thresholds
        total = float(self.totals @ self.costs)
        self.losses = sweep.losses(self.costs) / total
        self.tied = np.flatnonzero(self.losses <= self.losses.min() + TIE)
        self.best = float(self.thresholds[self.tied[0]])
        self.drawn = np.union1d(thin(self.losses, CURVE_POINTS), self.tied[:1])
        self.edges = histogram_edges(sweep.values, BARS)
        self.axis = numeric_axis(
            dataset.features[self.j], *padded(self.edges[0], self.edges[-1], 0.01)
        )
        #: For each cost of the costly class, its best threshold.
        self.what_if = {
            cost: float(
                self.thresholds[
                    first_best(
                        -sweep.losses(self.costs_with(cost)),
                        TIE * float(self.totals @ self.costs_with(cost)),
                    )
                ]
            )
            for cost in sorted({*WHAT_IF_COSTS, float(self.costs[costly])})
        }

    def costs_with(self, cost: float) -> Floats:
        return np.where(np.arange(len(self.costs)) == self.costly, cost, 1.0)

    def rule_at(self, threshold: float, costs: Floats | None = None) -> ThresholdRule:
        return ThresholdRule(
            self.j,
            threshold,
            BranchClasses(self.sweep.branches(threshold), self.costs if costs is None else costs),
        )

    def histograms(
        self, rule: ThresholdRule, spoils: tuple[str, ...] = (), draggable: bool = True
    ) -> Chart:
        """A lane for each class. A bar that the threshold cuts is counted in its two parts."""
        dataset, sweep, threshold = self.dataset, self.sweep, float(rule.threshold or 0)
        at = min(max(threshold, self.axis.low), self.axis.high)
        edges = np.union1d(self.edges, [at])
        counts = np.diff(
            sweep.below[:, np.append(np.searchsorted(sweep.values, edges[:-1]), len(sweep.values))]
        )
        whole = np.diff(sweep.below[:, np.searchsorted(sweep.values, self.edges)])
        lanes = commonest(dataset, self.totals)
        tallest = max(whole[lanes].max(), counts[lanes].max()) / 0.66 or 1
        digits = len(f"{whole[lanes].max():.0f}")
        labelled = np.count_nonzero(whole[lanes].sum(axis=0)) * digits <= LABEL_DIGITS
        marks: list[Mark] = []
        for lane, k in enumerate(lanes):
            floor = len(lanes) - 1 - lane
            for side, (x0, x1) in enumerate(((self.axis.low, at), (at, self.axis.high))):
                if rule.branch_classes.labels[side] != k and (
                    wrong := rule.branch_classes.weights[k, side]
                ):
                    marks.append(Bars(x0, x1, floor, floor + 0.92, "bad", faint=True))
                    marks.append(
                        Label(
                            at,
                            floor + 0.92,
                            f"✕ {plain(number(wrong))} wrong",
                            (1 - side, 1),
                            "bad",
                            spoils=spoils,
                        )
                    )
            own = np.flatnonzero(counts[k])
            marks.append(
                Bars(edges[own], edges[own + 1], floor, floor + counts[k, own] / tallest, k)
            )
            marks.append(Line([self.axis.low, self.axis.high], [floor, floor], "muted", width=0.4))
            if labelled:
                marks += [
                    Label(
                        edges[i] / 2 + edges[i + 1] / 2,
                        floor + counts[k, i] / tallest,
                        plain(number(counts[k, i])),
                        (0.5, 0.1),
                    )
                    for i in own
                    if not dataset.weighted
                ]
        text = plain(dataset.threshold(self.j, threshold))
        marks.append(
            Cursor(at, text, partial(try_threshold_at, dataset.features[self.j].name))
            if draggable
            else Line([at, at], [0, len(lanes)], "accent")
        )
        names = tuple(
            (len(lanes) - 0.7 - lane, plain(dataset.class_name(k))) for lane, k in enumerate(lanes)
        )
        return Chart(
            (Swatch("bad", "cross"), "shaded: called wrongly"),
            self.axis,
            Axis("", 0, len(lanes) * 1.12, names),
            tuple(marks),
        )

    def curve(self, upto: float) -> Chart:
        """The loss at every threshold up to one."""
        shown = self.drawn[self.thresholds[self.drawn] <= upto]
        x, y, top = (
            self.thresholds[shown],
            self.losses[shown],
            self.losses[self.drawn].max() * 1.2 or 1,
        )
        marks: list[Mark] = [Line(x, y, "ink", width=0.8)]
        if len(self.drawn) <= 40:
            marks.append(Points(x, y, "ink", size=0.6))
        if upto == np.inf:
            marks.append(Points(self.thresholds[self.tied[:20]], self.losses.min(), "good", "ring"))
        return Chart(
            (Swatch("good", "ring"), "the best"),
            self.axis,
            share_axis("Share of the cost" if self.unequal else "Error", top),
            tuple(marks),
            0.8,
        )
