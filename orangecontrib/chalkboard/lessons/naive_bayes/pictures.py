"""The pictures of the naïve Bayes lesson."""

import math

import numpy as np

from ...methods.arrays import Floats, Ints
from ...working.chart import Axis, Bars, Chart, Label, Line, Mark, Points, no_axis
from ...working.inline import Inline, Spoiler, plain, say
from ...working.numbers import about, counted, from_log, number, percent
from ..bars import MOST_LABELS, Bar, bar_chart
from ..dataset import Dataset
from ..plane import class_legend, column_axis, numeric_axis, padded, query_line
from .case import NaiveBayesQuery, count_key, likelihood_key

#: How many standard deviations of a bell are drawn on each side.
BELL_REACH = 3.2
MOST_PULLS = 8


def has_shape(case: NaiveBayesQuery, j: int) -> bool:
    return j in case.counted or bool(case.record.gaussians.usable[case.measured[j]])


def commonest_values(case: NaiveBayesQuery, j: int, most: int) -> list[int]:
    """At most `most` of a counted feature's values, in order, the query's among them."""
    totals = case.record.counts[case.record.slots.of_feature(case.counted[j])].sum(axis=1)
    if (asked := case.value_index(j)) is not None:
        totals[asked] = np.inf
    return sorted(np.argsort(-totals, kind="stable")[:most].tolist())


def _caption(case: NaiveBayesQuery, text: Inline) -> Inline:
    return text, "\u2003", class_legend(case.dataset, case.classes)


def counts(case: NaiveBayesQuery, j: int, with_heights: bool = False) -> Chart:
    """One feature, class by class: bars of counts, a histogram or bells."""
    if j in case.measured:
        return _bells(case, j, with_heights)
    if case.dataset.features[j].is_continuous:
        return _histogram(case, j)
    asked = case.value_index(j)

    def bar(index: int, k: int) -> Bar:
        count = case.record.counts[case.slot(j, index), k]
        spoils = (count_key(j, k),) * (index == asked)
        return Bar(count, plain(number(count)), k, spoils, case.rows(k, j, index))

    values = commonest_values(case, j, max(2, MOST_LABELS // len(case.classes)))
    groups = [(plain(case.value(j, v)), [bar(v, k) for k in case.classes]) for v in values]
    some = f", {len(values)} of its values" * bool(
        case.record.slots.sizes[case.counted[j]] > len(values)
    )
    return bar_chart(_caption(case, say("Rows by {}{}", case.dataset.feature(j), some)), groups)


def _histogram(case: NaiveBayesQuery, j: int) -> Chart:
    f, asked = case.counted[j], case.value_index(j)
    edges, table = case.record.slots.edges[f], case.record.counts[case.record.slots.of_feature(f)]
    axis = numeric_axis(case.dataset.features[j], *padded(edges[0], edges[-1], 0.02))
    top = table[:, case.classes].max() or 1
    slim = 0.86 / len(case.classes)
    marks: list[Mark] = []
    if asked is not None:
        marks.append(Bars(edges[asked], edges[asked + 1], 0, top * 1.3, "accent", faint=True))
    for place, k in enumerate(case.classes):
        x0, middle, x1 = (
            edges[:-1] * (1 - share) + edges[1:] * share
            for share in 0.07 + slim * (place + np.array([0, 0.5, 1]))
        )
        others = [v for v in range(len(table)) if v != asked and table[v, k]]
        for bars, spoils in ((others, ()), ([asked] * (asked is not None), (count_key(j, k),))):
            at = np.array(bars, dtype=int)
            actions = tuple(case.rows(k, j, int(v)) for v in at)
            marks.append(Bars(x0[at], x1[at], 0, table[at, k], k, actions=actions, spoils=spoils))
            marks.append(Points(middle[at], table[at, k], k, size=0.75, spoils=spoils))
    marks.append(query_line(case.dataset, j, case.query[j], axis))
    y_axis = Axis("Rows", 0, top * 1.3, step=None if case.dataset.weighted else 1)
    return Chart(_caption(case, "A histogram for each class"), axis, y_axis, tuple(marks))


def _bells(case: NaiveBayesQuery, j: int, with_heights: bool) -> Chart:
    dataset, gaussians, f = case.dataset, case.record.gaussians, case.measured[j]
    values, labels = dataset.sample_x[:, j], dataset.y[dataset.sample]
    classes = case.classes if gaussians.usable[f] else []
    axis = column_axis(dataset, dataset.features[j], values)
    with np.errstate(over="ignore"):
        reach = gaussians.mean[classes, f, None] + np.outer(
            gaussians.sd[classes, f], np.linspace(-BELL_REACH, BELL_REACH, 81)
        )
    ends = np.append(reach[np.isfinite(reach)], [axis.low, axis.high])
    axis = numeric_axis(dataset.features[j], *padded(ends.min(), ends.max(), 0.01))
    across = np.linspace(0, 1, 61)
    peak = max((gaussians.log_density(gaussians.mean[k, [f]], k, f)[0] for k in classes), default=0)

    def height(x: Floats, k: int) -> Floats:
        return np.exp(gaussians.log_density(x, k, f) - peak)

    marks: list[Mark] = []
    for place, (k, near) in enumerate(zip(classes, reach, strict=True)):
        x = np.unique(
            np.append(near[np.isfinite(near)], axis.low * (1 - across) + axis.high * across)
        )
        own, spoils = (labels == k) & np.isfinite(values), (f"mean:{j}:{k}", f"sd:{j}:{k}")
        rug = np.full(own.sum(), -0.07 * (place + 1))
        marks.append(Points(values[own], rug, k, size=0.65, rows=dataset.sample[own]))
        marks.append(Line(x, height(x, k), k, spoils=spoils))
        marks.append(
            Points(
                gaussians.mean[k, f], height(gaussians.mean[k, [f]], k), k, size=0.8, spoils=spoils
            )
        )
        if with_heights and case.used[j] and axis.low <= case.query[j] <= axis.high:
            at = height(case.query[[j]], k)
            marks.append(Points(case.query[j], at, k, size=1.3, spoils=(likelihood_key(j, k),)))
    marks.append(query_line(case.dataset, j, case.query[j], axis))
    y_axis = Axis("Height f", -0.07 * (len(classes) + 1), 1.2, ((0, "0"),))
    return Chart(_caption(case, "A bell for each class, over its rows"), axis, y_axis, tuple(marks))


def likelihoods(case: NaiveBayesQuery, clues: list[int]) -> Chart:
    def bar(j: int, k: int) -> Bar:
        length, text = float(case.likelihood_value(j, k).value), plain(case.likelihood_factor(j, k))
        return Bar(length, text, k, (likelihood_key(j, k),), case.rows(k, j, case.value_index(j)))

    most = max(1, MOST_LABELS // len(case.classes))
    shown = sorted(sorted(clues, key=lambda j: (j != case.focus, -abs(case.pulls[j])))[:most])
    groups = [(plain(case.clue(j)), [bar(j, k) for k in case.classes]) for j in shown]
    text = (
        "How usual each clue is"
        if len(shown) == len(clues)
        else "How usual the strongest clues are"
    )
    return bar_chart(_caption(case, text), groups, 1)


def scores(case: NaiveBayesQuery) -> Chart:
    """To scale with one another, however small they all are."""
    lengths = case.posteriors * (not case.all_zero)
    groups = []
    for k in case.classes:
        product = case.product(k)
        bar = Bar(lengths[k], plain(about(product)), k, (product.key,))
        groups.append((case.dataset.class_name(k).shown, [bar]))
    return bar_chart("The scores, to scale", groups)


def shares(case: NaiveBayesQuery) -> Chart:
    """The scores laid end to end, which is what dividing by their sum means."""
    marks: list[Mark] = [Bars(0, 1, -0.3, 0.3, "muted", faint=True)]
    start, spoils, side = 0.0, case.conclusion[1:], 1
    for k in case.classes:
        share = case.posteriors[k]
        middle = start + share / 2
        marks.append(Bars(start, start + share, -0.3, 0.3, k, spoils=spoils))
        if share >= 0.05 or len(case.classes) == 2:
            anchor = 0.0 if middle < 0.2 else 1.0 if middle > 0.8 else 0.5
            text = f"{case.dataset.class_name(k).shown} {percent(case.posterior_value(k))}"
            marks.append(Points(middle, 0.42 * side, k, spoils=spoils))
            marks.append(Label(middle, 0.52 * side, text, (anchor, (1 - side) / 2), spoils=spoils))
            side = -side
        start += share
    ticks = tuple((share, percent(share)) for share in (0, 0.25, 0.5, 0.75, 1))
    caption = (
        "The scores laid end to end make the evidence. Each class's part of it is its posterior."
    )
    return Chart(caption, Axis("", -0.07, 1.07, ticks), no_axis(-1, 1), tuple(marks))


def pull_list(case: NaiveBayesQuery, clues: list[int]) -> list[tuple[str, float]]:
    """ln of the winner's factor over the rival's: the prior, `clues`, the rest, and in all."""
    winner, rival = case.winner, case.rival

    def together(features: Ints, start: float) -> float:
        wiped = int(case.zero[features, rival].sum() - case.zero[features, winner].sum())
        total = start + (case.logs[features, winner] - case.logs[features, rival]).sum()
        return math.copysign(math.inf, wiped) if wiped else float(total)

    prior = float(case.record.log_priors[winner] - case.record.log_priors[rival])
    found = [("The prior", prior), *((plain(case.clue(j)), case.pulls[j]) for j in clues)]
    if len(others := np.setdiff1d(np.flatnonzero(case.used), clues)):
        found.append((f"The other {counted(len(others), 'clue')}", together(others, 0)))
    return [*found, ("All together", together(np.flatnonzero(case.used), prior))]


def roughly(pull: float) -> str:
    """The ratio to two digits, which is all that a picture needs."""
    if abs(pull) < math.log(1e6):
        return f"{math.exp(abs(pull)):,.{1 if abs(pull) < math.log(9.95) else 0}f}"
    return plain(from_log(abs(pull), rounded=True, digits=2))


def pulls(case: NaiveBayesQuery) -> Chart:
    strongest = sorted(case.clues, key=lambda j: -abs(case.pulls[j]))
    found = pull_list(case, sorted(strongest[: MOST_PULLS - (len(strongest) > MOST_PULLS)]))
    return tug_of_war(case.dataset, found, case.winner, case.rival, case.conclusion)


def tug_of_war(
    dataset: Dataset,
    found: list[tuple[str, float]],
    winner: int,
    rival: int,
    spoils: tuple[str, ...],
) -> Chart:
    """The scale is logarithmic, so the bars add up to the last one."""
    left, right = sorted((winner, rival))
    longest = max((abs(pull) for _, pull in found if math.isfinite(pull)), default=0) or 1
    longest *= 1.3 if any(math.isinf(pull) for _, pull in found) else 1
    marks: list[Mark] = [Line([0, 0], [-0.6, len(found) - 0.4], "muted", width=0.6)]
    for y, (_, pull) in enumerate(found):
        towards = winner if pull > 0 else rival
        side = 1 if towards == right else -1
        end = side * min(abs(pull) / longest, 1)
        text = "rules out" if math.isinf(pull) else f"×{roughly(pull)}"
        if abs(pull) > 1e-12:
            marks.append(Bars(0, end, y - 0.36, y + 0.36, towards, spoils=spoils))
            marks.append(Points(end, y, towards, spoils=spoils))
        marks.append(Label(0, y, text, (0.5 + side / 2, 0.5), spoils=spoils))
    sides = say("\n← {}\u2003{} →", dataset.klass(left), dataset.klass(right))
    caption = ("How hard each clue pulls", Spoiler(spoils, sides))
    y_axis = Axis(
        "", len(found) - 0.4, -0.6, tuple((float(y), name) for y, (name, _) in enumerate(found))
    )
    return Chart(caption, no_axis(-1.1, 1.1), y_axis, tuple(marks))
